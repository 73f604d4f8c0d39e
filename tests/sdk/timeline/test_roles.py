import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracks import DAY, HOUR, LIMA, MONDAY
from wherenext import Engine
from wherenext.timeline.roles import _hours_between


def live(engine, first_day, days, plan):
    """`plan` gives a day's stays as (place, from hour, to hour)."""
    for day in range(first_day, first_day + days):
        for place, start_h, end_h in plan(day % 7):
            engine.add_visit(MONDAY + day * DAY + start_h * HOUR, MONDAY + day * DAY + end_h * HOUR, place=place)
    return engine


def office_week(home, work):
    return lambda weekday: [(home, 0, 8), (work, 9, 17), (home, 18, 24)] if weekday < 5 else [(home, 0, 24)]


def types(engine):
    found = {}
    for event in engine.timeline():
        found.setdefault(event.place, set()).add(event.type)
    return found


def test_one_day_is_enough():
    assert types(live(Engine(tz=LIMA), 0, 1, office_week("flat", "office"))) == {"flat": {"home"}, "office": {"work"}}


def test_a_daytime_stay_alone_is_not_home():
    assert types(live(Engine(tz=LIMA), 0, 1, lambda _: [("office", 9, 17)])) == {"office": {"work"}}


def test_a_night_shifts_workplace_is_not_home():
    def nights(weekday):
        return [("flat", 7, 21), ("ward", 22, 30)] if weekday < 5 else [("flat", 7, 30.5)]

    assert types(live(Engine(tz=LIMA), 0, 28, nights)) == {"flat": {"home"}, "ward": {"work"}}


def test_someone_without_a_job_has_no_work():
    def retired(weekday):
        return [("flat", 0, 10), (f"club{weekday % 3}", 10.5, 12.5), ("flat", 13, 24)]

    assert {kind for kinds in types(live(Engine(tz=LIMA), 0, 56, retired)).values() for kind in kinds} == {
        "home",
        "other",
    }


def test_home_and_work_follow_a_move_and_the_past_keeps_its_own():
    engine = live(Engine(tz=LIMA), 0, 140, office_week("old flat", "old job"))
    found = types(live(engine, 140, 21, office_week("new flat", "new job")))
    assert found["old flat"] == {"home"}
    assert {place.id: place.type for place in engine.places()}["new flat"] == "home"
    found = types(live(engine, 161, 60, office_week("new flat", "new job")))
    assert found == {"old flat": {"home"}, "old job": {"work"}, "new flat": {"home"}, "new job": {"work"}}


def test_ten_days_in_a_hotel_do_not_make_it_home():
    engine = live(Engine(tz=LIMA), 0, 56, office_week("flat", "office"))
    assert types(live(engine, 56, 10, lambda _: [("hotel", 0, 10), ("hotel", 18, 24)]))["hotel"] == {"other"}


def test_a_label_beats_the_hours():
    engine = Engine(tz=LIMA)
    engine.add_visit(MONDAY - 5 * HOUR, MONDAY - HOUR, place="flat", type="home")
    found = types(live(engine, 0, 2, lambda _: [("partner", 0, 8), ("flat", 12, 16)]))
    assert found["flat"] == {"home"}
    assert "home" not in found["partner"]


@given(st.integers(0, 99))
def test_looking_after_every_day_gives_what_one_look_at_the_end_gives(seed):
    random, often, once = np.random.default_rng(seed), Engine(tz=LIMA), Engine(tz=LIMA)
    for day in np.cumsum(random.choice([1, 2, 9, 40], 25)).tolist():
        plan = office_week(*(f"{kind}{random.integers(3)}" for kind in "hw"))
        live(often, day - 900, 1, plan).timeline()
        live(once, day - 900, 1, plan)
    assert often.timeline() == once.timeline()


@given(st.integers(0, 10_000), st.integers(0, 5000), st.integers(0, 11), st.integers(12, 24))
def test_hours_between_agrees_with_counting_minutes(start, length, from_h, to_h):
    minutes = sum(from_h * 60 <= minute % 1440 < to_h * 60 for minute in range(start, start + length))
    assert abs(_hours_between(start * 60, (start + length) * 60, from_h, to_h) - minutes / 60) < 1e-9


@pytest.mark.parametrize("word", ["home", "Home", "house"])
def test_any_word_for_home_beats_the_hours_spent(word):
    engine = Engine(tz=LIMA)
    for day in range(5):
        engine.add_visit(MONDAY + day * DAY, MONDAY + day * DAY + 14 * HOUR, place="ward")
        engine.add_visit(MONDAY + day * DAY + 15 * HOUR, MONDAY + day * DAY + 20 * HOUR, place="flat", type=word)
    assert {place.id: place.type for place in engine.places()} == {"ward": "work", "flat": "home"}
