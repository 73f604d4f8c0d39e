import json
import resource
import signal
import sqlite3
import stat
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tracks import DAY, HOUR, MONDAY, SHOP, Track
from wherenext import Engine, Settings, StateError, WherenextError, load_bundle
from wherenext.bundle.event_types import EventTypes
from wherenext.observations import History
from wherenext_trainer.simulator import phone_fixes, simulate_person

FIXES = phone_fixes(simulate_person(5, 6), 5, interval_s=120)


@pytest.fixture
def state(tmp_path):
    return tmp_path / "a state?#.db"


def stored(state):
    return Engine(state, read_only=True)


def exported(engine):
    """Which zones were looked up last depends on when questions were asked."""
    return engine.export() | {"zones_looked_up": None}


def answers(engine):
    return engine.timeline(), engine.places(), engine.days(), engine.forecast(engine.last_seen), exported(engine)


@settings(max_examples=12)
@given(st.lists(st.tuples(st.integers(1, len(FIXES) - 1), st.booleans()), min_size=1, max_size=6))
def test_reopening_at_any_points_changes_nothing(tmp_path_factory, stops):
    state, whole, first = tmp_path_factory.mktemp("state") / "s", Engine(), 0
    whole.add_history(History(FIXES))
    for stop, asks in [*sorted(stops), (len(FIXES), False)]:
        with Engine(state) as engine:
            engine.add_history(History(FIXES[first:stop]))
            if asks:
                engine.forecast()
        first = stop
    assert answers(stored(state)) == answers(whole)


@settings(max_examples=25)
@given(st.lists(st.tuples(st.integers(0, 7), st.integers(0, 9)), max_size=14))
def test_whatever_is_done_the_file_holds_what_the_engine_does(tmp_path_factory, steps):
    state, part = tmp_path_factory.mktemp("state") / "s", len(FIXES) // 10
    with Engine(state) as engine:
        for step, number in steps:
            time, places = FIXES.time[number * part], [place.id for place in engine.places()]
            place = places[number % len(places)] if places else None
            if step < 2 or not place:
                engine.add_history(History(FIXES[number * part : (number + 1) * part]))
            elif step == 2:
                engine.add_visit(
                    time, time + HOUR if number % 2 else None, place=f"p\ud800{number}", category=f"A > {number}"
                )
            elif step == 3:
                engine.label_place(place, type="home" if number % 2 else "", name=f"n{number}")
            elif step == 4:
                engine.merge_places(places[0], place)
            elif step == 5:
                engine.forget(place)
            elif step == 6:
                engine.forget(start=time, end=time + 9 * HOUR)
            else:
                engine.set_retention(1 + number % 3)
            events = engine.timeline()
            assert [event.start for event in events] == sorted(event.start for event in events)
            assert len({event.id for event in events}) == len(events)
            assert exported(stored(state)) == exported(engine)
            engine.forecast()


