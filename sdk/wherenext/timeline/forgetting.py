"""Takes places and times out of a timeline, with every position and word that only they had.

The times stay covered, so importing the same data again does not bring them back.
"""

import math
import time

import numpy as np

from wherenext.observations import EARLIEST_TIME
from wherenext.timeline.builder import Timeline
from wherenext.timeline.coverage import SPAN, merged, outside
from wherenext.timeline.events import EVENT_WORDS, GIVEN, ONGOING
from wherenext.timeline.grid import offsets_m
from wherenext.timeline.places import NO_PLACE, PLACE_WORDS
from wherenext.timeline.rows import Table, join
from wherenext.timeline.settings import DAY_S
from wherenext.timeline.stays import GAP, STAY, TRIP

_INSTANT_S = 1e-3  # Makes a span of a check-in.


def forget_place(timeline: Timeline, place: int) -> None:
    """Forget every stay at a place, and the trips to and from it."""
    events, centre = timeline.events, timeline.ledger.places.rows.buffer[place]
    # A trip that ends there but not in a stay is one that has only just arrived, or was cut off by a gap.
    near = np.abs(offsets_m(events["lat"], events["lon"], centre["lat"], centre["lon"])) <= timeline.settings.radius_m
    loose = (events["kind"] == TRIP) & np.append(events["kind"][1:] != STAY, True)
    doomed = (events["place"] == place) | (near & loose)
    if doomed[_latest_stay(events) :].any():
        timeline.settle()
    _forget(timeline, doomed[: len(timeline.settled().events)], np.zeros(0, SPAN))


def forget_times(timeline: Timeline, start: float, end: float) -> None:
    """Forget from a time up to another. Stays are cut there, and a trip that reaches into it goes whole."""
    events, coverage = timeline.events, timeline.coverage
    if not len(events) or end > events[_latest_stay(events)]["start"]:
        timeline.settle()
    last = timeline.settled().last
    goes_on = last is not None and last["source"] == ONGOING and last["start"] < start
    if end == math.inf:
        is_live = goes_on and time.time() - coverage.end <= timeline.settings.max_silence_s
        end = max(time.time() if is_live else coverage.end, start if goes_on else -math.inf) + _INSTANT_S
    if last is not None and goes_on:  # It has lasted through the time, though nothing has said so yet.
        last["end"] = max(last["end"], end + 2 * _INSTANT_S)
        coverage.add(last["start"], last["end"])
    _forget_span(timeline, start, end)


def expire(timeline: Timeline, retention_days: float) -> None:
    """Forget what is older than this, a day at a time. It counts from the last event, which no stray fix moves."""
    ledger, tracker, forgotten = timeline.settled(), timeline.tracker, timeline.coverage.forgotten
    if (last := ledger.last) is None:
        return
    latest = tracker.points[tracker.detector[0]["inside"]]["time"] if tracker and tracker.staying else last["end"]
    cutoff = (latest - retention_days * DAY_S) // DAY_S * DAY_S
    expired = forgotten[0]["end"] if len(forgotten) and forgotten[0]["start"] <= EARLIEST_TIME else EARLIEST_TIME
    if cutoff > expired:
        timeline.make_way(cutoff)
        _forget_span(timeline, EARLIEST_TIME, cutoff)


def drop_unused_words(timeline: Timeline) -> None:
    """Erase the texts that no event or place has any more."""
    events, places = timeline.ledger.events.view, timeline.ledger.places.rows.view
    used = [*(events[field] for field in EVENT_WORDS), *(places[field] for field in PLACE_WORDS)]
    timeline.forgettings += timeline.ledger.words.keep_only(np.concatenate(used))


def _latest_stay(events: Table) -> int:
    """From here on, the tracker holds positions of its own."""
    return int(np.flatnonzero(events["kind"] == STAY).max(initial=0))


def _forget_span(timeline: Timeline, start: float, end: float) -> None:
    events = timeline.settled().events.view
    within = (events["start"] >= start) & (events["start"] < end) & (events["end"] <= end)
    crossing = (events["kind"] == TRIP) & (events["start"] < end) & (events["end"] > start)
    _forget(timeline, within | crossing, np.array([(start, end)] * int(end > start), SPAN))


def _forget(timeline: Timeline, doomed: Table, spans: Table) -> None:
    with timeline.revising(-math.inf) as ledger:
        events = ledger.events.view
        vanishing = np.setdiff1d(events["place"][doomed], np.append(NO_PLACE, events["place"][~doomed]))
        doomed = (doomed | _leads_there(events, vanishing)) & (events["kind"] != GAP)
        gone = np.array(events[doomed][["start", "end"]].tolist(), SPAN)
        gone["end"] = np.maximum(gone["end"], gone["start"] + _INSTANT_S)
        rows = events[~doomed & (events["kind"] != GAP)]
        if len(spans):
            rows = _cut(rows, spans)
        timeline.coverage.forget(merged(join([spans, gone])))
        ledger.enter_anew(rows)
        _drop_unused(timeline)
        timeline.forgettings += 1


def _leads_there(events: Table, places: Table) -> Table:
    """Which events are trips whose ends would show where these places are."""
    known = np.flatnonzero(events["kind"] != GAP)
    there, leads = np.pad(np.isin(events["place"][known], places), 1), np.zeros(len(events), bool)
    leads[known] = (there[:-2] | there[2:]) & (events["kind"][known] == TRIP)
    return leads


def _cut(rows: Table, spans: Table) -> Table:
    """The parts of events outside the spans. The second part of one stay is a new event."""
    reaches = (rows["start"] < spans["end"].max()) & (rows["end"] > spans["start"].min())
    pieces = outside(rows[reaches], spans)
    pieces = pieces[pieces["end"] - pieces["start"] > _INSTANT_S]
    pieces["id"][1:][pieces["id"][1:] == pieces["id"][:-1]] = 0
    pieces["source"][(pieces["source"] == ONGOING) & np.isin(pieces["end"], spans["start"])] = GIVEN
    rows = join([rows[~reaches], pieces])
    ordered: Table = rows[np.argsort(rows["start"], kind="stable")]
    return ordered


def _drop_unused(timeline: Timeline) -> None:
    ledger = timeline.ledger
    events, counts = ledger.events.view, ledger.events.view["leg_count"]
    firsts = np.cumsum(counts) - counts
    ledger.legs.replace(ledger.legs.view[np.arange(counts.sum()) + np.repeat(events["first_leg"] - firsts, counts)])
    events["first_leg"] = firsts
    stays = events[(events["kind"] == STAY) & (events["place"] != NO_PLACE)]
    ledger.places.keep_only(stays, 2 * timeline.settings.radius_m)
    places = ledger.places.rows.view
    # What a visit said of its place goes with the visit, and the first of the other visits then stands.
    for field in ("given_type", "given_category"):
        given, first = stays[stays[field] > 0][::-1], np.zeros(len(places), np.int32)
        first[given["place"]] = given[field]
        still_said = np.isin(np.arange(len(places)), given["place"][given[field] == places[field][given["place"]]])
        places[field] = np.where(still_said, places[field], first)
    events["category"], places["category"] = events["given_category"], 0
    events["type"] = np.where(events["kind"] == STAY, events["given_type"], events["type"])
    drop_unused_words(timeline)
    located = events[~np.isnan(events["lat"])]
    timeline.clock.position = located[["lat", "lon"]][-1].item() if len(located) else (math.nan, math.nan)
    timeline.clock.spots.clear()
    if timeline.tracker:
        timeline.tracker.keep_bases_at(places)
