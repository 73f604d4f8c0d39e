import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracks import DAY, HOME, HOUR, MINUTE, MONDAY, SHOP, WORK, Track, kinds, minutes_off
from wherenext import Settings
from wherenext.timeline.grid import distance_m


def naive_stays(fixes, radius_m=100, min_stay_s=900):
    """The classic detector: a run of fixes near its first one that lasts long enough."""
    stays, first = [], 0
    while first < len(fixes):
        last = first
        while last + 1 < len(fixes):
            if distance_m(fixes.lat[first], fixes.lon[first], fixes.lat[last + 1], fixes.lon[last + 1]) > radius_m:
                break
            last += 1
        if fixes.time[last] - fixes.time[first] >= min_stay_s:
            run = fixes[first : last + 1]
            stays.append((run.time[0], run.time[-1], run.lat.mean(), run.lon.mean()))
        first = last + 1
    return stays


@given(st.lists(st.tuples(st.floats(0, math.tau), st.sampled_from([3, 8, 20, 45, 200])), min_size=1, max_size=8))
def test_agrees_with_the_classic_detector_on_clean_tracks(stops):
    track = Track(interval=30).stay(HOUR)
    for angle, minutes in stops:
        track.go(tuple(np.add(track.at, (2000 * math.cos(angle), 2000 * math.sin(angle))))).stay(minutes * MINUTE)
    stays = [event for event in track.timeline() if event.kind == "stay"]
    expected = naive_stays(track.fixes)
    assert len(stays) == len(expected)
    for stay, (start, end, lat, lon) in zip(stays, expected, strict=True):
        assert max(minutes_off(stay.start, start), minutes_off(stay.end, end)) <= 1
        assert distance_m(stay.lat, stay.lon, lat, lon) < 5


@pytest.mark.parametrize("interval", [1, 15, 60, 300, 1200])
def test_a_working_day_at_any_sampling_rate(interval):
    events = Track(interval=interval).workday().timeline()
    assert [event.type for event in events[::2]] == ["home", "work", "home"]
    assert kinds(events) == "stay trip stay trip stay"
    assert minutes_off(events[2].end, MONDAY + 17 * HOUR) <= max(1, interval / MINUTE / 2)
    assert events[1].distance_m == pytest.approx(5000, rel=0.1)
    assert [event.open for event in events] == [False] * 4 + [True]


def test_the_shortest_stay_is_a_setting():
    track = Track().stay(HOUR).go(WORK).stay(10 * MINUTE).go(HOME).stay(HOUR)
    assert kinds(track.timeline()) == "stay trip stay"
    assert kinds(track.timeline(settings=Settings(min_stay_s=300))) == "stay trip stay trip stay"


def test_a_few_minutes_of_standing_still_are_no_event_yet():
    assert Track().stay(10 * MINUTE).timeline() == []


def test_the_trip_in_progress_is_open_and_ends_at_the_last_fix():
    track = Track().stay(HOUR).go(WORK)
    trip = track.timeline()[-1]
    assert (trip.kind, trip.open, trip.end.timestamp()) == ("trip", True, track.rows[-1][0])


@pytest.mark.parametrize(
    "disturb",
    [
        pytest.param(lambda t: t.fix((130, 60), 50).fix((220, 90), 70).fix((150, 170), 70), id="drift"),
        pytest.param(lambda t: t.stay(40 * MINUTE, (1500, 900), 2500), id="mast"),
        pytest.param(lambda t: t.stay(6 * MINUTE, (1500, 900), math.nan), id="mast without accuracy"),
        pytest.param(lambda t: t.fix((70_000, 0), 5), id="spike"),
        pytest.param(lambda t: t.silent(9 * HOUR), id="silent night"),
        pytest.param(lambda t: t.silent(2.6 * DAY), id="silent weekend"),
        pytest.param(lambda t: t.silent(HOUR).fix((700_000, 0)).silent(HOUR), id="unreachable fix in a silence"),
        pytest.param(lambda t: t.fix((170, 0)).silent(5 * HOUR).fix((180, 0)), id="drift across a silence"),
    ],
)
def test_one_stay_through(disturb):
    track = disturb(Track().stay(HOUR)).stay(HOUR)
    (stay,) = track.timeline()
    assert distance_m(stay.lat, stay.lon, *track.position(HOME)) < 15


