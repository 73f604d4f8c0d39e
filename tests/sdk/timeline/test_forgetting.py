import json
import struct
import time

import pytest

from tracks import DAY, HOME, HOUR, MONDAY, SHOP, WORK, Track, kinds
from wherenext import Engine, InputError
from wherenext.observations import GivenEvent, History

CLINIC = (-6000, -7000)


@pytest.fixture
def track():
    return Track(interval=120).workday().workday(work=CLINIC).workday()


def bytes_in(folder):
    return b"".join(path.read_bytes() for path in folder.iterdir())


def positions_near(data, lat):
    """How many latitudes within 300 m the bytes hold, as SQLite's numbers or as text."""
    numbers = (struct.unpack_from(">d", data, at)[0] for at in range(len(data) - 7))
    return sum(abs(number - lat) < 0.003 for number in numbers) + data.count(f"{lat:.4f}"[:-2].encode())


@pytest.mark.parametrize("what", [{"place": "Oncology"}, {"start": MONDAY + DAY, "end": MONDAY + 2 * DAY}])
def test_what_is_forgotten_leaves_forecasts_and_the_disk_and_stays_away(what, track, tmp_path):
    lat = track.position(CLINIC)[0]
    with track.engine(state=tmp_path / "state") as engine:
        engine.label_place("place-3", name="Oncology", category="Secretive > Ward")
        engine.label_visit(7, mood="frightened")
        assert positions_near(bytes_in(tmp_path), lat)
        assert "place-3" in dict(engine.next_places(9, track.time))
        engine.forget(**what)
        data, left = bytes_in(tmp_path), engine.timeline()
        assert not positions_near(data, lat)
        for trace in ("Oncology", "Secretive", "frightened", "place-3"):
            assert trace.encode() not in data
            assert trace not in json.dumps([engine.export(), engine.forecast(track.time).to_dict()])
    assert kinds(left) == "stay trip stay trip stay gap stay trip stay trip stay"
    assert [event[:-5] for event in track.timeline(state=tmp_path / "state")] == [event[:-5] for event in left]


def test_a_stay_is_cut_where_the_time_begins_and_ends(track):
    engine = track.engine()
    engine.forget(start=MONDAY + 10 * HOUR, end=MONDAY + 12 * HOUR)
    before, gap, after = engine.timeline()[2:5]
    assert (before.place, gap.kind, after.place) == ("place-2", "gap", "place-2")
    assert (before.end.hour, after.start.hour, before.id) == (10, 12, 3)
    assert engine.days()[0].observed == pytest.approx(22 / 24)


def test_given_events_do_not_come_back_by_file_or_one_by_one():
    visits = [GivenEvent(MONDAY + hour * HOUR, place=place) for hour, place in enumerate("abab")]
    engine = Engine()
    engine.add_history(History(events=visits))
    engine.forget("b")
    engine.add_history(History(events=visits))
    engine.add_visit(visits[-1].start, place="b")
    assert [event.place for event in engine.timeline()] == ["a", "a"]
    assert engine.last_seen.timestamp() == visits[2].start


def test_after_everything_is_forgotten_life_goes_on(track, tmp_path):
    with track.engine(state=tmp_path / "state") as engine:
        engine.forget(everything=True)
        assert (engine.timeline(), engine.places(), engine.last_seen, engine.forecast().current) == ([], [], None, None)
        assert not any(positions_near(bytes_in(tmp_path), track.position(at)[0]) for at in (HOME, WORK, CLINIC))
        engine.add_fixes(*zip(*track.stay(HOUR).go(SHOP).stay(HOUR).rows, strict=True))
        assert [event.place for event in engine.timeline()] == ["place-4", None, "place-5"]


