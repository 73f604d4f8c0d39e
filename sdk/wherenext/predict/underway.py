"""The event that forecasts go on from: the recorded one, or where that is over or long unseen, a presumed one."""

from datetime import tzinfo
from typing import NamedTuple

import numpy as np

from wherenext.predict import ending
from wherenext.predict.event_model import Prediction
from wherenext.predict.events import EventOutlook
from wherenext.timeline.clock import offset_in
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S

_LONGEST_S = 4 * DAY_S  # The models know too little of longer events.
_SURELY_OVER = np.array([0.5, 0.99])
_MOST_STEPS = 16


class Underway(NamedTuple):
    """An event in progress, and what to expect of it from now on. Its durations count on `clock`."""

    type: int
    clock: ending.WallClock
    prediction: Prediction


def recorded(outlook: EventOutlook, now: float, zone: tzinfo) -> Underway:
    """The last event. One that has gone on for days is taken to have begun at its time of day within the last day."""
    if now - (start := float(outlook.current["start"])) > _LONGEST_S:
        start = _within_a_day(start, now)
        outlook = outlook.begun_again(start, offset_in(zone, start))
    return _at(outlook, now, zone)


def presumed(outlook: EventOutlook, following: Table, now: float, zone: tzinfo) -> Underway:
    """The likeliest event after the last, or if that would surely be over too, the likeliest after that."""
    start = float(outlook.current["end"])
    for _ in range(_MOST_STEPS):
        moved = _within_a_day(start, now)
        outlook = outlook.then(start, int(following.argmax()), moved, offset_in(zone, moved))
        usual_s, longest_s = ending.quantiles_s(outlook.expected.durations, _SURELY_OVER)
        if moved + longest_s >= now:
            break
        start, following = moved + usual_s, outlook.following(usual_s)
    return _at(outlook, now, zone)


def _within_a_day(time: float, now: float) -> float:
    return time + max(0.0, now - time) // DAY_S * DAY_S


def _at(outlook: EventOutlook, now: float, zone: tzinfo) -> Underway:
    clock, expected = ending.WallClock(float(outlook.current["start"]), zone), outlook.expected
    durations = ending.after(expected.durations, clock.elapsed_s(now))
    return Underway(int(outlook.steps[-1]["type"]), clock, expected._replace(durations=durations))
