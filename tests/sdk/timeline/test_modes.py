import pytest

from sdk.timeline.invented_trips import Stretch, bus, cycle, drive, points_of, trip_over, walk
from wherenext.observations import MODES
from wherenext.timeline.modes import measure, mode_of


def motion_of(points, segments=None):
    segments = trip_over(points) if segments is None else segments
    return measure(points, segments[0], 0, len(points) - 1)


def mode(stretches, interval_s=5, walks=0, doors=0, **phone):
    return MODES[mode_of(motion_of(points_of(stretches, interval_s, **phone)), walks, doors)]


def test_motion_adds_up_the_strides():
    motion = motion_of(points_of([Stretch(60, 10), Stretch(30, 0), Stretch(60, 5, 90), Stretch(90, 1, 90)]))
    assert motion.distance_m == pytest.approx(990, abs=1)
    assert motion.direct_m == pytest.approx(abs(600 + 390j), abs=1)
    assert (motion.duration_s, motion.walking_s, motion.riding_s, motion.motoring_s) == (240, 90, 120, 60)
    assert (motion.strides, motion.stops) == (16, 2)
    assert motion.unevenness == pytest.approx((10 + 5 + 4) / (40 + 20 + 6), abs=0.01)


def test_time_outside_the_trip_does_not_slow_it():
    points = points_of([Stretch(1200, 1)], 600)
    segments = trip_over(points)
    segments["start"] += 500
    segments["end"] -= 500
    assert motion_of(points, segments).duration_s == 200
    assert MODES[mode_of(motion_of(points, segments), 0, 0)] != "walk"


@pytest.mark.parametrize("interval_s", [1, 5, 30])
@pytest.mark.parametrize(
    ("stretches", "expected"), [(walk(900), "walk"), (cycle(), "bike"), (drive(), "car"), (bus(), "transit")]
)
def test_each_mode_is_recognised_through_jitter(stretches, expected, interval_s):
    assert mode(stretches, interval_s, jitter_m=3) == expected


def test_jitter_does_not_lengthen_a_walk():
    points = points_of(walk(1200), 1, jitter_m=5)
    assert points["step_m"].sum() > 1.8 * 1560
    assert motion_of(points).distance_m == pytest.approx(1560, rel=0.05)


def test_waiting_adds_no_distance():
    points = points_of([*walk(300), Stretch(600, 0), *walk(300)], jitter_m=4)
    assert motion_of(points).distance_m == pytest.approx(780, rel=0.05)


def test_standing_still_is_on_foot():
    assert mode([Stretch(300, 0)]) == "walk"


def test_a_vehicle_that_averages_a_cyclists_speed_is_not_a_bike():
    assert mode([Stretch(30, 6.5), Stretch(15, 0)] * 20) != "bike"


def test_a_long_halt_does_not_make_a_drive_a_walk():
    assert mode([Stretch(60, 10), Stretch(800, 0), Stretch(60, 10, 90)]) == "car"


def test_a_straight_motorway_is_driven():
    assert mode([Stretch(3600, 33)], 30) == "car"


@pytest.mark.parametrize("interval_s", [10, 1200])
@pytest.mark.parametrize("speed_m_s", [70, 230], ids=["fast train", "plane"])
def test_what_outruns_a_car_is_transit(speed_m_s, interval_s):
    assert mode([Stretch(600, 8), Stretch(3600, speed_m_s), Stretch(600, 8)], interval_s) == "transit"


@pytest.mark.parametrize(
    ("distance_m", "duration_s", "expected"),
    [(400, 300, "walk"), (1400, 900, "walk"), (2400, 2400, "walk"), (2400, 1200, "car"), (9000, 2400, "car")],
)
def test_two_or_three_points_are_judged_by_distance(distance_m, duration_s, expected):
    assert mode([Stretch(duration_s, distance_m / duration_s)], 1200) == expected


def test_an_unseen_ride_is_transit_only_if_it_was_reached_on_foot():
    unseen = [Stretch(900, 8, seen=False)]
    assert [mode(unseen, walks=walks) for walks in (0, 1, 2)] == ["car", "transit", "transit"]


def test_a_doubtful_ride_is_driven_from_door_to_door_and_transit_between_walks():
    ride = [Stretch(60, 9), Stretch(45, 0), Stretch(60, 9, 90), Stretch(45, 0)] * 4
    assert (mode(ride, doors=2), mode(ride, walks=2)) == ("car", "transit")
