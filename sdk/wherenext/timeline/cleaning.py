"""Fixes to the points that stays and trips are found in: valid, in order, thinned and free of spikes."""

from collections import Counter

import numpy as np

from wherenext.jit import helper, kernel
from wherenext.observations import EARLIEST_TIME, Fixes, latest_time
from wherenext.timeline.grid import distance_m
from wherenext.timeline.rows import Record, Table, layout

# The kernel sets the last three: the distance from the point before, whether the wait for this point was unusually
# long for this phone, and whether fixes that were left out put the person somewhere else meanwhile.
POINT = layout(
    time="f8", lat="f8", lon="f8", accuracy_m="f8", offset_s="i4", paused="?", went_elsewhere="?", step_m="f8"
)
CLEANER = layout(interval_s="f8", vague_time="f8", contradictions="i8", vague="i8", spikes="i8")

MIN_INTERVAL_S = 4.0  # Closer fixes add more noise than route.
_SPARSEST_INTERVAL_S = 20 * 60.0
_MAST_ERROR_M = 15_000.0  # A mast's position can be this much further out than its fix claims.
_SHORTEST_PAUSE_S = 5 * 60.0
_ROAD_M_S = 25.0
_MANY = 2000


def usable(fixes: Fixes, skipped: Counter[str]) -> Fixes:
    """The fixes whose time and position are possible. The others are counted in `skipped`."""
    lat, lon = fixes.lat, fixes.lon
    if len(lat) > _MANY and _all_possible(fixes):
        return fixes
    keep = np.ones(len(fixes), bool)
    for reason, good in (
        ("implausible time", (fixes.time >= EARLIEST_TIME) & (fixes.time <= latest_time())),
        ("impossible position", (lat >= -90) & (lat <= 90) & (lon >= -180) & (lon <= 180)),
        ("position at (0, 0)", (lat != 0) | (lon != 0)),
    ):
        if not good.all():
            skipped[reason] += int(np.count_nonzero(keep & ~good))
            keep &= good
    return fixes if keep.all() else fixes[keep]


def _all_possible(fixes: Fixes) -> bool:
    """A quick look at the extremes, which a NaN fails too. It passes no fixes that surround (0, 0)."""
    (first, last), (south, north), (west, east) = ((one.min(), one.max()) for one in (fixes.time, fixes.lat, fixes.lon))
    on_globe = -90 <= south <= north <= 90 and -180 <= west <= east <= 180
    return bool(on_globe and EARLIEST_TIME <= first <= last <= latest_time() and (south * north > 0 or west * east > 0))


def new_cleaner() -> Table:
    state = np.zeros(1, CLEANER)
    state["interval_s"] = _SPARSEST_INTERVAL_S
    return state


@helper
def may_be_spike(point: Record, settings: Record) -> bool:
    """Whether the next fix could still show this point to be a spike."""
    return bool(point["step_m"] > 2 * settings["radius_m"])


@helper
def _between(a: Record, b: Record) -> float:
    return distance_m(a["lat"], a["lon"], b["lat"], b["lon"])


@helper
def _was_outing(before: Record, spike: Record, after: Record, settings: Record) -> bool:
    """Whether a spike may be all that was seen of a journey: far off, in a silence, and with time to go and return."""
    out_s, back_s = spike["time"] - before["time"], after["time"] - spike["time"]
    reachable = settings["nearby_m"] < spike["step_m"] <= _ROAD_M_S * min(out_s, back_s)
    return bool(spike["went_elsewhere"] or (reachable and max(out_s, back_s) > settings["silence_s"]))


@kernel
def clean(points: Table, count: int, stop: int, state: Record, settings: Record) -> int:
    """Clean the time-ordered fixes in `points[count:stop]` onto the end of `points[:count]`; return the new count.

    A spike is one fix far out with the next one back beside the one before. It is taken off the end again.
    """
    for index in range(count, stop):
        fix = points[index]
        if fix["accuracy_m"] > settings["max_accuracy_m"]:
            state["vague"] += 1
            if count and fix["time"] - max(state["vague_time"], points[count - 1]["time"]) >= MIN_INTERVAL_S:
                state["contradictions"] += _between(points[count - 1], fix) > 2 * fix["accuracy_m"] + _MAST_ERROR_M
                state["vague_time"] = fix["time"]
            continue
        step_m, wait_s, paused = 0.0, 0.0, False
        if count:
            last = points[count - 1]
            if fix["time"] - last["time"] < MIN_INTERVAL_S:
                continue
            step_m = _between(last, fix)
            if count > 1 and may_be_spike(last, settings):
                direct_m = _between(points[count - 2], fix)
                if 4 * direct_m < min(step_m, last["step_m"]):
                    state["spikes"] += 1
                    state["contradictions"] += 2 * _was_outing(points[count - 2], last, fix, settings)
                    count, step_m = count - 1, direct_m
            wait_s = fix["time"] - points[count - 1]["time"]
            usual_s = state["interval_s"]
            state["interval_s"] = 0.7 * usual_s + 0.3 * min(wait_s, _SPARSEST_INTERVAL_S)
            paused = wait_s > min(max(_SHORTEST_PAUSE_S, 2.5 * usual_s), settings["silence_s"])
        points[count] = fix
        point = points[count]
        point["step_m"], point["paused"] = step_m, paused
        point["went_elsewhere"] = state["contradictions"] > 1 and wait_s > settings["silence_s"]
        state["contradictions"] = 0
        count += 1
    return count
