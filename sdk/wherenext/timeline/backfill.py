"""Fills time that the timeline has not observed with data that arrives late.

A stay that only bridged a silence gives way to what the late data shows there. Everything observed stands.
"""

from collections import Counter
from collections.abc import Container, Iterator

import numpy as np

from wherenext.observations import Fixes, Floats, GivenEvent
from wherenext.timeline.clock import Clock
from wherenext.timeline.coverage import clip, outside
from wherenext.timeline.events import CHECK_IN, EVENT, GIVEN, TRACKED, first_from
from wherenext.timeline.ledger import SHORTEST_HOLE_S, Ledger
from wherenext.timeline.rows import Record, Table, join
from wherenext.timeline.stays import GAP, STAY, TRIP
from wherenext.timeline.tracker import Found, Tracker
from wherenext.timeline.words import FIRST_MODE


def anchors(event: Record, times: list[float]) -> Fixes:
    """Made-up fixes at an event's position, which let a new tracker take up where the event leaves off."""
    count = len(times)
    offsets_s = np.full(count, event["end_offset_s"])
    return Fixes(np.array(times), np.full(count, event["lat"]), np.full(count, event["lon"]), None, offsets_s)


def fixes_by_hole(fixes: Fixes, opens: Floats, closes: Floats) -> Iterator[tuple[float, float, Fixes]]:
    """Each hole that is worth filling, with the ordered fixes strictly inside it."""
    firsts, stops = np.searchsorted(fixes.time, opens, "right"), np.searchsorted(fixes.time, closes, "left")
    for hole in np.flatnonzero((stops > firsts) & (closes - opens > SHORTEST_HOLE_S)):
        yield opens[hole], closes[hole], fixes[firsts[hole] : stops[hole]]


def track_hole(
    ledger: Ledger, opens: float, closes: float, fixes: Fixes, settings: Record, clock: Clock, skipped: Counter[str]
) -> Table:
    """The rows that these fixes give for a hole, tracked from the event at one side to the event at the other."""
    left, right = _event_at(ledger, opens), _event_at(ledger, closes)
    parts, min_stay_s = [fixes], settings["min_stay_s"]
    if left is not None:
        stayed = left["kind"] == STAY and not _is_remnant(left, opens - left["start"], min_stay_s)
        parts.insert(0, anchors(left, [opens - min_stay_s, opens] if stayed else [opens]))
    if right is not None and right["kind"] == STAY:
        stayed = not _is_remnant(right, right["end"] - closes, min_stay_s)
        parts.append(anchors(right, [closes, closes + min_stay_s] if stayed else [closes]))
    elif right is not None and right["leg_count"]:
        leg = ledger.legs_of(right)[0]
        origin = {"lat": leg["start_lat"], "lon": leg["start_lon"], "end_offset_s": right["start_offset_s"]}
        parts.append(anchors(origin, [closes]))
    tracker = Tracker(settings, skipped)
    found = Found.joined([*map(tracker.feed, parts), tracker.under_way()])
    rows = ledger.tracked_rows(found, clock)
    if len(rows) and left is not None and rows[0]["start"] < opens:
        rows[0]["place"] = left["place"]
    if len(rows) and right is not None and rows[-1]["end"] > closes:
        rows[-1]["place"] = right["place"]
    ledger.place_stays(rows, found.segments)
    rows = clip(rows, np.array([opens]), np.array([closes]))
    return rows[rows["end"] > rows["start"]]


def fit_events(ledger: Ledger, events: list[GivenEvent], opens: Floats, closes: Floats, clock: Clock) -> Table:
    """Rows for the given events, or for those parts of them, that lie in holes."""
    rows = []
    for event, following in zip(events, [*events[1:], None], strict=True):
        end = event.end
        if end is None and following and (event.mode or following.mode):
            end = following.start
        hole, until = int(np.searchsorted(closes, event.start, "right")), event.start if end is None else end
        while hole < len(opens) and opens[hole] < until:
            piece = max(event.start, opens[hole]), min(until, closes[hole])
            if piece == (event.start, until) or piece[1] - piece[0] > SHORTEST_HOLE_S:
                row = ledger.given_row(event._replace(start=piece[0], end=piece[1]), clock)
                rows.append((*row[:-1], CHECK_IN if end is None else GIVEN))
            hole += 1
    return np.array(rows, EVENT)


