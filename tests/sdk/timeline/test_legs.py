from collections import Counter
from itertools import groupby, pairwise

import numpy as np
import pytest

from sdk.timeline.invented_trips import START, Stretch, bus, cycle, drive, points_of, trip_over, walk
from wherenext import Engine, jit
from wherenext.observations import MODES, Fixes
from wherenext.timeline import legs as rules
from wherenext.timeline.legs import LEG, ROUTE, split_legs
from wherenext.timeline.modes import STRIDE_S, TOP_WALK_M_S, WALK, between_m, measure, mode_of
from wherenext.timeline.settings import Settings
from wherenext.timeline.stays import STAY, TRIP
from wherenext.timeline.tracker import Tracker


def split(points, segments=None):
    segments = trip_over(points) if segments is None else segments
    routes, legs = np.zeros(len(segments), ROUTE), np.zeros(len(points) + len(segments), LEG)
    return routes, legs[: split_legs(points, segments, routes, legs)]


def names(rows):
    return [MODES[mode] for mode in rows["mode"]]


def modes_of(stretches, interval_s=5, **phone):
    return names(split(points_of(stretches, interval_s, **phone))[1])


@pytest.mark.parametrize("interval_s", [1, 5, 30])
def test_a_walk_to_the_stop_a_ride_and_a_walk_on(interval_s):
    routes, legs = split(points_of([*walk(300), Stretch(240, 0), *bus(), *walk(400)], interval_s, jitter_m=2))
    assert names(legs) == ["walk", "transit", "walk"]
    assert legs["end"] - START == pytest.approx([540, 1350, 1750], abs=30)
    assert legs["distance_m"] == pytest.approx([390, 4500, 520], abs=100)  # A cut is good to one stride.
    assert names(routes) == ["transit"]


def test_a_change_of_vehicle():
    assert modes_of([*cycle(), *walk(400), *bus()]) == ["bike", "walk", "transit"]


def test_the_main_mode_sums_its_legs():
    routes, legs = split(points_of([*walk(900), Stretch(150, 12), *walk(900)]))
    assert names(legs) == ["walk", "car", "walk"]
    assert legs["distance_m"].argmax() == 1
    assert names(routes) == ["walk"]


@pytest.mark.parametrize(
    "delay",
    [Stretch(600, 0), Stretch(200, 1.0), Stretch(400, 15, seen=False)],
    ids=["halt", "queue", "tunnel"],
)
def test_a_drive_is_not_cut_by(delay):
    assert modes_of([*drive(), delay, *drive()], jitter_m=2) == ["car"]


@pytest.mark.parametrize(
    "blip",
    [Stretch(15, 4), Stretch(60, 6), Stretch(15, 60), Stretch(600, 1.3, seen=False)],
    ids=["dash", "drift", "jump", "silence"],
)
def test_a_walk_is_not_cut_by(blip):
    assert modes_of([*walk(600), blip, *walk(600)]) == ["walk"]


def test_a_silence_between_two_walks_is_the_underground():
    _, legs = split(points_of([*walk(300), Stretch(900, 8, seen=False), *walk(300)]))
    assert names(legs) == ["walk", "transit", "walk"]
    assert legs[1]["distance_m"] == pytest.approx(7200, rel=0.01)


def test_a_ride_that_returns_to_its_start_is_a_ride():
    loop = [Stretch(120, 12, heading) for heading in (0, 90, 180, 270)]
    assert modes_of([*walk(300), *loop, *walk(300)]) == ["walk", "car", "walk"]


def test_a_slow_stride_of_sparse_fixes_is_not_a_walk():
    assert modes_of([Stretch(1100, 0), Stretch(1400, 10), Stretch(1100, 0)], 1200) == ["car"]


@pytest.mark.parametrize("origin", [(-17.0, 179.99), (78.0, 15.0)], ids=["antimeridian", "arctic"])
def test_legs_are_the_same_anywhere(origin):
    stretches = [*walk(300), *drive(), *walk(300)]
    (_, here), (_, there) = split(points_of(stretches)), split(points_of(stretches, origin=origin))
    assert names(there) == names(here)
    assert there["distance_m"] == pytest.approx(here["distance_m"], rel=0.01)


def test_a_trip_of_one_point_has_a_leg():
    points = points_of(walk(60))[:1]
    segments = trip_over(points)
    segments["end"] += 30
    assert split(points, segments)[1][["mode", "end", "distance_m"]].tolist() == [(WALK, START + 30, 0.0)]


def test_the_tracker_gives_legs_to_trips_and_none_to_stays():
    stay = Stretch(1800, 0)
    points = points_of([stay, *walk(400), *bus(), *walk(400), stay, *drive(), stay], 10, jitter_m=2)
    found = Tracker(Settings().record(), Counter()).feed(Fixes(points["time"], points["lat"], points["lon"]))
    assert found.segments["kind"].tolist() == [STAY, TRIP, STAY, TRIP]
    assert found.routes["leg_count"].tolist() == [0, 3, 0, 1]
    assert names(found.legs) == ["walk", "transit", "walk", "car"]


