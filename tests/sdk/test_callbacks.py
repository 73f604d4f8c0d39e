import pytest

from tracks import DAY, HOUR, MONDAY, WORK, Track
from wherenext import Engine
from wherenext.observations import History
from wherenext_trainer.simulator import phone_fixes, simulate_person


def listening(engine):
    heard = {"arrival": [], "departure": [], "event": []}
    for topic, events in heard.items():
        getattr(engine, f"on_{topic}")(events.append)
    return heard


@pytest.mark.parametrize(("interval_s", "asks"), [(10, False), (300, False), (60, True)])
def test_each_event_is_announced_once_and_as_it_ends_up(interval_s, asks):
    fixes, heard = phone_fixes(simulate_person(2, 3), 2, interval_s=interval_s), listening(engine := Engine())
    for row in zip(fixes.time, fixes.lat, fixes.lon, fixes.accuracy_m, strict=True):
        engine.add_fix(*row)
        if asks:
            engine.timeline()
    events = engine.timeline()
    stays = [event for event in events if event.kind == "stay"]
    assert [event.id for event in heard["arrival"]] == [stay.id for stay in stays]
    assert [(event.id, event.end) for event in heard["departure"]] == [(stay.id, stay.end) for stay in stays[:-1]]
    assert [(event.id, event.start, event.end) for event in heard["event"]] == [
        (event.id, event.start, event.end) for event in events[:-1]
    ]


def test_a_departure_is_heard_within_minutes_and_is_on_the_disk_by_then(tmp_path):
    engine, seen = Engine(tmp_path / "state"), []

    @engine.on_departure
    def left(stay):
        on_disk = Engine(tmp_path / "state", read_only=True).timeline()[0]
        seen.append((on_disk.end == stay.end, (engine.last_seen - stay.end).seconds < 240))

    for row in Track().stay(HOUR).go(WORK).rows:
        engine.add_fix(*row)
    assert seen == [(True, True)]


def test_imports_and_restarts_are_no_news(tmp_path):
    with Engine(tmp_path / "state") as engine:
        heard = listening(engine)
        engine.add_history(History(Track().workday().fixes))
    assert not any(heard.values())
    with Engine(tmp_path / "state") as engine:
        heard = listening(engine)
        engine.add_trip(MONDAY + DAY)
        engine.add_visit(MONDAY + DAY + HOUR, place="bar")
    assert [[event.place for event in events] for events in heard.values()] == [["bar"], ["place-1"], ["place-1", None]]


def test_a_failing_callback_loses_neither_data_nor_other_calls():
    engine = Engine()
    engine.on_arrival(lambda _: 1 / 0)
    heard = listening(engine)
    with pytest.raises(ZeroDivisionError):
        engine.add_visit(MONDAY, MONDAY + HOUR, place="bar")
    assert len(engine.timeline()) == len(heard["arrival"]) == 1


def test_the_hint_is_long_at_night_and_short_near_leaving_and_on_the_way():
    track = Track(interval=300)
    for _ in range(10):
        track.workday()
    midnight, hints = track.time, []
    for hour in (2, 7.95):
        hints.append(track.until(midnight + hour * HOUR).engine().next_fix_s(track.time))
    hints.append(track.go(WORK).engine().next_fix_s(track.time))
    assert hints[0] > 2 * hints[1] > 2 * hints[2] > 0


def test_a_given_visit_that_fixes_go_on_with_departs_once():
    heard, track = listening(engine := Engine()), Track(MONDAY + HOUR + 60)
    engine.add_visit(MONDAY, MONDAY + HOUR, lat=track.origin[0], lon=track.origin[1])
    for row in track.stay(HOUR).go(WORK).rows:
        engine.add_fix(*row)
    assert [event.id for event in heard["departure"]] == [1]


def test_an_import_or_a_forgetting_swallows_no_live_news():
    heard, track = listening(engine := Engine()), Track(interval=5).stay(920)
    for row in track.rows:
        engine.add_fix(*row)
    engine.add_history(History(Track(MONDAY - 5 * DAY).workday().fixes))
    engine.forget(start=MONDAY + 60, end=MONDAY + 120)
    engine.add_fixes(*zip(*track.stay(HOUR).go(WORK).rows, strict=True))
    assert (len(heard["arrival"]), len(heard["departure"])) == (1, 1)


def test_what_a_callback_forgets_is_not_told_to_the_next():
    engine = Engine()
    engine.on_arrival(lambda stay: engine.forget(stay.place))
    heard = listening(engine)
    engine.add_visit(MONDAY, MONDAY + HOUR, place="clinic")
    assert not any(heard.values())
