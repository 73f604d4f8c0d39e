"""What a state file holds, and how a timeline is taken out of it and put back."""

import json
import math
import os
import sqlite3
from dataclasses import asdict, dataclass, field
from typing import Any

import numpy as np

from wherenext.errors import StateError
from wherenext.store.database import DAMAGED, Database
from wherenext.store.tables import TEXTS, Mirror, text_rows, texts_in
from wherenext.timeline.builder import Timeline
from wherenext.timeline.cleaning import POINT
from wherenext.timeline.coverage import SPAN
from wherenext.timeline.events import EVENT, first_from
from wherenext.timeline.inbox import FIX, Inbox
from wherenext.timeline.legs import LEG
from wherenext.timeline.places import PLACE
from wherenext.timeline.rows import Record, Table
from wherenext.timeline.tracker import Tracker

_LAYOUTS = {
    "events": EVENT,
    "legs": LEG,
    "places": PLACE,
    "place_ids": TEXTS,
    "words": TEXTS,
    "covered": SPAN,
    "forgotten": SPAN,
    "points": POINT,
    "inbox": FIX,
    "progress": TEXTS,  # One row of JSON, with the rest.
}


@dataclass(slots=True)
class Preferences:
    """What holds for a state whichever program opens it, until one says otherwise.

    `stands_for` has the types of every bundle that it was used with, and `venues` tells one venue table from another.
    """

    zone: str | int | None = None
    settings: dict[str, float] | None = None
    retention_days: float | None = None
    stands_for: dict[str, str] = field(default_factory=dict)
    venues: int | None = None


