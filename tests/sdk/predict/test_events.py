from datetime import timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lives import Life
from tracks import DAY, HOUR, MINUTE, MONDAY, Track, engine_with, minutes_off
from wherenext import Engine, load_bundle
from wherenext.observations import MODES, GivenEvent, History
from wherenext.predict.event_encoder import WINDOW
from wherenext.predict.event_model import EventModel
from wherenext_trainer.simulator import simulate_person


def steps_of(events):
    timeline = engine_with(History(events=events))._keeper.timeline
    encoder = EventModel(load_bundle()).encoder
    return encoder.encode(encoder.steps(timeline.events, timeline.ledger.words.texts))


def test_an_events_own_duration_never_reaches_the_model():
    events = simulate_person(3, 4).events
    longer = [*events[:-1], events[-1]._replace(end=events[-1].end + DAY)]
    assert np.array_equal(steps_of(events), steps_of(longer))
    now = events[-1].start + MINUTE
    first, second = (engine_with(History(events=each)).forecast(now) for each in (events, longer))
    assert (first.events, first.ends_at, first.places) == (second.events, second.ends_at, second.places)


def test_the_state_is_that_of_the_last_events_whatever_was_asked_before():
    events, asked = simulate_person(4, 60).events, Engine()
    for event in events:
        asked.add_history(History(events=[event]))
        asked.next_events(now=event.end)
    now = events[-1].start
    assert asked.forecast(now) == engine_with(History(events=events)).forecast(now)
    # Surprise comes from the LSTM alone, without the person's own counts.
    assert asked.surprise() == engine_with(History(events=events[(len(events) - WINDOW - 1) // 32 * 32 :])).surprise()
    assert asked.surprise() != engine_with(History(events=events[-12:])).surprise()


@pytest.mark.parametrize("mode", MODES)
def test_who_came_to_work_one_way_goes_home_that_way(mode):
    life = Life().office_days(8, mode).go(8, "office", "work", mode)
    assert life.engine.next_events(1, life.at(16))[0].value == mode


def test_a_driver_who_cycles_to_work_for_once_cycles_home():
    life = Life().office_days(8, "car").go(8, "office", "work", "bike")
    assert life.engine.next_events(1, life.at(16))[0].value == "bike"


def test_simulated_people_who_cycle_to_work_are_predicted_to_cycle_home():
    guesses = []
    for seed in range(150):
        events = simulate_person(seed, 14).events
        for index in range(20, len(events) - 2):
            came, stay, left, after = events[index - 1 : index + 3]
            if (came.mode, stay.type, left.mode, after.type) == ("bike", "work", "bike", "home"):
                engine = engine_with(History(events=events[: index + 1]))
                guesses.append(engine.next_events(1, stay.end - HOUR)[0].value)
    assert len(guesses) >= 10
    assert guesses.count("bike") >= 0.9 * len(guesses)


def test_a_weekday_holiday_turns_weekend_like_after_the_first_unusual_stop():
    def works_today(life):
        futures = life.engine.futures(20, 4, life.now)
        today = futures[0].current.start.date() + timedelta(futures[0].current.type == "home")
        working = [f for f in futures if any(e.type == "work" and e.start.date() == today for e in f.events)]
        return sum(future.probability for future in working) / sum(future.probability for future in futures)

    life = Life().office_days(21)
    assert works_today(life) > 0.7
    assert works_today(life.go(10.5, "market", "shop")) < 0.3


def test_leaving_time_is_as_precise_as_the_habit():
    life = Life().office_days(22).go(8, "office", "work")
    for now in (life.now, life.at(15)):
        ends = life.engine.ends_at(now)
        assert minutes_off(ends.median, life.at(17.17)) < 8
    assert ends.high - ends.low < timedelta(hours=1.5)


@given(st.sampled_from([0, 1, 60, 3000, 9 * HOUR, 3 * DAY, 6.9 * DAY, 400 * DAY]), st.booleans())
def test_ends_at_is_never_in_the_past(elapsed_s, ended):
    life = Life().office_days(3).go(8, "office", "work")
    if ended:
        life.engine.end_event(life.now)
    forecast = life.engine.forecast(life.now + elapsed_s)
    assert life.now + elapsed_s < forecast.ends_at.low.timestamp()
    assert forecast.ends_at.low <= forecast.ends_at.median <= forecast.ends_at.high
    assert all(future.events[0].start > forecast.at for future in forecast.futures)


def test_a_gap_is_an_input_but_never_a_prediction():
    track = Track().workday().silent(5 * HOUR, (90_000, 0)).fix()
    engine = track.engine()
    forecast = engine.forecast(track.time)
    assert forecast.current.kind == "gap" != forecast.futures[0].current.kind
    assert sum(guess.probability for guess in engine.next_events(99, track.time)) == pytest.approx(1)
    assert {guess.value for guess in engine.next_events(99, track.time)} == set(engine.bundle.event_types.names)
    assert all(event.kind != "gap" for future in forecast.futures for event in future.events)


def test_an_unusual_event_is_a_surprise():
    usual, odd = Life().office_days(15), Life().office_days(15)
    usual.engine.add_trip(usual.at(8), mode="car")
    odd.engine.add_trip(odd.at(1.5), mode="bike")
    assert usual.engine.surprise() < 0.6 < 0.95 < odd.engine.surprise()
    assert engine_with(History(events=[GivenEvent(MONDAY)])).surprise() is None


def test_a_stay_found_in_fixes_is_followed_by_a_trip_even_if_it_is_the_first():
    track = Track().stay(HOUR)
    assert {guess.value for guess in track.engine().next_events(11, track.time)} == set(MODES)
