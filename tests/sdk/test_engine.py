import json
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import FrozenInstanceError
from datetime import datetime

import numpy as np
import pytest

import wherenext
from lives import Life
from tracks import HOUR, MONDAY, Track
from wherenext import Engine, InputError, Settings, WherenextError, jit


def test_an_empty_engine_invents_nothing():
    engine = Engine()
    engine.add_fixes([], [], [])
    assert engine.timeline() == engine.places() == engine.days() == engine.moments() == []
    assert engine.next_places() == engine.next_events() == engine.futures() == []
    assert engine.ends_at() is engine.last_seen is engine.forecast().current is None


def test_the_first_event_is_enough_to_answer_by_the_clock():
    engine = Engine()
    engine.add_trip(time.time() + 30, mode="walk")
    assert len(engine.next_events()) == 5
    assert engine.ends_at().low.timestamp() > time.time()


def test_a_forecast_is_frozen_json_ready_and_the_same_as_its_parts():
    track = Track().workday().workday()
    engine, now = track.engine(), track.time + HOUR
    forecast = engine.forecast(now)
    assert (list(forecast.places), list(forecast.events)) == (engine.next_places(5, now), engine.next_events(5, now))
    assert (forecast.ends_at, list(forecast.futures)) == (engine.ends_at(now), engine.futures(now=now))
    assert forecast.observation_age_s == HOUR + 60
    as_json = json.loads(json.dumps(forecast.to_dict(), allow_nan=False))
    assert datetime.fromisoformat(as_json["ends_at"]["median"]) == forecast.ends_at.median
    assert as_json["places"][0] == {"value": "place-2", "probability": forecast.places[0].probability}
    with pytest.raises(FrozenInstanceError):
        forecast.at = None


def test_a_forecast_is_the_same_without_numba():
    track = Track(interval=300).workday().workday()
    compiled = track.engine().forecast(track.time)
    jit.use_numba(False)
    plain = track.engine().forecast(track.time)
    assert (plain.places, plain.events, plain.ends_at) == (compiled.places, compiled.events, compiled.ends_at)
    assert [future.events for future in plain.futures] == [future.events for future in compiled.futures]


def test_a_time_before_the_current_event_is_refused():
    with pytest.raises(InputError, match="before the current event began"):
        Track().workday().engine().forecast(MONDAY + 12 * HOUR)


def test_numpy_times_are_taken_as_utc():
    fixes, engine = Track().workday().fixes, Engine()
    engine.add_fixes(fixes.time.astype("datetime64[s]").astype("datetime64[ns]"), fixes.lat, fixes.lon)
    assert engine.timeline()[0].start.timestamp() == MONDAY


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda e: e.add_fix(MONDAY * 1000, 1, 2), "milliseconds"),
        (lambda e: e.add_fixes([MONDAY * 1000], [1], [2]), "milliseconds"),
        (lambda e: e.add_fix(time.time() + 86400, 1, 2), "future"),
        (lambda e: e.add_fix(np.nan, 1, 2), "not a number"),
        (lambda e: e.add_fix(datetime(2025, 1, 1), 1, 2), "no zone"),  # noqa: DTZ001
        (lambda e: e.add_fix("2025-01-01", 1, 2), "aware datetime or Unix seconds"),
        (lambda e: e.add_fix(MONDAY, None, 2), "must be numbers"),
        (lambda e: e.add_fixes([MONDAY], [1, 2], [2]), "differ in length: 1 and 2"),
        (lambda e: e.add_fixes([MONDAY], ["north"], [2]), "lats must be numbers"),
        (lambda e: e.add_fixes(MONDAY, 1, 2), "flat sequence"),
        (lambda e: e.add_visit(MONDAY, MONDAY - 5), "5 s before it starts"),
        (lambda e: e.add_visit(MONDAY, lat=116, lon=40), "swapped"),
        (lambda e: e.add_visit(MONDAY, lat=1), "both lat and lon"),
        (lambda e: e.add_visit(MONDAY, place=7), "place must be a string"),
        (lambda e: e.next_places(0), "k must be a whole number"),
        (lambda e: e.futures(width=10**6), "from 1 to 256"),
        (lambda e: e.ends_at(MONDAY * 1000), "milliseconds"),
        (lambda _: Settings(radius_m=-1), "radius_m must be a positive number"),
    ],
)
def test_bad_input_names_its_cause_and_blocks_nothing(call, cause):
    engine, fixes = Engine(), Track().workday().fixes
    with pytest.raises(InputError, match=cause):
        call(engine)
    engine.add_fixes(fixes.time, fixes.lat, fixes.lon)
    assert len(engine.timeline()) == 5


def test_a_closed_engine_can_be_read_but_takes_no_input():
    with Engine() as engine:
        for row in Track().stay(HOUR).rows:
            engine.add_fix(*row)
    assert len(engine.timeline()) == 1
    with pytest.raises(WherenextError, match="closed"):
        engine.add_fix(MONDAY + 2 * HOUR, 1, 2)


def test_engines_on_several_threads_can_share_a_bundle():
    def forecast(days):
        life = Life().office_days(days)
        return life.engine.forecast(life.now)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(forecast, range(1, 17))) == list(map(forecast, range(1, 17)))


@pytest.mark.parametrize(
    "mistake",
    [
        lambda: Engine(bundle=5),
        lambda: Engine(settings={"radius_m": 50}),
        lambda: Engine().add_file(None),
        lambda: Engine().add_file(b"day.csv"),
        lambda: Engine().add_fix(MONDAY, 10**400, 1),
        lambda: Engine().add_fixes([MONDAY, [MONDAY]], [1, 1], [2, 2]),
        lambda: wherenext.MarkovChain().add(None, MONDAY),
    ],
)
def test_a_wrong_kind_of_argument_gives_our_own_error(mistake):
    with pytest.raises(wherenext.WherenextError):
        mistake()