class Store:
    """Reads the whole file as it opens. `restore` must come before `save`."""

    def __init__(self, path: str | os.PathLike[str], *, read_only: bool) -> None:
        self._database = Database(path, read_only=read_only)
        self._mirrors = {name: Mirror(name, dtype) for name, dtype in _LAYOUTS.items()}
        self._tables: dict[str, Table] = {}
        self._progress: dict[str, Any] = {}
        self._stored: bytes | None = None  # The progress as the file has it.
        self._revision, self._forgettings = -1, 0
        try:
            self._read()
            if self._progress.get("unscrubbed") and not read_only:
                self._database.scrub()
        except StateError:
            self.close()
            raise
        self.preferences = Preferences(**self._progress.get("preferences", {}))

    @property
    def is_new(self) -> bool:
        return self._stored is None

    def close(self) -> None:
        self._database.close()

    def restore(self, timeline: Timeline, inbox: Inbox) -> None:
        """Fill a new timeline and inbox."""
        tables, progress, ledger = self._tables, self._progress, timeline.ledger
        if not progress:
            return
        ledger.events.replace(tables["events"])
        ledger.legs.replace(tables["legs"])
        ledger.places.restore(
            tables["places"], texts_in(tables["place_ids"]), progress["merged"], progress["places_made"]
        )
        ledger.words.restore(texts_in(tables["words"]))
        ledger.next_id, ledger.retyped = progress["next_id"], progress["retyped"]
        timeline.coverage.restore(tables["covered"], tables["forgotten"])
        timeline.skipped.update(progress["skipped"])
        timeline.clock.position, timeline.clock.spots = tuple(progress["position"]), progress["zones"]
        timeline.continues, timeline.changed_since = progress["continues"], progress["changed_since"]
        if progress["tracker"]:
            tracker = timeline.tracker = Tracker(timeline.settings.record(), timeline.skipped)
            tracker.kept.replace(tables["points"])
            _fill(tracker.cleaner[0], progress["tracker"]["cleaner"])
            _fill(tracker.detector[0], progress["tracker"]["detector"])
        inbox.fixes = tables["inbox"].tolist()
        self._tables, self._progress, self._revision = {}, {}, timeline.revision

    def save(self, timeline: Timeline, inbox: Inbox) -> None:
        """Commit what has changed. If that fails, the next call tries it all again."""
        mirrors, forgot = self._mirrors, timeline.forgettings != self._forgettings
        parts = self._changed_parts(timeline, inbox, forgot=forgot)
        progress = _progress_of(timeline) | {
            "preferences": asdict(self.preferences),
            "counts": {name: first + len(rows) for name, (rows, first) in parts.items()},
            "unscrubbed": forgot,
        }
        parts["progress"] = text_rows([json.dumps(progress)]), 0
        with self._database.transaction(write=True) as connection:
            if self.is_new:
                self._database.mark_as_state()
                for mirror in mirrors.values():
                    mirror.create(connection)
            elif _stored_progress(connection) != self._stored:
                raise StateError(f"{self._database.name} was changed by another writer: open it again")
            for name, (rows, first) in parts.items():
                mirrors[name].write(connection, rows, first)
        for mirror in mirrors.values():
            mirror.committed()
        self._stored, self._revision = parts["progress"][0]["utf8"][0], timeline.revision
        timeline.retyped_since = math.inf
        if forgot:
            self._database.scrub()
            self._forgettings = timeline.forgettings

    def _changed_parts(self, timeline: Timeline, inbox: Inbox, *, forgot: bool) -> dict[str, tuple[Table, int]]:
        """For each table, its rows from the first position at which anything may have changed."""
        ledger, saved = timeline.settled(), {name: len(mirror) for name, mirror in self._mirrors.items()}
        events, coverage, tracker = ledger.events.view, timeline.coverage, timeline.tracker
        firsts = dict.fromkeys(("events", "legs", "words", "place_ids"), 0)
        if not forgot:
            firsts |= {name: saved[name] for name in ("legs", "words", "place_ids")}
        if timeline.revision == self._revision:
            changed = first_from(events, min(timeline.changed_since, timeline.retyped_since))
            firsts["events"] = max(0, min(changed, saved["events"]) - 2)
        tables = {
            "events": events[firsts["events"] :],
            "legs": ledger.legs.view[firsts["legs"] :],
            "places": ledger.places.rows.view,
            "place_ids": text_rows(ledger.places.ids[firsts["place_ids"] :]),
            "words": text_rows(ledger.words.texts[firsts["words"] :]),
            "covered": coverage.spans.view,
            "forgotten": coverage.forgotten,
            "points": tracker.points if tracker else np.zeros(0, POINT),
            "inbox": np.array(inbox.fixes, FIX),
        }
        return {name: (rows, firsts.get(name, 0)) for name, rows in tables.items()}

    def _read(self) -> None:
        with self._database.transaction(write=False) as connection:
            if not connection.execute("PRAGMA application_id").fetchone()[0]:
                return
            try:
                self._stored = self._mirrors["progress"].read(connection, 1)["utf8"][0]
                self._progress = json.loads(self._stored or "")
                counts = self._progress["counts"].items()
                self._tables = {name: self._mirrors[name].read(connection, count) for name, count in counts}
            except (OverflowError, TypeError, ValueError):
                raise StateError(f"{self._database.name} {DAMAGED}") from None


def _stored_progress(connection: sqlite3.Connection) -> bytes | None:
    return next((text for (text,) in connection.execute("SELECT utf8 FROM progress")), None)


def _progress_of(timeline: Timeline) -> dict[str, Any]:
    ledger, tracker = timeline.ledger, timeline.tracker
    return {
        "next_id": ledger.next_id,
        "retyped": bool(ledger.retyped),
        "places_made": ledger.places.made,
        "merged": ledger.places.merged,
        "skipped": dict(timeline.skipped),
        "position": [float(degrees) for degrees in timeline.clock.position],
        "zones": dict(timeline.clock.spots),
        "continues": bool(timeline.continues),
        "changed_since": float(timeline.changed_since),
        "tracker": tracker and {"cleaner": _by_name(tracker.cleaner[0]), "detector": _by_name(tracker.detector[0])},
    }


def _by_name(record: Record) -> dict[str, Any]:
    """A record as JSON-ready values."""
    return {
        name: _by_name(record[name]) if record.dtype[name].names else record[name].tolist()
        for name in record.dtype.names
    }


def _fill(record: Record, values: dict[str, Any]) -> None:
    for name, value in values.items():
        if isinstance(value, dict):
            _fill(record[name], value)
        else:
            record[name] = value
