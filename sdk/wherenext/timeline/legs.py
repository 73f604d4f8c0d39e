"""A trip's points to its legs, each with a travel mode and a distance.

People walk from one vehicle to the next, so the walks are found first. What lies between them is a ride, and is judged
as a whole: a red light or a tunnel does not cut it in two.
"""

from wherenext.jit import helper, kernel
from wherenext.timeline.modes import TOP_WALK_M_S, TRANSIT, WALK, between_m, measure, mode_of, stride_from
from wherenext.timeline.rows import Record, Table, layout
from wherenext.timeline.stays import TRIP

# A leg starts when the one before it ends, or when its trip starts. `mode` indexes MODES.
LEG = layout(end="f8", distance_m="f8", start_lat="f8", start_lon="f8", end_lat="f8", end_lon="f8", mode="i4")
# For each segment: how many legs it has, their summed distance, and its main mode.
ROUTE = layout(leg_count="i4", mode="i4", distance_m="f8")

MIN_WALK_STRIDES = 3  # With sparse fixes, one or two slow strides may be a wait and a piece of the ride.
MIN_WALK_M = 100.0
MIN_TRANSFER_M = 300.0  # A walk between two rides has to get farther than a vehicle crawls in a queue.
MIN_SPURT_M = 80.0  # A shorter run of fast strides is jitter, or a dash across the road.
# Less than this beside a walk is more likely a receiver that lost its way among buildings.
MIN_RIDE_M = 500.0
MIN_RIDE_S = 60.0


@helper
def _reaches(points: Table, first: int, last: int, reach_m: float) -> bool:
    """Whether a stretch ever gets this far from its start. Its end alone would hide a round trip."""
    while last > first and between_m(points[first], points[last]) < reach_m:
        last -= 1
    return last > first


@helper
def _next_walk(points: Table, trip: Record, first: int) -> tuple[int, int]:
    """The ends of the first walk from `points[first]` on. If there is none, both are the trip's last point."""
    last, slow_strides = trip["last"], 0
    index = slow_first = slow_last = first
    while index < last:
        index, length_m, took_s = stride_from(points, trip, index, last)
        if length_m <= TOP_WALK_M_S * took_s:
            slow_last, slow_strides = index, slow_strides + 1
        elif between_m(points[slow_last], points[index]) >= MIN_SPURT_M:
            reach_m = MIN_TRANSFER_M if slow_first > trip["first"] else MIN_WALK_M
            if slow_strides >= MIN_WALK_STRIDES and _reaches(points, slow_first, slow_last, reach_m):
                return slow_first, slow_last
            slow_first, slow_last, slow_strides = index, index, 0
    if slow_strides >= MIN_WALK_STRIDES and _reaches(points, slow_first, last, MIN_WALK_M):
        return slow_first, last
    return last, last


@helper
def _judge(points: Table, trip: Record, first: int, last: int, walked: bool) -> tuple[int, float]:
    """The mode and the distance of a walk, or of what lies between walks."""
    motion = measure(points, trip, first, last)
    walks = int(first > trip["first"]) + int(last < trip["last"])
    if walked or (walks and not (motion.duration_s >= MIN_RIDE_S and _reaches(points, first, last, MIN_RIDE_M))):
        return WALK, motion.distance_m
    doors = int(first == trip["first"] and trip["after_stay"]) + int(last == trip["last"] and trip["before_stay"])
    return mode_of(motion, walks, doors), motion.distance_m


@helper
def _write_legs(points: Table, trip: Record, legs: Table, first_leg: int) -> int:
    """Write a trip's legs from `legs[first_leg]` on, and return the index after them."""
    stop = first_leg
    first = walk_first = walk_last = trip["first"]
    while first < trip["last"] or stop == first_leg:
        if first == walk_last:
            walk_first, walk_last = _next_walk(points, trip, first)
        last = walk_last if first == walk_first else walk_first
        mode, distance_m = _judge(points, trip, first, last, first == walk_first)
        if stop == first_leg or legs[stop - 1]["mode"] != mode:
            leg, start = legs[stop], points[first]
            leg["mode"], leg["distance_m"], leg["start_lat"], leg["start_lon"] = mode, 0.0, start["lat"], start["lon"]
            stop += 1
        leg, end = legs[stop - 1], points[last]
        leg["end"], leg["end_lat"], leg["end_lon"] = end["time"], end["lat"], end["lon"]
        leg["distance_m"] += distance_m
        first = last
    legs[stop - 1]["end"] = trip["end"]
    return stop


@helper
def _sum_up(legs: Table, first_leg: int, stop: int, route: Record) -> None:
    """Write the route of these legs. Its mode is the one that covers the most distance."""
    route["leg_count"], route["distance_m"], most_m = stop - first_leg, 0.0, -1.0
    for mode in range(WALK, TRANSIT + 1):
        covered_m = 0.0
        for index in range(first_leg, stop):
            covered_m += legs[index]["distance_m"] if legs[index]["mode"] == mode else 0.0
        route["distance_m"] += covered_m
        if covered_m > most_m:
            route["mode"], most_m = mode, covered_m


@kernel
def split_legs(points: Table, segments: Table, routes: Table, legs: Table) -> int:
    """Write the legs of every trip among `segments`, in order, and count them. `legs` has room for one a point."""
    count = 0
    for index in range(len(segments)):
        if segments[index]["kind"] == TRIP:
            first_leg, count = count, _write_legs(points, segments[index], legs, count)
            _sum_up(legs, first_leg, count, routes[index])
    return count
