"""The resumable kernel that cuts clean points into stays and the trips between them.

It is in one of two phases. While moving, it watches the cluster around the latest points, and a stay begins when
that cluster has lasted long enough. While staying, points outside the stay are an excursion. One that comes back is
drift; one that goes on ends the stay, and its points are read again as the start of a trip.
"""

from wherenext.jit import helper, kernel
from wherenext.timeline.grid import distance_m, east_of
from wherenext.timeline.rows import Record, Table, layout

STAY, TRIP, GAP = 0, 1, 2

# `first` and `last` index the points of a trip. A stay's anchor is its centre at the moment it was confirmed: that
# decides its place, so the place never changes while the stay goes on. A glimpsed stay was hardly seen before the
# phone fell silent, so its position is rough.
SEGMENT = layout(
    start="f8", end="f8", lat="f8", lon="f8", anchor_lat="f8", anchor_lon="f8", first="i8", last="i8",
    start_offset_s="i4", end_offset_s="i4", kind="i1", glimpsed="?", after_stay="?", before_stay="?",
)  # fmt: skip
_BASES, _BASE_STAY_S = 12, 3 * 3600.0
_CLUSTER = layout(lat="f8", lon="f8", weight="f8", first="i8")
# `first` is the first point of the trip under way, and `inside` the last point inside the stay under way. `hops`
# counts the clusters since. `start` is when the event under way began, and `after_stay` whether a stay ended then.
# `bases` holds the centres of the latest long stays: a phone that falls silent at one has most likely arrived.
DETECTOR = layout(
    stay=_CLUSTER, cluster=_CLUSTER, opened=SEGMENT, cursor="i8", first="i8", inside="i8", hops="i8", start="f8",
    bases=("f8", (_BASES, 2)), base_count="i8", start_offset_s="i4", staying="?", after_stay="?",
)  # fmt: skip

EDGE_S = 120.0  # The walk to and from the door: inside the radius, but part of the trip.
_DRIFT_RADII = 3.0
_WALK_M_S = 1.3
_FASTEST_M_S = 350.0


@helper
def _apart_m(cluster: Record, point: Record) -> float:
    return distance_m(cluster["lat"], cluster["lon"], point["lat"], point["lon"])


@helper
def _within(cluster: Record, point: Record, radius_m: float) -> bool:
    # Reported accuracy is about one standard deviation.
    return bool(_apart_m(cluster, point) ** 2 <= radius_m**2 + 4 * point["accuracy_m"] ** 2)


@helper
def _pull(cluster: Record, point: Record, held_s: float) -> None:
    """Move a centre towards a point, by the time that the point stands for and by its accuracy."""
    weight = held_s / (400 + point["accuracy_m"] ** 2)
    cluster["weight"] += weight
    share = weight / cluster["weight"]
    cluster["lat"] += share * (point["lat"] - cluster["lat"])
    cluster["lon"] = east_of(cluster["lon"] + share * east_of(point["lon"], cluster["lon"]), 0.0)


@helper
def _restart(cluster: Record, point: Record, index: int, held_s: float) -> None:
    cluster["lat"], cluster["lon"], cluster["first"] = point["lat"], point["lon"], index
    cluster["weight"] = held_s / (400 + point["accuracy_m"] ** 2)


@helper
def _can_bridge(point: Record, wait_s: float, settings: Record) -> bool:
    return bool(wait_s <= settings["max_silence_s"] and not point["went_elsewhere"])


@helper
def _breaks_trip(point: Record, wait_s: float, settings: Record) -> bool:
    return bool(wait_s > settings["silence_s"] or point["step_m"] > settings["nearby_m"] + _FASTEST_M_S * wait_s)