def splice(ledger: Ledger, new: Table, cuts: Table, min_stay_s: float, clipped: Container[float]) -> None:
    """Put new rows among the stored ones, after taking the ordered spans `cuts` out of the tracked events.

    `clipped` has the times at which given events were cut to fit.
    """
    old = ledger.events.view
    old = old[old["kind"] != GAP]
    tracked = outside(old[old["source"] == TRACKED], cuts)
    tracked["id"][1:][tracked["id"][1:] == tracked["id"][:-1]] = 0
    rows = join([old[old["source"] != TRACKED], tracked, new])
    order = np.lexsort(((rows["source"] != TRACKED) | (rows["end"] > rows["start"]), rows["start"]))
    rows, is_new = rows[order], order >= len(rows) - len(new)
    keep, earlier = np.ones(len(rows), bool), np.arange(len(rows))
    beside_new = is_new | np.roll(is_new, 1) | np.roll(is_new, -1)
    for seam in np.flatnonzero((beside_new[1:] | beside_new[:-1]) & (rows["start"][1:] == rows["end"][:-1])):
        if _merge(ledger, rows[earlier[seam]], rows[seam + 1], min_stay_s, clipped):
            keep[seam + 1], earlier[seam + 1] = False, earlier[seam]
    ledger.enter_anew(rows[keep & ((rows["source"] != TRACKED) | (rows["end"] > rows["start"]))])


def _is_remnant(stay: Record, length_s: float, min_stay_s: float) -> bool:
    """Whether so little is left of a tracked stay that only the silence had suggested it."""
    return bool(stay["source"] == TRACKED and length_s < min_stay_s / 2)


def _event_at(ledger: Ledger, time: float) -> Record | None:
    """An event with a position that touches a time; a stay sooner than a trip."""
    events = ledger.events.view
    after = first_from(events, time)
    touching = [
        event
        for event in events[max(0, after - 1) : after + 2]
        if event["start"] <= time <= event["end"] and not np.isnan(event["lat"]) and event["source"] != CHECK_IN
    ]
    return min(touching, key=lambda event: event["kind"], default=None)


def _merge(ledger: Ledger, first: Record, second: Record, min_stay_s: float, clipped: Container[float]) -> bool:
    """Make `first` cover `second` too, if the seam between them cuts one event in two."""
    tracked = [event["source"] == TRACKED for event in (first, second)]
    if first["kind"] == second["kind"] == STAY:
        if not (first["place"] == second["place"] and (any(tracked) or second["start"] in clipped)):
            return False
        lead = max((first, second), key=lambda stay: (stay["source"] != TRACKED, stay["id"] != 0)).copy()
    elif not all(tracked):
        return False
    elif first["kind"] == second["kind"]:
        lead = _joined_trip(ledger, first, second)
    else:
        lead, stay = (first.copy(), second) if first["kind"] == TRIP else (second.copy(), first)
        if not _is_remnant(stay, stay["end"] - stay["start"], min_stay_s):
            return False
    lead["start"], lead["start_offset_s"] = first["start"], first["start_offset_s"]
    lead["end"], lead["end_offset_s"] = second["end"], second["end_offset_s"]
    for field in lead.dtype.names:
        first[field] = lead[field]
    return True


def _joined_trip(ledger: Ledger, first: Record, second: Record) -> Record:
    legs, trip = join([ledger.legs_of(first), ledger.legs_of(second)]), second.copy()
    seam = first["leg_count"]
    if legs[seam - 1]["mode"] == legs[seam]["mode"]:
        legs[seam]["distance_m"] += legs[seam - 1]["distance_m"]
        legs[seam]["start_lat"], legs[seam]["start_lon"] = legs[seam - 1]["start_lat"], legs[seam - 1]["start_lon"]
        legs = np.delete(legs, seam - 1)
    trip["id"], trip["distance_m"] = first["id"] or second["id"], legs["distance_m"].sum()
    trip["type"] = FIRST_MODE + np.bincount(legs["mode"], legs["distance_m"]).argmax()
    trip["first_leg"], trip["leg_count"] = len(ledger.legs), len(legs)
    ledger.legs.extend(legs)
    return trip