def test_the_state_is_one_file_for_its_owner_alone(state):
    with Track().workday().engine(state=state):
        assert {stat.S_IMODE(path.stat().st_mode) for path in state.parent.iterdir()} == {0o600}
    assert list(state.parent.iterdir()) == [state]
    with closing(sqlite3.connect(state)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (1,)
        assert connection.execute("SELECT count(*) FROM points").fetchone()[0] < 10


def test_without_closing_at_most_a_minute_is_lost(state):
    engine = Engine(state)
    for number, row in enumerate(Track(interval=1).stay(1100).go(SHOP).stay(200).rows):
        engine.add_fix(*row)
        if number % 37 == 36:
            assert row[0] - stored(state).last_seen.timestamp() < 60


def test_a_state_remembers_its_zone_and_settings(state):
    Engine(state, tz="Asia/Tokyo", settings=Settings(min_stay_s=120)).close()
    with Track().stay(300).engine(state=state) as engine:
        assert [event.start.utcoffset().seconds for event in engine.timeline()] == [9 * HOUR]
        engine.set_timezone(None)
    assert stored(state).zone is None


def test_a_new_bundle_keeps_all_history(state):
    starter = load_bundle()
    own = {{"car": "tractor", "home": "farm"}.get(name, name): name for name in starter.event_types.names}
    with Engine(state, replace(starter, event_types=EventTypes(own))) as engine:
        engine.add_visit(MONDAY, place="a", type="farm")
        engine.add_trip(MONDAY + HOUR, mode="tractor")
    with Engine(state) as engine:
        assert [event.type for event in engine.timeline()] == ["home", "car"]
        assert engine.forecast(MONDAY + HOUR).futures


def test_a_state_of_format_1_opens_whole(state):
    """The two files hold invented data. They stand for what devices have stored, so never write them anew."""
    state.write_bytes(Path(__file__).with_name("format-1.db").read_bytes())
    expected = json.loads(Path(__file__).with_name("format-1.json").read_text())
    with Engine(state) as engine:
        assert {name: engine.export()[name] for name in expected} == expected


def test_a_second_writer_is_refused_but_a_reader_is_not(state, tmp_path):
    (link := tmp_path / "link").symlink_to(state)
    with Track().workday().engine(state=state) as engine:
        for path in (state, link):
            with pytest.raises(StateError, match="in use by another writer"):
                Engine(path)
        assert stored(state).timeline() == engine.timeline()
        with pytest.raises(WherenextError, match="read-only"):
            stored(state).add_fix(MONDAY + DAY, 1, 1)
    Engine(state).close()


def test_a_writer_that_got_past_the_lock_cannot_undo_the_other(state):
    first = Engine(state)
    state.with_name(f"{state.name}-lock").unlink()
    with Engine(state) as second:
        second.add_visit(MONDAY, place="second")
    with pytest.raises(StateError, match="changed by another writer"):
        first.add_visit(MONDAY, place="first")
    assert stored(state).places()[0].id == "second"


@contextmanager
def files_up_to(size):
    limits, handler = resource.getrlimit(resource.RLIMIT_FSIZE), signal.signal(signal.SIGXFSZ, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_a_full_disk_loses_nothing(state):
    events = simulate_person(1, 30).events
    with Engine(state) as engine:
        engine.add_history(History(events=events[:20]))
        with files_up_to(state.stat().st_size), pytest.raises(StateError, match="the disk is full"):
            engine.add_history(History(events=events[20:]))
        assert len(stored(state).timeline()) == 20
    assert len(stored(state).timeline()) == len(events)


def test_damage_is_refused_or_harmless_and_never_overwritten(state):
    with Engine(state) as engine:
        engine.add_history(History(FIXES))
    whole, expected, random, refused = state.read_bytes(), exported(engine), np.random.default_rng(0), 0
    cut = [whole[:size] for size in (1, 50, 1024, len(whole) // 2, len(whole) - 1024)]
    for position in random.integers(len(whole), size=150):
        cut.append(whole[:position] + bytes([whole[position] ^ 1 << random.integers(8)]) + whole[position + 1 :])
    for damaged in cut:
        state.write_bytes(damaged)
        try:
            with Engine(state) as engine:
                assert exported(engine) == expected
        except StateError:
            refused += 1
            assert state.read_bytes() == damaged
    assert refused > 50


def test_other_files_are_left_alone(state, tmp_path):
    with closing(sqlite3.connect(other := tmp_path / "other.db")) as connection:
        connection.execute("CREATE TABLE notes (text)")
    (text := tmp_path / "notes.txt").write_text("time,lat,lon\n" * 100)
    Engine(state).close()
    with closing(sqlite3.connect(state)) as connection:
        connection.execute("PRAGMA user_version = 2")
    for path, cause in ((other, "not a wherenext state"), (text, "not a wherenext state"), (state, "newer format 2")):
        before = path.read_bytes(), path.stat().st_mode
        with pytest.raises(StateError, match=cause):
            Engine(path)
        assert (path.read_bytes(), path.stat().st_mode) == before
    for path, cause in ((tmp_path, "not a file"), (tmp_path / "no" / "s", "No such file")):
        with pytest.raises(StateError, match=cause):
            Engine(path)


def test_threads_can_feed_label_and_ask_at_once(state):
    track = Track(interval=300).workday().workday()
    with Engine(state) as engine, ThreadPoolExecutor() as pool:
        engine.add_fixes(*zip(*track.rows[:20], strict=True))
        feeding = pool.submit(lambda: [engine.add_fix(*row) for row in track.rows[20:]])

        def meanwhile(call):
            while not feeding.done():
                call()

        others = [engine.forecast, engine.days, lambda: engine.label_place("place-1", name="Flat")]
        list(pool.map(meanwhile, others))
        feeding.result()
    assert stored(state).timeline() == track.timeline()
