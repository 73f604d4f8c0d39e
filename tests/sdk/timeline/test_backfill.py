import itertools

import pytest

from tracks import DAY, HOME, HOUR, MINUTE, MONDAY, SHOP, WORK, Track, engine_with, kinds, minutes_off
from wherenext.observations import GivenEvent, History


def assert_alike(events, expected):
    assert [(event.kind, event.type) for event in events] == [(event.kind, event.type) for event in expected]
    for event, other in zip(events, expected, strict=True):
        assert minutes_off(event.start, other.start.timestamp()) <= 4.5  # A file may begin with minutes of waiting.
        assert (event.distance_m or 0) == pytest.approx(other.distance_m or 0, rel=0.1)
    assert len({event.place for event in events}) == len({event.place for event in expected})


@pytest.mark.parametrize("order", list(itertools.permutations(range(3))))
@pytest.mark.parametrize("cut_at", [0, 8 * HOUR + 5 * MINUTE, 8 * HOUR - 4 * MINUTE], ids=["night", "road", "door"])
def test_three_files_in_any_order_give_one_timeline(order, cut_at):
    fixes = Track().workday().workday().workday().fixes
    day = ((fixes.time - MONDAY - cut_at) // DAY).clip(0, 2)
    assert_alike(engine_with(*(fixes[day == index] for index in order)).timeline(), engine_with(fixes).timeline())


def test_late_data_keeps_the_ids_of_events_and_places_and_live_tracking_goes_on():
    fixes = Track().workday().workday().workday().fixes
    day = (fixes.time - MONDAY) // DAY
    engine = engine_with(fixes[day == 1])
    before = [(event.id, event.place) for event in engine.timeline()]
    engine.add_history(History(fixes[day == 0]))
    assert [(event.id, event.place) for event in engine.timeline()[-5:]] == before
    engine.add_history(History(fixes[day == 2]))
    assert_alike(engine.timeline(), engine_with(fixes).timeline())


def test_where_data_overlaps_what_is_stored_stands():
    stored, other = Track().workday(), Track(origin=(-12.2, -77.0)).workday()
    assert engine_with(stored.fixes, other.fixes).timeline() == stored.timeline()


def test_a_late_visit_splits_a_stay_that_only_bridged_a_silence():
    engine = Track().stay(HOUR).silent(8 * HOUR).stay(HOUR).engine()
    engine.add_visit(MONDAY + 3 * HOUR, MONDAY + 4 * HOUR, place="dentist")
    events = engine.timeline()
    assert [event.place for event in events] == ["place-1", "dentist", "place-1"]
    assert events[-1].open


def visits_of_a_day(track):
    def visit(start_h, end_h, place, at):
        lat, lon = track.position(at)
        return GivenEvent(MONDAY + start_h * HOUR, MONDAY + end_h * HOUR, place=place, lat=lat, lon=lon)

    trip = GivenEvent(MONDAY + 8 * HOUR, MONDAY + 8.2 * HOUR, mode="bike")
    return [visit(1, 8, "flat", HOME), trip, visit(8.2, 16, "office", WORK), visit(17.5, 23, "flat", HOME)]


def test_an_exports_fixes_fill_only_what_its_visits_leave_out():
    track = Track().workday().go(SHOP).stay(HOUR)
    history = History(track.fixes, visits_of_a_day(track))
    events = engine_with(history).timeline()
    assert kinds(events) == "stay trip stay trip stay trip stay"
    assert [event.place for event in events[::2]] == ["flat", "office", "flat", "place-1"]
    assert events[1].type == "bike"
    assert minutes_off(events[2].end, MONDAY + 17 * HOUR) <= 1
    assert engine_with(history, history).timeline() == events


def test_older_visits_fill_in_the_past():
    visits = visits_of_a_day(Track())
    events = engine_with(History(events=visits[2:]), History(events=visits)).timeline()
    assert [(event.place, event.start.timestamp()) for event in events] == [(v.place, v.start) for v in visits]


def test_a_table_of_check_ins_added_twice_keeps_its_repeats_once():
    history = History(events=[GivenEvent(MONDAY + hours * HOUR, place="bar") for hours in (1, 1, 5, 5)])
    assert len(engine_with(history, history).timeline()) == 4


def test_a_newer_export_completes_the_night_that_the_older_one_cut():
    night = GivenEvent(MONDAY - 6 * HOUR, MONDAY + 8 * HOUR, place="flat")
    (stay,) = engine_with(History(events=[night._replace(end=MONDAY)]), History(events=[night])).timeline()
    assert (stay.start.timestamp(), stay.end.timestamp()) == night[:2]


def test_yesterdays_file_does_not_cut_the_trip_under_way():
    fixes = Track().workday().workday().fixes
    today, driving = fixes.time >= MONDAY + DAY, fixes.time >= MONDAY + DAY + 8 * HOUR + 6 * MINUTE
    engine = engine_with(fixes[today & ~driving], fixes[~today], fixes[driving])
    assert_alike(engine.timeline(), engine_with(fixes).timeline())
