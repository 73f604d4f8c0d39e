import time
from datetime import UTC, datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest

from tracks import HOUR, MONDAY, WORK, Track
from wherenext import Engine, InputError


def offsets_h(engine):
    return [tuple(time.utcoffset() / timedelta(hours=1) for time in (e.start, e.end)) for e in engine.timeline()]


@pytest.mark.parametrize(
    ("tz", "own", "expected"),
    [("Asia/Tokyo", timezone(timedelta(hours=2)), 9), (None, timezone(timedelta(hours=2)), 2), (None, UTC, -5)],
)
def test_the_given_zone_then_the_inputs_offset_then_the_position(tz, own, expected):
    fixes, engine = Track().stay(HOUR).fixes, Engine(tz=tz)
    engine.add_fixes([datetime.fromtimestamp(time, own) for time in fixes.time], fixes.lat, fixes.lon)
    assert offsets_h(engine) == [(expected, expected)]


def test_without_any_of_them_it_is_the_devices_zone(monkeypatch):
    with monkeypatch.context() as patch:
        patch.setenv("TZ", "IST-5:30")
        time.tzset()
        engine = Engine()
        engine.add_visit(MONDAY, MONDAY + HOUR)
    time.tzset()
    assert offsets_h(engine) == [(5.5, 5.5)]


def test_a_stay_across_a_clock_change_has_its_true_length():
    start = datetime(2025, 4, 6, 0, 30, tzinfo=ZoneInfo("Australia/Sydney")).timestamp()
    engine = Track(start, origin=(-33.87, 151.21)).stay(4 * HOUR).fix().engine()
    (stay,) = engine.timeline()
    assert (offsets_h(engine), stay.end - stay.start) == ([(11, 10)], timedelta(hours=4))


def test_a_traveller_has_the_time_of_where_they_are():
    track = Track().stay(HOUR).silent(12 * HOUR)
    track.origin = (40.42, -3.70)
    assert offsets_h(track.stay(HOUR).engine()) == [(-5, -5), (-5, 2), (2, 2)]


def test_set_timezone_holds_for_later_events_only():
    track = Track().stay(HOUR).go(WORK).stay(HOUR)
    engine = track.engine(tz="America/Lima")
    engine.set_timezone("Europe/Madrid")
    engine.add_visit(track.time + 20 * HOUR, track.time + 21 * HOUR)
    assert (offsets_h(engine)[0], offsets_h(engine)[-1]) == ((-5, -5), (2, 2))


@pytest.mark.parametrize("name", ["Mars/Olympus", "", "../etc", "Europe"])
def test_an_unknown_zone_is_refused(name):
    with pytest.raises(InputError, match="unknown time zone"):
        Engine(tz=name)
