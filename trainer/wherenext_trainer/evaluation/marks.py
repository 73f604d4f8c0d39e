"""The columns that only an evaluation reads: `scored` in a visit table, and `mode` and `leg` in a table of fixes.

Such a table is read a second time by the SDK's own reader, with those columns in the place of texts that it knows.
So the delimiter, the times and the rows that are skipped are the same as in the first reading.
"""

from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass, field, replace
from datetime import UTC, tzinfo
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wherenext.errors import InputError
from wherenext.observations import Fixes, GivenEvent
from wherenext.readers import visit_table
from wherenext.readers.problems import NoHistoryError
from wherenext.readers.recording import People
from wherenext.readers.sources import TextFile, find_sources, naming, open_text
from wherenext.readers.table import Header, candidate_headers

_FLAGS = {"1": True, "true": True, "yes": True, "0": False, "false": False, "no": False, "": False}
_PAUSE_S = 1200.0  # Without a `leg`, a longer wait between two fixes of one mode begins another trip.
_SHARED_COLUMNS = ("user", "date", "zone", "lat", "lon", "lat_side", "lon_side")


class LabelledTrip(NamedTuple):
    mode: str
    fixes: Fixes


@dataclass
class Marks:
    """`scored` has a flag for each row that starts at a time, in their order."""

    scored: dict[float, list[bool]] = field(default_factory=dict)
    trips: list[LabelledTrip] = field(default_factory=list)


def marks_in(path: Path, zone: tzinfo | None) -> dict[str | None, Marks]:
    """The marks in a file or folder, by `user`. Those of rows that name nobody are under `None`."""
    found: dict[str | None, Marks] = defaultdict(Marks)
    with ExitStack() as archives:
        for source in find_sources(str(path), archives):
            with naming(source.name), suppress(NoHistoryError), open_text(source, zone, lambda _: None) as file:
                _read(file, found)
    return found


def _read(file: TextFile, found: dict[str | None, Marks]) -> None:
    head = file.head.replace("\r\n", "\n").replace("\r", "\n")
    headers = [] if "\0" in head else [one for one in candidate_headers(head) if one.has_visits or one.has_fixes]
    if (header := max(headers, key=lambda one: len(one.columns), default=None)) is None:
        return
    known, titles = header.columns, [title.strip().lower() for title in header.titles]
    if header.has_visits and "scored" in titles:
        for user, rows in _rows(file, header, known | {"mood": titles.index("scored")}):
            for row in rows:
                found[user].scored.setdefault(row.start, []).append(_flag(row.mood or ""))
    elif not header.has_visits and {"mode", "time"} <= known.keys():
        columns = {name: known[name] for name in _SHARED_COLUMNS if name in known}
        columns |= {"start": known["time"], "type": known["mode"]}
        columns |= {"distance_m": known["accuracy"]} if "accuracy" in known else {}
        columns |= {"place": titles.index("leg")} if "leg" in titles else {}
        for user, rows in _rows(replace(file, tz=file.tz or UTC), header, columns):
            found[user].trips += _trips(rows)


def _rows(file: TextFile, header: Header, columns: dict[str, int]) -> Iterator[tuple[str | None, list[GivenEvent]]]:
    visit_table.read(replace(header, columns=columns), file, people := People())
    for user, recording in [(None, people.unnamed), *people.named.items()]:
        if recording:
            yield user, recording.table_events


def _flag(cell: str) -> bool:
    if (flag := _FLAGS.get(cell.lower().removesuffix(".0"))) is None:
        raise InputError(f"the column scored holds {cell[:20]!r}, where it takes 1 or 0")
    return flag


def _trips(rows: list[GivenEvent]) -> Iterator[LabelledTrip]:
    """Runs of fixes with one leg and one mode."""
    runs: list[list[GivenEvent]] = []
    for row in sorted(rows, key=lambda row: (row.place or "", row.start)):
        last = runs[-1][-1] if runs else None
        goes_on = last and (last.place, last.type) == (row.place, row.type)
        if not (last and goes_on and (row.place or row.start - last.start <= _PAUSE_S)):
            runs.append([])
        runs[-1].append(row)
    for run in runs:
        if mode := run[0].type:
            columns = np.array([(row.start, row.lat, row.lon, row.distance_m) for row in run], float).T
            yield LabelledTrip(mode, Fixes(*columns))
