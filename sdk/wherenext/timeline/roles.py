"""Each stay's type and category: from labels, else as given, else from the hours spent at its place, else the map.

Home and work are chosen afresh for the start of every week, from the stays around it, with nearer weeks counting for
more. A stay is at home if its place is home at either end of its week. So old stays keep the home that they had, a
move shows after about two weeks, and a holiday does not.
"""

import math

import numpy as np

from wherenext.jit import helper, scalar_kernel
from wherenext.timeline.events import TRACKED, first_from
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Record, Table, layout
from wherenext.timeline.settings import DAY_S, HOUR_S, WEEK_S, weekday_of
from wherenext.timeline.stays import STAY
from wherenext.timeline.words import HOME, NO_WORD, OTHER, WORK

REACH_WEEKS = 9
GROWTH_STEP_S = 900.0  # The latest stay found in fixes counts in these steps, so most fixes change no type.
_FADE_S = 3.0 * WEEK_S
_LABEL_WEIGHT = 10.0  # An hour labelled as home or work outweighs the unlabelled ones.
_MIN_NIGHT_H = 1.5
_MIN_WORK_SHARE = 0.05
_CLAIM = layout(time="f8", hours="f8", night="f8", home="f8", work="f8", place="i8")
_SCORE = layout(night="f8", home="f8", work="f8")


def infer_types(events: Table, places: Table, meanings: Table, changed_since: float) -> float:
    """Set the `type` and `category` of every stay that a change at or after `changed_since` can affect.

    Returns the time from which that was done.
    """
    first_week = int(max(changed_since - (REACH_WEEKS + 1) * WEEK_S, events[0]["start"]) // WEEK_S)
    events = events[first_from(events, (first_week - REACH_WEEKS) * WEEK_S) :]
    _infer(events, places, meanings, first_week, np.zeros(len(events), _CLAIM), np.zeros(len(places), _SCORE))
    return float(first_week * WEEK_S)


@helper
def _hours_between(start: float, end: float, from_h: float, to_h: float) -> float:
    """The hours of a span of local time that fall between two hours of any day."""
    total = 0.0
    for time, sign in ((end, 1.0), (start, -1.0)):
        total += sign * (time // DAY_S * (to_h - from_h) + min(max(time % DAY_S / HOUR_S, from_h), to_h))
    return total


@helper
def _claim(stay: Record, length_s: float, label: int, claim: Record) -> None:
    """How strongly one stay speaks for its place being home, and being work."""
    start = stay["start"] + stay["start_offset_s"]
    end = start + length_s
    hours, night = (end - start) / HOUR_S, _hours_between(start, end, 0.0, 6.0)
    claim["time"], claim["place"], claim["hours"] = stay["start"], stay["place"], hours
    claim["night"] = claim["home"] = claim["work"] = 0.0
    if label == HOME:
        claim["night"] = claim["home"] = _LABEL_WEIGHT * hours
    elif label == WORK:
        claim["work"] = _LABEL_WEIGHT * hours
    elif label == NO_WORD:
        # Nights only tip the balance: someone on night shifts still spends more hours at home.
        claim["night"], claim["home"] = night, hours + night
        if 1.5 <= hours <= 15:
            weekday = weekday_of(start) < 5
            claim["work"] = 0.4 * hours + 0.6 * weekday * _hours_between(start, end, 8.0, 18.0)


@helper
def _choose(claims: Table, low: int, high: int, time: float, scores: Table) -> tuple[int, int]:
    """Home and work at a time, from the claims within reach of it, which are those from `low` up to `high`."""
    hours, home, work, home_score = 0.0, NO_PLACE, NO_PLACE, 0.0
    nearest_s = math.inf
    for index in range(low, high):
        nearest_s = min(nearest_s, abs(claims[index]["time"] - time))
        if claims[index]["time"] > time:
            break
    for index in range(low, high):
        claim = claims[index]
        weight, score = math.exp((nearest_s - abs(claim["time"] - time)) / _FADE_S), scores[claim["place"]]
        hours += weight * claim["hours"]
        score["night"] += weight * claim["night"]
        score["home"] += weight * claim["home"]
        score["work"] += weight * claim["work"]
        if score["home"] > home_score and score["night"] >= _MIN_NIGHT_H:
            home, home_score = claim["place"], score["home"]
    work_score = max(_MIN_WORK_SHARE * hours, 3.0)
    for index in range(low, high):
        claim = claims[index]
        score = scores[claim["place"]]
        if score["work"] > work_score and claim["place"] != home:
            work, work_score = claim["place"], score["work"]
        score["night"] = score["home"] = score["work"] = 0.0
    return home, work


@helper
def _label(stay: Record, places: Table, meanings: Table) -> int:
    """The type that a stay has without inference, if any. A given category such as a clinic may still be work."""
    label, given, category = NO_WORD, int(stay["given_type"]), int(stay["given_category"])
    if stay["place"] != NO_PLACE:
        place = places[stay["place"]]
        label = int(place["label_type"]) or int(meanings[place["label_category"]]["as_category"])
        given, category = given or int(place["given_type"]), category or int(place["given_category"])
    implied = int(meanings[category]["as_category"])
    return label or given or (NO_WORD if implied == OTHER else implied)


@helper
def _describe(stay: Record, places: Table, meanings: Table, role: int) -> None:
    label = _label(stay, places, meanings)
    if stay["place"] == NO_PLACE:
        stay["type"] = label or OTHER
        return
    place = places[stay["place"]]
    stated = place["label_category"] or stay["given_category"] or place["given_category"]
    on_map = meanings[place["map_category"]]["as_category"] or OTHER
    stay["type"] = label or (on_map if role == OTHER and not stated else role)
    # The map must agree with the type: a home above a bakery is no bakery.
    agrees = meanings[stay["type"]]["as_type"] == on_map
    stay["category"] = place["category"] = stated or (place["map_category"] if agrees else NO_WORD)


@scalar_kernel
def _infer(events: Table, places: Table, meanings: Table, first_week: int, claims: Table, scores: Table) -> None:
    count, latest = 0, len(events) - 1
    while latest > 0 and events[latest]["kind"] != STAY:
        latest -= 1
    for index in range(len(events)):
        stay = events[index]
        length_s = stay["end"] - stay["start"]
        if index == latest and stay["source"] == TRACKED:
            length_s -= length_s % GROWTH_STEP_S
        if stay["kind"] == STAY and stay["place"] != NO_PLACE and length_s > 0:
            _claim(stay, length_s, meanings[_label(stay, places, meanings)]["as_type"], claims[count])
            count += 1
    week, low, high = first_week - 2, 0, 0
    before = after = (NO_PLACE, NO_PLACE)
    for stay in events:
        if stay["kind"] != STAY or stay["start"] < first_week * WEEK_S:
            continue
        own_week = int(stay["start"] // WEEK_S)
        for edge in range(max(week + 2, own_week), own_week + 2):
            while high < count and claims[high]["time"] < (edge + REACH_WEEKS) * WEEK_S:
                high += 1
            while low < high and claims[low]["time"] < (edge - REACH_WEEKS) * WEEK_S:
                low += 1
            before, after = after, _choose(claims, low, high, edge * WEEK_S, scores)
        week, place = own_week, stay["place"]
        role = HOME if place in (before[0], after[0]) else WORK if place in (before[1], after[1]) else OTHER
        _describe(stay, places, meanings, role)
