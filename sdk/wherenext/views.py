"""The timeline's arrays as the events, places and days that callers see."""

import gc
import math
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from datetime import date, timedelta
from itertools import repeat
from typing import Any, TypeVar

import numpy as np

from wherenext.bundle.event_types import EventTypes
from wherenext.observations import MODES
from wherenext.predict.event_encoder import type_indices
from wherenext.results import Day, Event, Leg, Place
from wherenext.timeline.builder import Timeline
from wherenext.timeline.clock import starts_and_ends, stored_times
from wherenext.timeline.days import hourly_places, observed_shares
from wherenext.timeline.events import CHECK_IN
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S, HOUR_S
from wherenext.timeline.stays import STAY
from wherenext.timeline.words import NO_WORD

Result = TypeVar("Result", Event, Leg)


@contextmanager
def _collector_paused() -> Iterator[None]:
    """Many new tuples make Python search the whole heap for cycles, which takes longer than making them."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_collector_paused()
def events_of(timeline: Timeline, types: EventTypes, first: int = 0) -> list[Event]:
    """The events from an index on, built a column at a time because there can be tens of thousands."""
    rows, ledger = timeline.events[first:], timeline.ledger
    if not len(rows):
        return []
    starts, ends = starts_and_ends(rows)
    names, ids, texts = (*types.names, None), [*ledger.places.ids, None], [None, *ledger.words.texts[1:]]
    columns = [
        rows["id"].tolist(),
        _pick(("stay", "trip", "gap"), rows["kind"]),
        _pick(names, type_indices(rows, ledger.words.texts, types)),
        starts.tolist(),
        ends.tolist(),
        [False] * (len(rows) - 1) + [timeline.is_open],
        _pick(ids, rows["place"]),
        *(_numbers(rows[field]) for field in ("lat", "lon", "distance_m")),
        _legs(rows, ledger.legs.view, starts, ends, types),
        (rows["source"] == CHECK_IN).tolist(),
        *(_pick(texts, rows[field]) for field in ("category", "purpose", "mood", "company")),
    ]
    return _tuples(Event, columns)


def places_of(timeline: Timeline, types: EventTypes) -> list[Place]:
    """The places that have a stay, the one with the most hours first."""
    ledger, stays = timeline.ledger, timeline.events[timeline.events["place"] != NO_PLACE]
    used, first, visits = np.unique(stays["place"], return_index=True, return_counts=True)
    last = len(stays) - 1 - np.unique(stays["place"][::-1], return_index=True)[1]
    rows, texts = ledger.places.rows.view[used], ledger.words.texts
    stated = (rows["label_category"] | rows["given_category"]) != NO_WORD
    places = map(
        Place,
        _pick(ledger.places.ids, used),
        _pick(types.names, type_indices(stays[last], texts, types)),
        [texts[word] or None for word in rows["category"].tolist()],
        _numbers(rows["lat"]),
        _numbers(rows["lon"]),
        visits.tolist(),
        (np.bincount(stays["place"], stays["end"] - stays["start"])[used] / HOUR_S).tolist(),
        *(stored_times(stays["start"][rows], stays["start_offset_s"][rows]) for rows in (first, last)),
        [texts[word] or None for word in rows["name"].tolist()],
        _numbers(np.where(rows["category"] == NO_WORD, np.nan, np.where(stated, 1.0, rows["confidence"]))),
    )
    return sorted(places, key=lambda place: (-place.hours, -place.visits))


def days_of(timeline: Timeline) -> list[Day]:
    """Every local day from the first event's to the last one's."""
    events, spans = timeline.events, timeline.coverage.observed
    if not len(events):
        return []
    starts, ends = events["start"] + events["start_offset_s"], events["end"] + events["end_offset_s"]
    first_day = int(starts.min() // DAY_S)
    days = max(math.ceil(ends.max() / DAY_S), int(starts.max() // DAY_S) + 1) - first_day
    hours = hourly_places(events[events["kind"] == STAY], first_day, days)
    local = (
        spans[edge]
        + events["start_offset_s"][np.maximum(np.searchsorted(events["start"], spans[edge], "right") - 1, 0)]
        for edge in ("start", "end")
    )
    shares, ids = (
        observed_shares(next(local), next(local), first_day, days).tolist(),
        [*timeline.ledger.places.ids, None],
    )
    return [
        Day(date(1970, 1, 1) + timedelta(first_day + day), tuple(ids[index] for index in row), shares[day])
        for day, row in enumerate(hours.tolist())
    ]


def _pick(texts: Sequence[str | None], indices: Table) -> list[Any]:
    picked: list[Any] = np.array(texts, object)[indices].tolist()
    return picked


def _numbers(column: Table) -> list[float | None]:
    numbers = column.astype(object)
    numbers[np.isnan(column)] = None
    listed: list[float | None] = numbers.tolist()
    return listed


def _legs(rows: Table, pool: Table, starts: Table, ends: Table, types: EventTypes) -> list[tuple[Leg, ...]]:
    """The legs of each event. A trip that was cut short keeps them within its own times."""
    if not (counts := rows["leg_count"]).any():
        return [()] * len(rows)
    stops, trip = np.cumsum(counts), np.repeat(np.arange(len(rows)), counts)
    legs = pool.take(np.arange(len(trip)) + (rows["first_leg"] + counts - stops)[trip])
    leg_starts, leg_ends, changes = starts[trip], ends[trip], np.flatnonzero(trip[1:] == trip[:-1])
    first, last, offsets_s = (rows[field][trip[changes]] for field in ("start", "end", "start_offset_s"))
    leg_ends[changes] = leg_starts[changes + 1] = stored_times(legs["end"][changes].clip(first, last), offsets_s)
    modes = _pick([types.names[types.index(mode, trip=True)] for mode in MODES], legs["mode"])
    route = (legs[field] for field in ("distance_m", "start_lat", "start_lon", "end_lat", "end_lon"))
    made = tuple(_tuples(Leg, [modes, *(column.tolist() for column in (leg_starts, leg_ends, *route))]))
    return list(map(made.__getitem__, map(slice, (stops - counts).tolist(), stops.tolist())))


def _tuples(kind: type[Result], columns: list[list[Any]]) -> list[Result]:
    """Named tuples made without a Python call for each."""
    return list(map(tuple.__new__, repeat(kind), zip(*columns, strict=True)))
