"""A trip's points to its legs, each with a travel mode and a distance."""

from wherenext.jit import kernel
from wherenext.observations import MODES
from wherenext.timeline.rows import Table, layout
from wherenext.timeline.stays import TRIP

WALK, BIKE, CAR, TRANSIT = range(len(MODES))

# A leg starts when the one before it ends, or when its trip starts. `mode` indexes MODES.
LEG = layout(end="f8", distance_m="f8", start_lat="f8", start_lon="f8", end_lat="f8", end_lon="f8", mode="i4")
# For each segment: how many legs it has, their summed distance, and its main mode.
ROUTE = layout(leg_count="i4", mode="i4", distance_m="f8")


@kernel
def split_legs(points: Table, segments: Table, routes: Table, legs: Table) -> int:
    """Write the legs of every trip among `segments`, in order, and count them. `legs` has room for one a point."""
    count = 0
    for index in range(len(segments)):
        trip, route = segments[index], routes[index]
        if trip["kind"] != TRIP:
            continue
        first, last, leg = points[trip["first"]], points[trip["last"]], legs[count]
        metres = 0.0
        for step in range(trip["first"] + 1, trip["last"] + 1):
            metres += points[step]["step_m"]
        speed = metres / (trip["end"] - trip["start"])
        leg["mode"] = WALK if speed < 2 else BIKE if speed < 4.5 else CAR
        leg["end"], leg["distance_m"] = trip["end"], metres
        leg["start_lat"], leg["start_lon"] = first["lat"], first["lon"]
        leg["end_lat"], leg["end_lon"] = last["lat"], last["lon"]
        route["leg_count"], route["mode"], route["distance_m"] = 1, leg["mode"], metres
        count += 1
    return count