def test_a_spike_just_after_arriving_does_not_delay_the_stay():
    track = Track().stay(HOUR).go(WORK)
    arrival = track.time
    events = track.stay(9 * MINUTE).fix((9000, 0)).stay(9 * MINUTE).go(HOME).stay(HOUR).timeline()
    assert minutes_off(events[2].start, arrival) <= 1


def test_a_night_with_a_fix_every_quarter_of_an_hour():
    track = Track(MONDAY + 20 * HOUR).stay(HOUR)
    track.interval = 15 * MINUTE
    track.stay(10 * HOUR)
    track.interval = MINUTE
    events = track.stay(5 * MINUTE).go(WORK).stay(HOUR).timeline()
    assert kinds(events) == "stay trip stay"
    assert minutes_off(events[0].end, MONDAY + 31 * HOUR + 5 * MINUTE) <= 1


def test_a_slow_loop_is_a_trip():
    track = Track(interval=15).stay(HOUR)
    for angle in np.linspace(0, math.tau, 24)[1:]:
        track.go((250 * math.sin(angle), 250 - 250 * math.cos(angle)), speed=0.8)
    events = track.stay(HOUR).timeline()
    assert kinds(events) == "stay trip stay"
    assert events[0].place == events[2].place


@pytest.mark.parametrize("resume_m", [300, 900, 1800])
def test_a_stay_lasts_until_the_plausible_departure_if_fixes_resume_nearby(resume_m):
    track = Track().stay(HOUR).go(WORK).stay(3 * MINUTE).silent(6 * HOUR, (4000 - resume_m, 3000))
    departure = track.time - resume_m / 8
    events = track.go((0, 3000)).stay(HOUR).timeline()
    assert kinds(events) == "stay trip stay trip stay"
    assert minutes_off(events[2].end, departure) <= 1


def test_a_logger_switched_off_at_the_door_of_a_known_place_keeps_the_night():
    track = Track(interval=5).stay(4 * HOUR).go(WORK).stay(HOUR).go(HOME).fix().silent(10 * HOUR, (800, 600))
    events = track.go(WORK).stay(HOUR).timeline()
    assert kinds(events) == "stay trip stay trip stay trip stay"
    assert events[4].place == events[0].place


@pytest.mark.parametrize(
    ("story", "expected"),
    [
        pytest.param(lambda t: t.silent(14 * DAY), "stay gap stay", id="a fortnight"),
        pytest.param(lambda t: t.silent(5 * HOUR, (90_000, 0)), "stay gap stay", id="resumes far off"),
        pytest.param(lambda t: t.go(WORK).silent(3 * HOUR, (5200, 3000)), "stay trip gap stay", id="on the road"),
        pytest.param(lambda t: t.stay(DAY, (80_000, 0), 3000), "stay gap stay", id="masts far away"),
        pytest.param(lambda t: t.silent(0, (9e5, 0)), "stay gap stay", id="faster than any plane"),
    ],
)
def test_a_gap_is_neither_a_stay_nor_a_trip(story, expected):
    assert kinds(story(Track().stay(HOUR)).stay(HOUR).timeline()) == expected


def test_a_gap_is_open_until_something_is_known_again():
    events = Track().stay(HOUR).silent(5 * HOUR, (90_000, 0)).stay(3 * MINUTE).timeline()
    assert [(event.kind, event.open) for event in events] == [("stay", False), ("gap", True)]


def test_a_ride_underground_stays_a_trip():
    track = Track().stay(HOUR).go(SHOP, 1.4).silent(25 * MINUTE, (9000, 0)).go((9500, 0), 1.4).stay(HOUR)
    assert kinds(track.timeline()) == "stay trip stay"


@pytest.mark.parametrize("origin", [(-16.8, 180.0), (78.2, 15.6), (0.001, 0.001)])
def test_anywhere_on_the_globe(origin):
    track = Track(origin=origin).workday()
    events = track.timeline()
    assert kinds(events) == "stay trip stay trip stay"
    assert events[0].place == events[4].place
    assert distance_m(events[0].lat, events[0].lon, *origin) < 5


def test_one_precise_fix_far_off_in_a_silence_shows_that_the_person_left():
    track = Track().stay(HOUR).silent(40 * MINUTE).fix((12_000, 0)).silent(9 * HOUR).stay(HOUR)
    assert kinds(track.timeline()) == "stay gap stay"