def random_trip(seed):
    """Any mix of speeds, silences and fix rates, that sets out and arrives between two fixes."""
    rng = np.random.default_rng(seed)
    speeds_m_s = rng.choice([0, 1.0, 1.3, 1.6, 2.3, 4.5, 12, 60], rng.integers(1, 12))
    stretches = [Stretch(rng.uniform(10, 400), speed, rng.uniform(0, 360), rng.random() > 0.1) for speed in speeds_m_s]
    points = points_of(stretches, rng.choice([4, 7, 15, 60, 300, 1200]), jitter_m=rng.uniform(0, 10))
    segments, waits_s = trip_over(points), np.diff(points["time"])
    segments["start"] += rng.uniform(0, 0.49) * waits_s[0]
    segments["end"] -= rng.uniform(0, 0.49) * waits_s[-1]
    return points, segments


def test_legs_tile_any_trip():
    for seed in range(200):
        points, segments = random_trip(seed)
        (route,), legs = split(points, segments)
        assert route["leg_count"] == len(legs) > 0
        assert (np.diff(legs["end"], prepend=segments["start"]) > 0).all()
        assert legs[-1]["end"] == segments[0]["end"]
        assert np.diff(legs["mode"]).all()
        starts, ends = legs[["start_lat", "start_lon"]].tolist(), legs[["end_lat", "end_lon"]].tolist()
        first, last = points[["lat", "lon"]][[0, -1]].tolist()
        assert [first, *ends] == [*starts, last]
        assert route["distance_m"] == pytest.approx(legs["distance_m"].sum())
        assert 0.99 * between_m(points[0], points[-1]) <= route["distance_m"] <= 1.01 * points["step_m"].sum()
        assert route["mode"] == np.bincount(legs["mode"], legs["distance_m"]).argmax()


def test_compiled_and_plain_agree(monkeypatch):
    trips = [random_trip(seed) for seed in range(60)]
    compiled = [split(*trip) for trip in trips]
    monkeypatch.setattr(jit, "_enabled", False)
    for trip, (routes, legs) in zip(trips, compiled, strict=True):
        assert [rows.tolist() for rows in split(*trip)] == [routes.tolist(), legs.tolist()]


def naive_reach_m(points, first, last):
    return max(between_m(points[first], point) for point in points[first : last + 1])


def naive_walks(points, trip):
    """Cut the trip into strides, take out the spurts, and keep the pieces that are long enough."""
    end, times = len(points) - 1, points["time"].clip(trip["start"], trip["end"])
    knots = [0]
    for index in range(1, end + 1):
        if index == end or points[index]["time"] - points[knots[-1]]["time"] >= STRIDE_S:
            knots.append(index)
    strides = list(pairwise(knots))
    slow = {b: between_m(points[a], points[b]) <= TOP_WALK_M_S * max(times[b] - times[a], 4) for a, b in strides}

    spurts = []
    for is_slow, run in groupby(strides, lambda stride: slow[stride[1]]):
        run = list(run)
        first = run[0][0]
        for _, last in [] if is_slow else run:
            if between_m(points[first], points[last]) >= rules.MIN_SPURT_M:
                spurts.append((first, last))
                first = last

    pieces = zip([0, *(last for _, last in spurts)], [*(first for first, _ in spurts), end], strict=True)
    return [
        (first, last)
        for first, last in pieces
        if sum(slow[knot] for knot in knots if first < knot <= last) >= rules.MIN_WALK_STRIDES
        and naive_reach_m(points, first, last) >= (rules.MIN_TRANSFER_M if 0 < first < last < end else rules.MIN_WALK_M)
    ]


def naive_legs(points, trip):
    """Each leg's mode, end and distance."""
    end, walks, pieces = len(points) - 1, naive_walks(points, trip), []
    for first, last in pairwise(sorted({0, end}.union(*walks))):
        motion, beside = measure(points, trip, first, last), (first > 0) + (last < end)
        slight = motion.duration_s < rules.MIN_RIDE_S or naive_reach_m(points, first, last) < rules.MIN_RIDE_M
        mode = WALK if (first, last) in walks or (beside and slight) else mode_of(motion, beside, 0)
        pieces.append((mode, min(points[last]["time"], trip["end"]), motion.distance_m))
    runs = [list(run) for _, run in groupby(pieces, lambda piece: piece[0])]
    return [(*run[-1][:2], pytest.approx(sum(piece[2] for piece in run))) for run in runs]


def test_the_kernel_agrees_with_naive_splitting():
    leg_counts = set()
    for seed in range(200):
        points, segments = random_trip(seed)
        _, legs = split(points, segments)
        assert legs[["mode", "end", "distance_m"]].tolist() == naive_legs(points, segments[0])
        leg_counts.add(len(legs))
    assert leg_counts >= {1, 2, 3, 4, 5}


def test_a_stay_at_either_end_counts_against_transit():
    ride = [Stretch(60, 9), Stretch(45, 0), Stretch(60, 9, 45), Stretch(45, 0)] * 4 + [Stretch(60, 9)]
    modes = []
    for stay in ([], [Stretch(1800, 0)]):
        points, engine = points_of([*stay, *ride, *stay]), Engine()
        engine.add_fixes(points["time"], points["lat"], points["lon"])
        modes += [event.type for event in engine.timeline() if event.kind == "trip"]
    assert modes == ["transit", "car"]
