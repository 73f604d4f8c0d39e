"""The stored events with their legs, places and words, and how segments and given events become rows of it."""

import math

import numpy as np

from wherenext.observations import GivenEvent
from wherenext.timeline.clock import Clock
from wherenext.timeline.events import EVENT, GIVEN, ONGOING, TRACKED
from wherenext.timeline.legs import LEG
from wherenext.timeline.places import NO_PLACE, Places
from wherenext.timeline.rows import Record, Rows, Table, as_bytes
from wherenext.timeline.stays import GAP, STAY, TRIP
from wherenext.timeline.tracker import Found
from wherenext.timeline.words import FIRST_MODE, OTHER, Words

SHORTEST_HOLE_S = 300.0  # Two sources differ by this much about one event's edges.


class Ledger:
    """Events in order of their starts. Rows are made without an id, and get one when they are entered."""

    def __init__(self, settings: Record, words: Words) -> None:
        self.events, self.legs = Rows(EVENT), Rows(LEG)
        self.places, self.words = Places(settings), words
        self.next_id = 1
        self.retyped = False  # A place was given a type or category, which holds for its earlier stays too.

    @property
    def last(self) -> Record | None:
        return self.events.buffer[self.events.count - 1] if self.events.count else None

    def legs_of(self, trip: Record) -> Table:
        return self.legs.buffer[trip["first_leg"] : trip["first_leg"] + trip["leg_count"]]

    def tracked_rows(self, found: Found, clock: Clock) -> Table:
        """Rows for these segments, whose legs are stored. The stays have no place yet."""
        segments, routes, legs = found
        rows = np.zeros(len(segments), EVENT)
        for field in ("start", "end", "lat", "lon", "kind"):
            rows[field] = segments[field]
        trips = segments["kind"] == TRIP
        first_legs = np.cumsum(routes["leg_count"]) - routes["leg_count"]
        rows["place"], rows["source"] = NO_PLACE, TRACKED
        rows["type"] = np.where(trips, FIRST_MODE + routes["mode"], OTHER)
        rows["distance_m"] = np.where(trips, routes["distance_m"], math.nan)
        rows["first_leg"], rows["leg_count"] = len(self.legs) + first_legs, routes["leg_count"]
        self.legs.extend(legs)
        lats, lons = segments["anchor_lat"].copy(), segments["anchor_lon"].copy()
        lats[trips], lons[trips] = legs["start_lat"][first_legs[trips]], legs["start_lon"][first_legs[trips]]
        starts = rows["start"], segments["start_offset_s"], lats, lons
        ends = rows["end"], segments["end_offset_s"], rows["lat"], rows["lon"]
        offsets_s = clock.offsets_s(*map(np.concatenate, zip(starts, ends, strict=True)))
        rows["start_offset_s"], rows["end_offset_s"] = offsets_s.reshape(2, -1)
        return rows

    def place_stays(self, rows: Table, segments: Table) -> None:
        """Give a place to each stay among these rows that has none."""
        if len(stays := np.flatnonzero((rows["kind"] == STAY) & (rows["place"] == NO_PLACE))):
            anchors = (segments[field][stays] for field in ("anchor_lat", "anchor_lon", "glimpsed"))
            rows["place"][stays] = self.places.assign(*anchors)

    def given_row(self, event: GivenEvent, clock: Clock) -> tuple[float, ...]:
        """The row for a given event. What it says of its place is remembered for the place."""
        number = self.words.number
        lat, lon = (math.nan, math.nan) if event.lat is None or event.lon is None else (event.lat, event.lon)
        kind, type_, category = TRIP if event.mode else STAY, number(event.mode or event.type), number(event.category)
        index, known = NO_PLACE, len(self.places.ids)
        if kind == STAY and event.place:
            index = self.places.named(event.place, lat, lon)
        elif kind == STAY and not math.isnan(lat):
            index = self.places.assign(np.array([lat]), np.array([lon]), np.zeros(1))[0]
        if index != NO_PLACE:
            place = self.places.rows.buffer[index]
            given = place["given_type"] or type_, place["given_category"] or category
            self.retyped |= index < known and given != (place["given_type"], place["given_category"])
            place["given_type"], place["given_category"] = given
            if math.isnan(lat):
                lat, lon = place["lat"], place["lon"]
        end = event.start if event.end is None else event.end
        start_offset_s = clock.offset_s(event.start, event.start_offset_s, lat, lon, arrives=kind == TRIP)
        # An offset of zero may be unstated or true, as in London's winter. Only a position can tell.
        assumed_s = event.start_offset_s if event.end is None or math.isnan(lat) else 0
        end_offset_s = clock.offset_s(end, event.end_offset_s or assumed_s, lat, lon)
        return (
            0, event.start, end, lat, lon, math.nan if event.distance_m is None else event.distance_m,
            start_offset_s, end_offset_s, index, type_, type_ or OTHER, category, category,
            number(event.purpose), number(event.mood), number(event.company), 0, 0,
            kind, ONGOING if event.end is None else GIVEN,
        )  # fmt: skip

    def enter_one(self, row: tuple[float, ...]) -> None:
        """Append a row that needs no gap before it."""
        self.events.append((self.next_id, *row[1:]))
        self.next_id += 1

    def enter(self, rows: Table) -> None:
        """Append rows, with a gap wherever a tracked event does not meet its neighbour."""
        known = min(1, self.events.count)
        self.events.extend(rows)
        first = self.events.count - len(rows) - known
        rows = self.events.buffer[first : self.events.count]
        tracked = rows["source"] == TRACKED
        apart = np.flatnonzero((rows["start"][1:] > rows["end"][:-1]) & (tracked[1:] | tracked[:-1]))
        if len(apart) and len(apart := _close_seams(rows, apart)):
            rows = np.insert(
                as_bytes(rows), apart + 1, as_bytes(gaps_between(rows.take(apart), rows.take(apart + 1)))
            ).view(EVENT)
            self.events.count = first
            self.events.extend(rows)
        ids = self.events.buffer["id"][first : self.events.count]
        new = np.flatnonzero(ids == 0)
        ids[new] = self.next_id + np.arange(len(new))
        self.next_id += len(new)

    def enter_anew(self, rows: Table) -> None:
        """Replace all events with these, which have no gaps. A gap that comes about again keeps its id."""
        old = self.events.view[self.events.view["kind"] == GAP]
        ids = {(start, end): gap_id for start, end, gap_id in old[["start", "end", "id"]].tolist()}
        self.events.count = 0
        self.enter(rows)
        for index in np.flatnonzero(self.events.view["kind"] == GAP):
            gap = self.events.buffer[index]
            gap["id"] = ids.get((gap["start"], gap["end"]), gap["id"])


def _close_seams(rows: Table, apart: Table) -> Table:
    """Stretch tracked events to given ones that they just miss. Returns the rows that still have a gap after them."""
    tracked = rows["source"] == TRACKED
    close = (tracked[apart] != tracked[apart + 1]) & (rows["start"][apart + 1] - rows["end"][apart] <= SHORTEST_HOLE_S)
    before, after = apart[close & tracked[apart]], apart[close & tracked[apart + 1]] + 1
    rows["end"][before], rows["start"][after] = rows["start"][before + 1], rows["end"][after - 1]
    still: Table = apart[~close]
    return still


def gaps_between(before: Table, after: Table) -> Table:
    """The gap from the end of each event in `before` to the start of its counterpart in `after`."""
    gaps = np.zeros(len(before), EVENT)
    gaps["kind"], gaps["place"] = GAP, NO_PLACE
    gaps["lat"] = gaps["lon"] = gaps["distance_m"] = math.nan
    gaps["start"], gaps["start_offset_s"] = before["end"], before["end_offset_s"]
    gaps["end"], gaps["end_offset_s"] = after["start"], after["start_offset_s"]
    return gaps