def test_retention_erases_old_days_and_disturbs_nothing_else(track, tmp_path):
    with Engine(tmp_path / "state") as engine:
        engine.set_retention(2)
    track.workday().workday().workday()
    with Engine(tmp_path / "state") as engine:
        for first in range(0, len(track.rows), 50):
            engine.add_fixes(*zip(*track.rows[first : first + 50], strict=True))
    events = engine.timeline()
    assert 2 * DAY <= track.time - events[0].start.timestamp() <= 3 * DAY
    assert events[1:] == track.timeline()[1 - len(events) :]
    assert not positions_near(bytes_in(tmp_path), track.position(CLINIC)[0])


@pytest.mark.parametrize(
    "what", [{}, {"place": "place-1", "everything": True}, {"start": MONDAY + 1, "end": MONDAY}, {"place": "x"}]
)
def test_an_unclear_request_forgets_nothing(what, track):
    engine = track.engine()
    with pytest.raises(InputError):
        engine.forget(**what)
    assert engine.timeline() == track.timeline()


def daily_visits(engine, days=10):
    for day in range(days):
        engine.add_visit(MONDAY + day * DAY, MONDAY + day * DAY + HOUR, place=f"p{day % 2}")
    return engine


def test_neither_a_forgotten_future_nor_a_stray_fix_moves_the_retention_period():
    engine = daily_visits(Engine())
    engine.set_retention(30)
    engine.forget(start=MONDAY + 9 * DAY, end=MONDAY + 200 * DAY)
    engine.add_fix(time.time(), 10, 10)
    engine.set_retention(30)
    assert kinds(engine.timeline()).count("stay") == 9


@pytest.mark.parametrize(("end", "hours"), [(MONDAY + 11 * HOUR, [(9, 10), (11, 12)]), (None, [(9, 10), (10, 12)])])
def test_a_visit_without_an_end_is_cut_too(end, hours):
    engine = Engine(tz="America/Lima")
    engine.add_visit(MONDAY + 9 * HOUR, place="clinic")
    engine.forget(start=MONDAY + 10 * HOUR, end=end)
    engine.end_event(MONDAY + 12 * HOUR)
    assert [(event.start.hour, event.end.hour) for event in engine.timeline()] == hours


def test_a_forgotten_arrival_does_not_come_back_with_its_departure():
    engine = Engine()
    engine.add_visit(MONDAY, place="clinic")
    engine.forget("clinic")
    engine.add_visit(MONDAY, MONDAY + HOUR, place="clinic")
    assert (engine.timeline(), engine.skipped) == ([], {"at a time that was forgotten": 1})


def test_forgetting_something_else_leaves_the_trip_under_way_whole(track):
    engine, known = track.until(track.time + HOUR).go((2000, 1500)).engine(), len(track.rows)
    engine.forget("place-3")
    engine.forget(start=MONDAY - 9 * DAY, end=MONDAY - 8 * DAY)
    engine.add_fixes(*zip(*track.go(WORK).stay(HOUR).rows[known:], strict=True))
    assert [event[1:] for event in engine.timeline()[-3:]] == [event[1:] for event in track.timeline()[-3:]]


def test_a_place_that_was_only_just_reached_is_forgotten_with_the_way_there(track, tmp_path):
    with track.go(CLINIC).stay(480).engine(state=tmp_path / "state") as engine:
        engine.forget("place-3")
    assert not positions_near(bytes_in(tmp_path), track.position(CLINIC)[0])


def test_removed_labels_and_merged_places_without_a_stay_leave_the_disk(tmp_path):
    with Engine(tmp_path / "state") as engine:
        engine.add_visit(MONDAY - 40 * DAY, place="old-flat", lat=-12.3456, lon=-77.1)
        engine.add_visit(MONDAY, place="flat", lat=-12.0, lon=-77.0, company="old-friend")
        engine.label_place("flat", name="old-name", category="old-high > old-low")
        engine.label_place("flat", name="Flat", category="")
        engine.label_visit(2, company="")
        assert bytes_in(tmp_path).count(b"old-") == 1
        engine.merge_places("flat", "old-flat")
        engine.set_retention(7)
        assert b"old-" not in bytes_in(tmp_path)
        assert not positions_near(bytes_in(tmp_path), -12.3456)