@helper
def _spare_s(points: Table, index: int, known: int) -> float:
    """How much of the wait for a point was not needed to get there."""
    point, speed_m_s = points[index], _WALK_M_S
    if index < known:
        onward = points[index + 1]
        speed_m_s = max(speed_m_s, onward["step_m"] / (onward["time"] - point["time"]))
    travel_s = max(30.0, min(point["step_m"] / speed_m_s, 420 + point["step_m"] / 8))
    # An even number, so that a time found from it or from half of it is a whole second.
    return float(max(0.0, point["time"] - points[index - 1]["time"] - travel_s) // 2 * 2)


@helper
def _is_at_base(state: Record, point: Record, radius_m: float) -> bool:
    found = False
    for base in range(min(state["base_count"], _BASES)):
        found |= distance_m(state["bases"][base, 0], state["bases"][base, 1], point["lat"], point["lon"]) <= radius_m
    return found


@helper
def _watch_cluster(state: Record, before: Record, point: Record, index: int, since: float, settings: Record) -> int:
    """Follow the cluster that began at `since`. If it has become a stay, return its last point, else -1."""
    cluster, wait_s = state["cluster"], point["time"] - before["time"]
    if _can_bridge(point, wait_s, settings):
        if point["paused"]:
            _pull(cluster, before, 300.0)  # Where the phone fell silent is the best sign of where the person stopped.
        if _within(cluster, point, settings["radius_m"]):
            _pull(cluster, point, min(wait_s, 60.0))
            return index if point["time"] - since >= settings["min_stay_s"] else -1
        if point["paused"]:
            # Someone last seen on the move may have gone on, so fixes have to resume closer for a stay.
            stopped = before["time"] - since >= 0.75 * EDGE_S or _is_at_base(state, before, 1.5 * settings["radius_m"])
            nearby_m = settings["nearby_m"] / (1 if stopped else 4)
            stayed_s = point["time"] - since - point["step_m"] / _WALK_M_S
            if point["step_m"] <= nearby_m and stayed_s >= settings["min_stay_s"]:
                return index - 1
    _restart(cluster, point, index, min(wait_s, 60.0))
    state["hops"] += 1
    return -1


@helper
def _emit_trip(points: Table, state: Record, last: int, end: float, stops: bool, radius_m: float, out: Record) -> int:
    """Write the trip up to `points[last]`, where it `stops` at a stay or not, if it joins two or got somewhere."""
    moved = stops and state["after_stay"]
    for index in range(state["first"] + 1, last + 1):
        if moved := moved or _apart_m(points[state["first"]], points[index]) > radius_m / 2:
            break
    if not moved or end <= state["start"]:
        return 0
    out["kind"], out["first"], out["last"], out["glimpsed"] = TRIP, state["first"], last, False
    out["after_stay"], out["before_stay"] = state["after_stay"], stops
    out["start"], out["start_offset_s"] = state["start"], state["start_offset_s"]
    out["end"], out["end_offset_s"] = end, points[last]["offset_s"]
    out["lat"], out["lon"] = points[last]["lat"], points[last]["lon"]
    return 1


@helper
def _begin_trip(state: Record, point: Record, index: int) -> None:
    state["first"], state["start"], state["start_offset_s"] = index, point["time"], point["offset_s"]
    state["staying"] = state["after_stay"] = False


@helper
def _arrival(points: Table, state: Record, inside: int, radius_m: float) -> int:
    """The first point of the stay that the cluster has become."""
    cluster, floor = state["cluster"], state["first"] + state["after_stay"]
    first = index = cluster["first"]
    # Drift may have restarted the cluster, so look back past short spells outside it.
    while index > floor and points[first]["time"] - points[index]["time"] <= 2 * EDGE_S:
        index -= 1
        if _within(cluster, points[index], radius_m):
            first = index
    edge = points[first]["time"] + EDGE_S
    while first < inside and points[first + 1]["time"] <= edge and not _within(cluster, points[first], radius_m / 2):
        first += 1
    return int(first)


@helper
def _arrive(points: Table, state: Record, inside: int, settings: Record, out: Record) -> int:
    """Turn the cluster into the stay under way. Returns how many trips were written to `out`."""
    cluster, stay, opened = state["cluster"], state["stay"], state["opened"]
    first = _arrival(points, state, inside, settings["radius_m"])
    start = points[first]["time"]
    if first > state["first"] and not (points[first]["paused"] and points[first]["step_m"] <= settings["nearby_m"]):
        start -= _spare_s(points, first, first) / 2
    if state["after_stay"]:
        start = max(start, min(state["start"] + 30, points[first]["time"]))
    written = _emit_trip(points, state, first, start, True, settings["radius_m"], out)
    seen_s = 0.0
    for index in range(first + 1, inside + 1):
        seen_s += 0.0 if points[index]["paused"] else points[index]["time"] - points[index - 1]["time"]
    opened["kind"], opened["start"], opened["start_offset_s"] = STAY, start, points[first]["offset_s"]
    opened["anchor_lat"], opened["anchor_lon"], opened["glimpsed"] = cluster["lat"], cluster["lon"], seen_s < 2 * EDGE_S
    stay["lat"], stay["lon"], stay["weight"] = cluster["lat"], cluster["lon"], cluster["weight"]
    state["staying"], state["inside"], state["cursor"], state["hops"] = True, inside, inside + 1, 0
    return written


@helper
def _emit_stay(state: Record, end: float, end_offset_s: int, out: Table, count: int) -> None:
    out[count] = state["opened"]
    stay = out[count]
    stay["end"], stay["end_offset_s"] = end, end_offset_s
    stay["lat"], stay["lon"] = state["stay"]["lat"], state["stay"]["lon"]


@helper
def _depart(points: Table, state: Record, known: int, settings: Record, out: Table, count: int) -> None:
    """End the stay under way, and go back to read the excursion as a trip."""
    last = state["inside"]
    away = points[last + 1]
    wait_s = away["time"] - points[last]["time"]
    waited = away["paused"] and away["step_m"] <= settings["nearby_m"] and _can_bridge(away, wait_s, settings)
    spare_s = 0.0
    if waited:
        spare_s = _spare_s(points, last + 1, known)
    elif not _breaks_trip(away, wait_s, settings):
        spare_s = _spare_s(points, last + 1, known) / 2  # Between routine fixes, either end is as likely.
        edge = max(points[last]["time"] - EDGE_S, state["opened"]["start"] + settings["min_stay_s"])
        while not (spare_s or _within(state["stay"], points[last], settings["radius_m"] / 2)):
            if last == 0 or points[last - 1]["time"] < edge:
                break
            last -= 1
    _begin_trip(state, points[last], last)
    state["start"] += spare_s
    state["start_offset_s"] = away["offset_s"] if waited else points[last]["offset_s"]
    state["after_stay"] = waited or not _breaks_trip(away, wait_s, settings)
    _emit_stay(state, state["start"], state["start_offset_s"], out, count)
    stay, first_away = state["stay"], state["inside"] + 1
    if state["start"] - state["opened"]["start"] >= _BASE_STAY_S:
        base = state["bases"][state["base_count"] % _BASES]
        base[0], base[1] = stay["lat"], stay["lon"]
        state["base_count"] += 1
    if not state["after_stay"]:
        _begin_trip(state, away, first_away)
    _restart(state["cluster"], away, first_away, min(wait_s, 60.0))
    state["cursor"] = first_away + 1


@helper
def _has_left(points: Table, state: Record, index: int, settings: Record) -> bool:
    """Take a point outside the stay. One spot alone may be a mast or a moved access point, unless it lasts."""
    point, before, cluster = points[index], points[index - 1], state["cluster"]
    if not _can_bridge(point, point["time"] - points[state["inside"]]["time"], settings):
        return True
    if index == state["inside"] + 1:
        _restart(cluster, point, index, min(point["time"] - before["time"], 60.0))
        state["hops"] = 1
        return False
    inside = _watch_cluster(state, before, point, index, points[cluster["first"]]["time"], settings)
    if inside >= 0:
        # A cluster that a silence confirms rests on a few fixes, so it has to lie further off to be another stay.
        if _apart_m(state["stay"], cluster) > settings["radius_m"] * (2 if point["paused"] else 1.2):
            return True
        state["inside"], state["cursor"] = inside, inside + 1
        return False
    if state["hops"] > 1 and not _within(state["stay"], point, _DRIFT_RADII * settings["radius_m"]):
        return True
    away_s = point["time"] - points[state["inside"] + 1]["time"]
    return bool(state["hops"] > 2 and away_s >= settings["min_stay_s"])


@kernel
def detect(points: Table, stop: int, state: Record, settings: Record, out: Table, preview: bool) -> int:
    """Read points from the state's cursor up to `stop`, write the finished segments to `out` and count them.

    A `preview` also writes the events under way, as they stand, and begins no stay. It spoils the state.
    """
    count, radius_m = 0, settings["radius_m"]
    if state["cursor"] == 0 and stop:
        _begin_trip(state, points[0], 0)
        _restart(state["cluster"], points[0], 0, 1.0)
        state["cursor"] = 1
    while state["cursor"] < stop or (preview and state["staying"]):
        index = min(state["cursor"], stop - 1)
        point = points[index]
        if state["cursor"] == stop:
            near = _within(state["stay"], point, _DRIFT_RADII * radius_m)
            if near or state["inside"] == index:
                _emit_stay(state, point["time"], point["offset_s"], out, count)
                return count + 1
            _depart(points, state, index, settings, out, count)
            count += 1
            continue
        before = points[index - 1]
        wait_s = point["time"] - before["time"]
        state["cursor"] += 1
        if state["staying"]:
            if _within(state["stay"], point, radius_m) and _can_bridge(point, wait_s, settings):
                _pull(state["stay"], point, min(wait_s, 60.0))
                state["inside"] = index
            elif _has_left(points, state, index, settings):
                _depart(points, state, index, settings, out, count)
                count += 1
            continue
        inside = _watch_cluster(state, before, point, index, points[state["cluster"]["first"]]["time"], settings)
        if inside >= 0 and not preview:
            count += _arrive(points, state, inside, settings, out[count])
        elif _breaks_trip(point, wait_s, settings):
            count += _emit_trip(points, state, index - 1, before["time"], False, radius_m, out[count])
            _begin_trip(state, point, index)
            _restart(state["cluster"], point, index, 60.0)
    if preview and stop:
        count += _emit_trip(points, state, stop - 1, points[stop - 1]["time"], False, radius_m, out[count])
    return count
