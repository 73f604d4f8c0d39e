import pytest

from lives import Life
from tracks import DAY, HOME, HOUR, MINUTE, MONDAY, SHOP, WORK, Track, engine_with
from wherenext import Engine
from wherenext.observations import History
from wherenext_trainer.simulator import record, simulate_person


def best(engine, now):
    return engine.next_places(1, now)[0].value


def test_the_answer_follows_the_moment_of_asking():
    life = Life()
    for _ in range(15):
        life.go(8, "office", "work").go(12, "diner", "food").go(13, "office", "work").go(17, "flat", "home")
        life.day += 1
    life.go(8, "office", "work")
    assert best(life.engine, life.now) == best(life.engine, life.at(11)) == "diner"
    assert best(life.engine, life.at(17)) == "flat"
    life.engine.add_trip(life.at(17), mode="car")
    assert best(life.engine, life.at(17.1)) == "flat"


def test_probabilities_sum_to_one_with_more_places_than_the_ranker_lists():
    events = record(simulate_person(2, 200), "diary", 2)
    guesses = engine_with(History(events=events)).next_places(9999, events[-1].start)
    assert len(guesses) > 50
    assert len({guess.value for guess in guesses}) == len(guesses)
    assert sum(guess.probability for guess in guesses) == pytest.approx(1)


def test_an_explorer_is_expected_somewhere_new_and_a_creature_of_habit_is_not():
    explorer = Engine()
    for visit in range(40):
        explorer.add_visit(MONDAY + visit * 9 * HOUR, place=f"venue {visit}")
    life = Life().office_days(16)
    assert dict(explorer.next_places(99, MONDAY + 15 * DAY))[None] > 0.7
    assert dict(life.engine.next_places(99, life.now))[None] < 0.15


def test_the_way_travelled_narrows_the_destination():
    track = Track()
    for errand in (WORK, SHOP) * 4:
        track.stay(6 * HOUR).go(errand, 4).stay(2 * HOUR).go(HOME, 4)
    ids = {at: event.place for at, event in zip((WORK, SHOP), track.timeline()[2::4], strict=False)}
    for errand in (WORK, SHOP):
        onward = Track(track.time, 20).stay(6 * HOUR).go((0.6 * errand[0], 0.6 * errand[1]), 4)
        engine = engine_with(track.fixes, onward.fixes)
        value, probability = engine.next_places(1, onward.time)[0]
        assert (value, probability > 0.8) == (ids[errand], True)


def test_a_question_about_an_earlier_moment_of_the_trip_ignores_the_later_fixes():
    track = Track().workday().workday().stay(8 * HOUR).go(WORK)
    now, fixes = track.time - 6 * MINUTE, track.fixes
    assert track.engine().next_places(5, now) == engine_with(fixes[fixes.time <= now]).next_places(5, now)


def test_after_years_the_answer_depends_on_the_timeline_alone_and_the_counts_stay_small():
    events, asked = simulate_person(5, 1100).events, Engine()
    for first in range(0, len(events), 333):
        asked.add_history(History(events=events[first : first + 333]))
        asked.next_places(now=asked.last_seen)
    now = events[-1].end
    assert asked.next_places(20, now) == engine_with(History(events=events)).next_places(20, now)
    assert len(asked._forecaster._recent.update().place) <= 1536 < len(events) / 3


def test_visits_without_places_give_no_guess():
    engine = Engine()
    engine.add_visit(MONDAY, type="home")
    assert engine.next_places(now=MONDAY) == []


def test_on_friday_night_the_next_place_is_saturdays():
    life = Life().office_days(25)
    assert best(life.engine, life.at(-1)) == "office"
    assert best(life.office_days(1).engine, life.at(-1)) == "market"
