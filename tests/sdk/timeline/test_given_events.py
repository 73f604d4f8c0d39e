from datetime import datetime

import pytest

from tracks import HOME, HOUR, MINUTE, MONDAY, WORK, Track, kinds, minutes_off
from wherenext import Engine, InputError
from wherenext.observations import GivenEvent, History


def spans_h(engine):
    return [tuple((time.timestamp() - MONDAY) / HOUR for time in (e.start, e.end)) for e in engine.timeline()]


def test_visits_are_taken_as_they_are():
    engine = Engine()
    for start, end in ((0, 0.01), (0, 2), (1, 3), (9, 10)):
        engine.add_visit(MONDAY + start * HOUR, MONDAY + end * HOUR, place="same")
    assert spans_h(engine) == [(0, 0.01), (0, 2), (1, 3), (9, 10)]
    assert not engine.timeline()[-1].open


def test_an_event_without_an_end_lasts_until_the_next_or_until_it_is_ended():
    engine = Engine()
    engine.add_visit(MONDAY)
    engine.add_trip(MONDAY + HOUR, mode="walk")
    engine.add_visit(MONDAY + 2 * HOUR)
    assert [event.open for event in engine.timeline()] == [False, False, True]
    engine.end_event(MONDAY + 5 * HOUR)
    assert spans_h(engine) == [(0, 1), (1, 2), (2, 5)]
    with pytest.raises(InputError, match="no event to end"):
        engine.end_event(MONDAY + 6 * HOUR)


def test_a_visit_followed_by_a_visit_is_a_check_in_of_unknown_length():
    engine = Engine()
    engine.add_visit(MONDAY, place="cafe")
    engine.add_visit(MONDAY + HOUR, place="gym")
    assert [event.check_in for event in engine.timeline()] == [True, False]
    assert spans_h(engine) == [(0, 0), (1, 1)]


def test_fixes_carry_on_a_given_visit_and_then_end_it():
    track, engine = Track(), Engine()
    lat, lon = track.position(HOME)
    engine.add_visit(MONDAY - MINUTE, place="flat", lat=lat, lon=lon)
    engine.add_history(History(track.stay(2 * HOUR).go(WORK).stay(HOUR).go(HOME).stay(HOUR).fixes))
    events = engine.timeline()
    assert [event.place for event in events] == ["flat", None, "place-1", None, "flat"]
    assert minutes_off(events[0].end, MONDAY + 2 * HOUR) <= 1


def test_a_given_visit_cuts_short_the_tracked_trip():
    track = Track().stay(HOUR).go(WORK).stay(3 * MINUTE)
    engine = track.engine()
    engine.add_visit(track.time - 3 * MINUTE, place="office")
    events = engine.timeline()
    assert kinds(events) == "stay trip stay"
    assert events[1].end == events[2].start == events[1].legs[-1].end


def test_words_count_as_the_bundles_types_and_a_place_remembers_its_type():
    engine = Engine()
    engine.add_visit(MONDAY, MONDAY + 60, place="a")
    engine.add_trip(MONDAY + 60, MONDAY + 120, mode="Bus")
    engine.add_visit(MONDAY + 120, MONDAY + 180, place="a", type="Restaurant")
    engine.add_visit(MONDAY + 180, MONDAY + 240, type="observatory")
    assert [event.type for event in engine.timeline()] == ["food", "transit", "food", "other"]
    with pytest.raises(InputError, match=r"unknown travel mode 'yak'.*walk, bike, car, transit"):
        engine.add_trip(MONDAY + 300, mode="yak")
    assert len(engine.timeline()) == 4


@pytest.mark.parametrize("add", [Engine.add_visit, Engine.add_trip])
def test_an_event_without_an_end_does_not_last_until_fixes_a_month_later(add):
    engine = Engine()
    add(engine, MONDAY - 720 * HOUR)
    engine.add_history(History(Track().stay(HOUR).fixes))
    assert spans_h(engine) == [(-720, -720), (-720, 0), (0, 59 / 60)]
    assert engine.timeline()[1].kind == "gap"


def test_a_visit_without_a_position_does_not_swallow_a_stay_hours_later():
    engine = Engine()
    engine.add_visit(MONDAY - 9 * HOUR, place="flat")
    engine.add_history(History(Track().stay(HOUR).fixes))
    assert [event.place for event in engine.timeline()] == ["flat", "place-1"]


def test_a_visit_amid_fixes_has_no_gaps_around_it():
    engine, lunch = Engine(), GivenEvent(MONDAY + 62 * MINUTE, MONDAY + 92 * MINUTE, place="canteen")
    engine.add_history(History(Track(interval=5 * MINUTE).stay(3 * HOUR).fixes, [lunch]))
    assert kinds(engine.timeline()) == "stay stay stay"


def test_a_night_that_ends_in_londons_winter_has_no_offset():
    engine, end = Engine(), "2023-10-29T09:00:00+00:00"
    engine.add_visit(*map(datetime.fromisoformat, ("2023-10-28T20:00+01:00", end)), lat=51.5, lon=-0.1)
    assert engine.timeline()[0].end.isoformat() == end


@pytest.mark.parametrize(
    ("word", "mode"), [("IN_BUS", "transit"), ("cable car", "transit"), ("e-bike", "bike"), ("wheelchair", "walk")]
)
def test_familiar_phrases_for_modes(word, mode):
    engine = Engine()
    engine.add_trip(MONDAY, mode=word)
    assert engine.timeline()[0].type == mode
