import math
from datetime import date, datetime, timedelta
from itertools import groupby
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from lives import day_meanings
from tracks import DAY, HOME, HOUR, LIMA, MINUTE, MONDAY, SHOP, WORK, Track
from wherenext import Engine
from wherenext.predict.day_tokens import MEANINGS, facts_of
from wherenext.predict.lifestyle import EPOCH
from wherenext.timeline.taxonomy import TAXONOMY

FIRST = date(2025, 6, 2)


def hours(engine, day=0, now=math.inf):
    return day_meanings(engine._keeper.timeline, FIRST + timedelta(day), now)


def spells(*arguments):
    return [(meaning, len(list(run))) for meaning, run in groupby(hours(*arguments))]


def visit(engine, from_h, to_h, **facts):
    engine.add_visit(MONDAY + from_h * HOUR, MONDAY + to_h * HOUR, **facts)


def test_there_are_34_meanings():
    assert len(set(MEANINGS)) == 34


def test_fixes_alone_give_home_work_and_the_way_between():
    track = Track(interval=5 * MINUTE).workday().workday()
    track.until(MONDAY + 2 * DAY + 7.9 * HOUR).go(WORK, speed=0.6).until(MONDAY + 3 * DAY)
    engine = track.engine()
    assert spells(engine, 1) == [("home", 8), ("work", 9), ("home", 7)]
    assert hours(engine, 2)[7:12] == ("home", "travelling", "travelling", "work", "work")


@given(st.lists(st.tuples(st.integers(1, 200), st.sampled_from(["home", "work", "shop"])), min_size=1, max_size=25))
def test_each_hour_means_what_took_most_of_it(visits):
    engine, minutes = Engine(tz=LIMA), []
    for length, type_ in visits:
        visit(engine, len(minutes) / 60, (len(minutes) + length) / 60, type=type_)
        minutes += [type_] * length
    for hour, meaning in enumerate(hours(engine) + hours(engine, 1)):
        own = minutes[60 * hour : 60 * hour + 60]
        assert own.count(meaning) == max(map(own.count, own)) if own else meaning == "no record"


def test_places_without_a_meaning_are_ranked_by_their_hours_and_rare_ones_are_other():
    engine = Engine(tz=LIMA)
    for day in range(0, 72, 24):
        visit(engine, day, day + 18, place="flat", type="home")
        visit(engine, day + 18, day + 19, place="kiosk", type="other")
        visit(engine, day + 19, day + 21, place="club", type="other")
        visit(engine, day + 21, day + 24, place=f"once {day}", type="other")
    assert spells(engine, 0) == [("home", 18), ("other", 6)]
    assert spells(engine, 2) == [("home", 18), ("place 2", 1), ("place 1", 2), ("other", 3)]
    engine.label_place("club", type="leisure", category="Sport > Gym")
    assert spells(engine, 2) == [("home", 18), ("place 1", 1), ("sport", 2), ("other", 3)]


def test_a_rank_lapses_after_four_weeks_and_older_events_are_not_read():
    engine = Engine(tz=LIMA)
    for day in range(100):
        visit(engine, 24 * day, 24 * day + 20, place="flat", type="home")
        visit(engine, 24 * day + 20, 24 * day + 24, place="club" if day in (0, 20, 60) else f"{day}", type="other")
    assert (hours(engine, 20)[22], hours(engine, 60)[22]) == ("place 1", "other")
    timeline, first = engine._keeper.timeline, FIRST.toordinal() - EPOCH
    read = {len(facts_of(timeline.events, timeline.coverage.spans.view, first + day).events) for day in (40, 99)}
    assert read == {2 * 29 + 1}


@pytest.mark.parametrize(
    ("km", "type_", "meaning"),
    [(25, "work", "work"), (35, "work", "work, far"), (35, "other", "other, far"), (1200, "food", "very far")],
)
def test_far_is_measured_from_home(km, type_, meaning):
    engine = Engine(tz=LIMA)
    visit(engine, 0, 12, lat=-12, lon=-77, type="home")
    visit(engine, 12, 24, lat=-12 - km / 111.2, lon=-77, type=type_)
    assert spells(engine) == [("home", 12), (meaning, 12)]


@pytest.mark.parametrize("lat", [-12.01, -13])
def test_every_default_category_has_a_meaning_near_and_far(lat):
    found = set()
    for category in TAXONOMY:
        engine = Engine(tz=LIMA)
        visit(engine, 0, 12, lat=-12, lon=-77, type="home")
        visit(engine, 12, 13, lat=lat, lon=-77, category=category)
        found.add(hours(engine)[12])
    assert len(found - {"home"}) == (15 if lat > -13 else 8)
    assert all(meaning.endswith("far") == (lat == -13) for meaning in found - {"home"})


@pytest.mark.parametrize(("silent_h", "missing"), [(2, 0), (12, 12)])
def test_a_long_silence_is_no_record_even_inside_a_stay(silent_h, missing):
    engine = Track().stay(6 * HOUR).silent(silent_h * HOUR).until(MONDAY + DAY).engine()
    assert hours(engine) == ("home",) * 6 + ("no record",) * missing + ("home",) * (18 - missing)


def test_a_check_in_takes_only_its_own_hour():
    engine = Engine(tz=LIMA)
    for hour, type_ in ((9, "food"), (15.5, "shop"), (20, "food")):
        engine.add_visit(MONDAY + hour * HOUR, type=type_)
    assert {hour: meaning for hour, meaning in enumerate(hours(engine)) if meaning != "no record"} == {
        9: "food",
        15: "shop",
        20: "food",
    }


def test_a_visit_without_an_end_lasts_until_now_for_a_day_at_most():
    engine = Engine(tz=LIMA)
    engine.add_visit(MONDAY + 6 * HOUR, type="home")
    assert spells(engine, 0, MONDAY + 10 * HOUR) == [("no record", 6), ("home", 4), ("no record", 14)]
    assert spells(engine, 1, MONDAY + 9 * DAY) == [("home", 6), ("no record", 18)]


def test_nothing_after_now_is_used():
    track = Track(interval=5 * MINUTE).workday().until(MONDAY + DAY + 9 * HOUR).go(SHOP).stay(2 * HOUR).go(HOME)
    engine = track.until(MONDAY + 2 * DAY).engine()
    assert spells(engine, 1, MONDAY + DAY + 8 * HOUR) == [("home", 8), ("no record", 16)]
    assert set(hours(engine, 1, MONDAY + DAY)) == set(hours(engine, -5)) == set(hours(engine, 500)) == {"no record"}


@pytest.mark.parametrize("day", [date(2025, 3, 30), date(2025, 10, 26)], ids=["23 hours", "25 hours"])
def test_hours_are_those_of_the_wall_clock_when_it_changes(day):
    zone = ZoneInfo("Europe/Lisbon")
    engine, midnight = Engine(tz=zone), datetime(day.year, day.month, day.day, tzinfo=zone)
    for from_h, to_h, type_ in ((-6, 9, "home"), (9, 23, "work"), (23, 30, "home")):
        engine.add_visit(midnight + timedelta(hours=from_h), midnight + timedelta(hours=to_h), type=type_)
    assert day_meanings(engine._keeper.timeline, day, math.inf) == ("home",) * 9 + ("work",) * 14 + ("home",)
    assert day_meanings(engine._keeper.timeline, day - timedelta(1), math.inf) == ("no record",) * 18 + ("home",) * 6
