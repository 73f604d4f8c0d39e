from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import pytest

from lives import Life
from tracks import DAY, HOME, HOUR, MINUTE, SHOP, WORK, Track, minutes_off
from wherenext import Engine
from wherenext.predict.event_model import EventModel


@pytest.mark.parametrize("days", [6, 9, 400])
def test_futures_of_a_long_unseen_stay_agree_with_its_end_and_keep_their_lengths(days):
    life = Life().office_days(15)
    forecast = life.engine.forecast(life.now + days * DAY)
    first = forecast.futures[0]
    assert forecast.at < forecast.ends_at.median < forecast.at + timedelta(days=3)
    assert forecast.ends_at.low <= first.current.end <= forecast.ends_at.high
    assert first.current.start == forecast.current.start
    assert all(event.end - event.start > timedelta(minutes=1) for event in first.events[:-1])


@pytest.mark.parametrize("sunday", [datetime(2026, 3, 29), datetime(2025, 10, 26)], ids=["spring", "autumn"])  # noqa: DTZ001
def test_a_night_across_a_clock_change_ends_by_the_clock(sunday):
    engine, sunday = Engine(tz="Europe/Berlin"), sunday.replace(tzinfo=ZoneInfo("Europe/Berlin"))
    for days_ago in range(28, 0, -1):
        day = sunday - timedelta(days_ago)
        engine.add_trip(day + timedelta(hours=8), mode="bike")
        engine.add_visit(day + timedelta(hours=8.5), place="bakery", type="work")
        engine.add_trip(day + timedelta(hours=17), mode="bike")
        engine.add_visit(day + timedelta(hours=17.5), place="flat", type="home")
    for now in (sunday - timedelta(hours=2), sunday + timedelta(hours=5)):
        forecast = engine.forecast(now)
        for time in (forecast.ends_at.median, forecast.futures[0].current.end):
            assert minutes_off(time, (sunday + timedelta(hours=8)).timestamp()) < 20


def test_habits_say_when_the_stay_after_a_finished_trip_ends():
    life = Life().office_days(22)
    life.engine.add_trip(life.at(8), life.at(8.5), mode="car")
    assert minutes_off(life.engine.ends_at(life.at(8.5)).median, life.at(17.17)) < 15


@pytest.mark.parametrize("hours", [4, 76])
def test_a_presumed_trip_does_not_go_on_for_hours(hours):
    life = Life().office_days(14)
    life.engine.end_event(life.at(8))
    current = life.engine.futures(now=life.at(8 + hours))[0].current
    assert (current.type, current.start.hour) == ("work", 8)


def test_the_way_so_far_decides_the_next_event_too():
    track = Track()
    for day in range(12):
        track.until(track.time + 8 * HOUR).go(WORK).stay(8 * HOUR)
        if day % 3 == 0:
            track.go(SHOP).stay(HOUR)
        track.go(HOME).until(track.time + (-track.time - 19 * HOUR) % DAY)
    track.stay(8 * HOUR).go((WORK[0] * 0.8, WORK[1] * 0.8))
    forecast = track.engine().forecast(track.time)
    assert forecast.places[0].value == forecast.futures[0].events[0].place == "place-2"
    assert dict(forecast.events)["work"] >= forecast.places[0].probability


@pytest.mark.parametrize(("resumed_at", "place"), [(WORK, "place-2"), (HOME, "place-1"), ((400_000, 0), None)])
def test_fixes_after_a_gap_say_where_the_person_is(resumed_at, place):
    track = Track().workday().workday().workday().silent(4 * DAY + 9 * HOUR, resumed_at).stay(3 * MINUTE)
    forecast = track.engine().forecast(track.time)
    assert (forecast.current.kind, forecast.places[0].value) == ("gap", place)


def test_a_round_of_check_ins_reaches_each_place():
    life = Life()
    for hour in range(0, 24 * 20, 8):
        life.engine.add_visit(life.now + hour * HOUR, place=("cafe", "studio", "pool")[hour // 8 % 3])
    events = life.engine.futures(now=life.now + hour * HOUR)[0].events
    assert {"cafe", "studio", "pool"} <= {event.place for event in events}


@pytest.mark.parametrize("ended", [True, False])
def test_later_questions_reuse_the_state_and_answer_as_a_fresh_engine_does(ended, monkeypatch):
    def engine():
        life = Life().office_days(14)
        if ended:
            life.engine.end_event(life.at(8))
        return life.engine

    asked, morning = engine(), Life().office_days(14).at(8)
    for hours in (0.1, 4, 200, 30, 250):
        assert asked.forecast(morning + hours * HOUR) == engine().forecast(morning + hours * HOUR)
    monkeypatch.setattr(EventModel, "run", lambda *_: pytest.fail("The window was run again."))
    asked.forecast(morning + 250 * HOUR + 1)
