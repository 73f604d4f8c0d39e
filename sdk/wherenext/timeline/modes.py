"""How a stretch of a trip was travelled: what its points say about the motion, and the mode that fits.

Speeds are taken over strides, the straight lines between points at least `STRIDE_S` apart, so that a dense logger's
jitter is not read as speed. The odds are logarithmic. Their weights are rounded from logistic regressions on labelled
GeoLife legs, whole, halved and thinned, in which each mode counted equally and no one person counted for much.
"""

import math
from typing import NamedTuple

from wherenext.jit import helper
from wherenext.observations import MODES
from wherenext.timeline.cleaning import MIN_INTERVAL_S
from wherenext.timeline.grid import distance_m
from wherenext.timeline.rows import Record, Table

WALK, BIKE, CAR, TRANSIT = range(len(MODES))

STRIDE_S = 15.0
TOP_WALK_M_S = 2.2
_STANDING_M_S = 0.6
_TOP_BIKE_M_S = 7.0
_TOP_CAR_M_S = 45.0
_UNSEEN_S = 150.0  # A longer stride hides the stops and the top speed: sparse fixes, a tunnel, the underground.
_JITTER_M = 30.0  # Less than this is no progress yet, or a wait at a stop would add to the distance.


class Motion(NamedTuple):
    """What the strides of one stretch add up to."""

    distance_m: float
    direct_m: float  # From end to end.
    unseen_m: float
    express_m: float  # Faster than a car.
    duration_s: float
    walking_s: float  # Faster than standing, but no faster than walking.
    riding_s: float  # Faster than walking.
    motoring_s: float  # Faster than cycling.
    strides: int
    stops: int  # Drops to walking pace or less.
    unevenness: float  # The mean change of speed from stride to stride, over the mean speed.


@helper
def between_m(a: Record, b: Record) -> float:
    return distance_m(a["lat"], a["lon"], b["lat"], b["lon"])


@helper
def stride_from(points: Table, trip: Record, first: int, limit: int) -> tuple[int, float, float]:
    """The last point of the stride from `points[first]`, at most `limit`, and its metres and seconds."""
    last, start = first + 1, points[first]["time"]
    while last < limit and points[last]["time"] - start < STRIDE_S:
        last += 1
    length_m = points[last]["step_m"] if last == first + 1 else between_m(points[first], points[last])
    # Part of the wait for a trip's second point, and for its last, may have been spent in a stay.
    took_s = min(points[last]["time"], trip["end"]) - max(start, trip["start"])
    return last, length_m, max(took_s, MIN_INTERVAL_S)


@helper
def measure(points: Table, trip: Record, first: int, last: int) -> Motion:
    """The motion from `points[first]` to `points[last]`, both of which belong to the trip."""
    path_m = unseen_m = express_m = duration_s = walking_s = riding_s = motoring_s = 0.0
    before_m_s = summed_m_s = changes_m_s = 0.0
    strides = stops = 0
    index = counted = first
    while index < last:
        behind = counted < index
        index, length_m, took_s = stride_from(points, trip, index, last)
        progress_m = between_m(points[counted], points[index]) if behind else length_m
        if progress_m >= _JITTER_M or index == last:
            path_m, counted = path_m + progress_m, index

        speed_m_s = length_m / took_s
        unseen_m += length_m if took_s > _UNSEEN_S else 0.0
        express_m += length_m if speed_m_s > _TOP_CAR_M_S else 0.0
        duration_s += took_s
        walking_s += took_s if _STANDING_M_S < speed_m_s <= TOP_WALK_M_S else 0.0
        riding_s += took_s if speed_m_s > TOP_WALK_M_S else 0.0
        motoring_s += took_s if speed_m_s > _TOP_BIKE_M_S else 0.0
        stops += 1 if speed_m_s <= TOP_WALK_M_S < before_m_s else 0
        changes_m_s += abs(speed_m_s - before_m_s) if strides else 0.0
        strides, summed_m_s, before_m_s = strides + 1, summed_m_s + speed_m_s, speed_m_s
    unevenness = changes_m_s / summed_m_s if summed_m_s else 0.0
    direct_m = between_m(points[first], points[last])
    return Motion(
        path_m, direct_m, unseen_m, express_m, duration_s, walking_s, riding_s, motoring_s, strides, stops, unevenness
    )


@helper
def _cycling_odds(motion: Motion) -> float:
    """A cyclist keeps a steady, modest speed. A vehicle that is as slow overall is held up, and spurts in between."""
    # Long strides average the spurts away, and a few strides may miss them.
    doubt = 0.9 * math.log(max(motion.duration_s / motion.strides / STRIDE_S, 1.0)) + 6 / motion.strides
    return 4.6 - 12 * motion.motoring_s / motion.riding_s - 7 * motion.unevenness - doubt


@helper
def _transit_odds(motion: Motion) -> float:
    """A bus or a train stops often, spurts in between, is rarely fast for long and keeps to a straight line."""
    stops_per_km = 1000 * motion.stops / motion.distance_m
    straightness = motion.direct_m / motion.distance_m
    motoring_share = motion.motoring_s / motion.riding_s
    return 0.8 * math.sqrt(stops_per_km) + 1.8 * motion.unevenness - 2 * motoring_share + 4.3 * straightness - 3.8


@helper
def mode_of(motion: Motion, walks: int, doors: int) -> int:
    """The likeliest mode of a stretch that has a walk at so many of its two ends, and a stay at so many.

    Transit is reached on foot, and a car goes from door to door. An end that was not observed says neither.
    """
    if motion.distance_m < _JITTER_M:
        return WALK
    speed_m_s = motion.distance_m / motion.duration_s
    if motion.express_m > motion.distance_m / 2:
        return TRANSIT
    if motion.unseen_m > 0.75 * motion.distance_m:
        # The time may include a wait, so the farther it went, the slower it has to be to pass for a walk.
        if speed_m_s <= (TOP_WALK_M_S if motion.distance_m <= 1500 else 1.2):
            return WALK
        return TRANSIT if walks else CAR
    if not motion.riding_s or (speed_m_s <= TOP_WALK_M_S and motion.riding_s <= motion.walking_s):
        return WALK
    if _cycling_odds(motion) > 0:
        return BIKE
    return TRANSIT if _transit_odds(motion) + 0.5 * (walks - doors) > 0 else CAR
