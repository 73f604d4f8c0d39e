"""The timeline's arrays as the events, places and days that callers see."""

import math
from datetime import date, datetime, timedelta

import numpy as np

from wherenext.bundle.event_types import EventTypes
from wherenext.observations import MODES
from wherenext.predict.event_encoder import type_indices
from wherenext.results import Day, Event, Leg, Place
from wherenext.timeline.builder import Timeline
from wherenext.timeline.clock import stored_times
from wherenext.timeline.days import hourly_places, observed_shares
from wherenext.timeline.events import CHECK_IN
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S, HOUR_S
from wherenext.timeline.stays import STAY

_KINDS = np.array(["stay", "trip", "gap"], object)


def events_of(timeline: Timeline, types: EventTypes, first: int = 0) -> list[Event]:
    """The events from an index on, built a column at a time because there can be tens of thousands."""
    rows, ledger = timeline.events[first:], timeline.ledger
    if not len(rows):
        return []
    starts, ends = stored_times(rows, "start"), stored_times(rows, "end")
    names, ids, texts = (*types.names, None), [*ledger.places.ids, None], [None, *ledger.words.texts[1:]]
    columns = [
        rows["id"].tolist(),
        _KINDS[rows["kind"]].tolist(),
        [names[index] for index in type_indices(rows, ledger.words.texts, types)],
        starts,
        ends,
        [False] * (len(rows) - 1) + [timeline.is_open],
        [ids[index] for index in rows["place"].tolist()],
        *(_numbers(rows[field]) for field in ("lat", "lon", "distance_m")),
        _legs(rows, ledger.legs.view, starts, ends, types),
        (rows["source"] == CHECK_IN).tolist(),
        *([texts[word] for word in rows[field].tolist()] for field in ("category", "purpose", "mood", "company")),
    ]
    return list(map(Event._make, zip(*columns, strict=True)))


def places_of(timeline: Timeline, types: EventTypes) -> list[Place]:
    """The places that have a stay, the one with the most hours first."""
    ledger, stays = timeline.ledger, timeline.events[timeline.events["place"] != NO_PLACE]
    used, first, visits = np.unique(stays["place"], return_index=True, return_counts=True)
    last = len(stays) - 1 - np.unique(stays["place"][::-1], return_index=True)[1]
    rows, texts = ledger.places.rows.view[used], ledger.words.texts
    places = map(
        Place,
        [ledger.places.ids[index] for index in used.tolist()],
        [types.names[index] for index in type_indices(stays[last], texts, types)],
        [texts[word] or None for word in rows["category"].tolist()],
        _numbers(rows["lat"]),
        _numbers(rows["lon"]),
        visits.tolist(),
        (np.bincount(stays["place"], stays["end"] - stays["start"])[used] / HOUR_S).tolist(),
        stored_times(stays[first], "start"),
        stored_times(stays[last], "start"),
    )
    return sorted(places, key=lambda place: (-place.hours, -place.visits))


def days_of(timeline: Timeline) -> list[Day]:
    """Every local day from the first event's to the last one's."""
    events, spans = timeline.events, timeline.coverage.spans.view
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


def _numbers(column: Table) -> list[float | None]:
    numbers = column.astype(object)
    numbers[np.isnan(column)] = None
    listed: list[float | None] = numbers.tolist()
    return listed


def _legs(
    rows: Table, pool: Table, starts: list[datetime], ends: list[datetime], types: EventTypes
) -> list[tuple[Leg, ...]]:
    modes = [types.names[types.index(mode, trip=True)] for mode in MODES]
    found: list[tuple[Leg, ...]] = [()] * len(rows)
    trips = np.flatnonzero(rows["leg_count"])
    lowest = int(rows["first_leg"][trips].min(initial=len(pool)))
    stored = pool[lowest:].tolist()
    for index, first, count in zip(
        trips.tolist(), (rows["first_leg"][trips] - lowest).tolist(), rows["leg_count"][trips].tolist(), strict=True
    ):
        legs, start, trip_end = [], starts[index], ends[index]
        for number, (end_time, *route, mode) in enumerate(stored[first : first + count], 1):
            end = trip_end
            if number < count:
                end = min(max(datetime.fromtimestamp(end_time, start.tzinfo), start), trip_end)
            legs.append(Leg(modes[mode], start, end, *route))
            start = end
        found[index] = tuple(legs)
    return found
