import math
import os
import subprocess
import sys
from collections import Counter
from datetime import date, datetime
from itertools import pairwise
from statistics import fmean, median

import pytest

from wherenext.observations import MODES, STAY_TYPES, GivenEvent
from wherenext_trainer.simulator import ROUTINES, Person, simulate_person


@pytest.fixture(scope="module")
def people() -> list[Person]:
    return [simulate_person(seed) for seed in range(60)]


def local(person: Person, time: float) -> datetime:
    return datetime.fromtimestamp(time, person.zone)


def distance_m(a: GivenEvent, b: GivenEvent) -> float:
    return 111_195 * math.hypot(a.lat - b.lat, (a.lon - b.lon) * math.cos(math.radians(a.lat)))


def working_days(person: Person) -> set[date]:
    """Work in the small hours counts for the day before."""
    return {local(person, stay.start - 3 * 3600).date() for stay in person.events if stay.type == "work"}


def test_a_seed_gives_the_same_person_and_records_in_another_process() -> None:
    script = (
        "import hashlib; from wherenext_trainer.simulator import *; person = simulate_person(3, 20);"
        "print(hashlib.sha256(repr([person, *(record(person, each, 1) for each in RECORDINGS)]).encode()"
        " + phone_fixes(person, 1).lat.tobytes()).hexdigest())"
    )
    first, second = (
        subprocess.check_output([sys.executable, "-c", script], env=os.environ | {"PYTHONHASHSEED": seed})
        for seed in "12"
    )
    assert first == second


def test_stays_and_trips_alternate_with_no_time_between(people: list[Person]) -> None:
    for person in people:
        assert all(stay.mode is None and stay.type in STAY_TYPES for stay in person.events[::2])
        assert all(trip.mode in MODES and trip.distance_m > 0 for trip in person.events[1::2])
        assert all(a.start < a.end == b.start for a, b in pairwise(person.events))
        assert person.events[-1].mode is None


def test_a_trip_ends_where_the_next_stay_is(people: list[Person]) -> None:
    for person in people:
        assert all((a.lat, a.lon) == (b.lat, b.lon) for a, b in pairwise(person.events) if a.mode)


def test_no_trip_is_faster_than_its_mode_allows(people: list[Person]) -> None:
    limits_m_s = {"walk": 2.5, "bike": 8.0, "car": 35.0, "transit": 50.0}
    trips = [trip for person in people for trip in person.events[1::2]]
    assert all(trip.distance_m / (trip.end - trip.start) < limits_m_s[trip.mode] for trip in trips)


def test_events_cover_every_day_and_lie_in_the_past(people: list[Person]) -> None:
    for person in people:
        assert len(person.day_kinds) == 56
        assert local(person, person.events[0].start).date() == min(person.day_kinds) >= date(2023, 1, 1)
        assert max(person.day_kinds) < local(person, person.events[-1].end).date() <= date(2025, 12, 31)


def test_offsets_follow_the_clocks_through_a_year() -> None:
    for seed in range(4):
        person = simulate_person(seed, 365)
        for event in person.events:
            assert event.start_offset_s == local(person, event.start).utcoffset().total_seconds()
            assert event.end_offset_s == local(person, event.end).utcoffset().total_seconds()


def test_a_life_of_ten_years_begins_earlier() -> None:
    person = simulate_person(0, 3650)
    assert len(person.day_kinds) == 3650
    assert max(person.day_kinds).year == 2025


def test_a_place_is_private_and_keeps_its_position_and_meaning(people: list[Person]) -> None:
    for person in people:
        places = {(stay.place, stay.lat, stay.lon, stay.type, stay.category) for stay in person.events[::2]}
        assert len(places) == len({place for place, *_ in places})
        assert all(place.startswith(f"{person.name}-") and " > " in category for place, *_, category in places)


def test_about_a_fifth_of_visits_are_to_new_places_and_people_differ(people: list[Person]) -> None:
    shares = [len({stay.place for stay in person.events[::2]}) / len(person.events[::2]) for person in people]
    assert 0.15 < fmean(shares) < 0.3
    assert max(shares) > 2.5 * min(shares)


def test_people_work_on_workdays_and_not_on_holidays() -> None:
    worked, days = Counter(), Counter()
    for seed in range(20):
        person = simulate_person(seed, routine="office")
        days.update(person.day_kinds.values())
        worked.update(person.day_kinds.get(day) for day in working_days(person))
    assert worked["workday"] > 0.95 * days["workday"]
    assert days["holiday"] > 10
    assert worked["holiday"] == worked["weekend"] == 0


def test_nights_away_are_far_from_home(people: list[Person]) -> None:
    distances_m = []
    for person in people:
        for stay in person.events[::2]:
            day = local(person, stay.start).date()
            if person.day_kinds.get(day) == "away" and local(person, stay.end).date() > day:
                distances_m.append(distance_m(stay, person.events[0]))
    assert median(distances_m) > 50_000


def test_who_cycles_from_home_cycles_back(people: list[Person]) -> None:
    ways_back = []
    for person in people:
        way_out = None
        for origin, trip, stay in zip(person.events[::2], person.events[1::2], person.events[2::2], strict=False):
            if origin.type == "home":
                way_out = trip.mode
            elif stay.type == "home" and way_out == "bike":
                ways_back.append(trip.mode)
    assert len(ways_back) > 50
    assert ways_back.count("bike") > 0.97 * len(ways_back)


def test_routines_leave_their_marks() -> None:
    def stays(routine: str) -> list[tuple[GivenEvent, int]]:
        people = [simulate_person(seed, 21, routine=routine) for seed in range(15)]
        return [(stay, local(person, stay.start).hour) for person in people for stay in person.events[::2]]

    assert not any(stay.type == "work" for stay, _ in stays("retired"))
    assert fmean(stay.type == "school" for stay, _ in stays("student")) > 0.15
    assert fmean(stay.purpose == "escort" for stay, _ in stays("parent")) > 0.12
    assert any(
        stay.type == "work" and hour >= 21 and stay.end - stay.start > 6 * 3600 for stay, hour in stays("shifts")
    )


def test_the_population_holds_every_routine(people: list[Person]) -> None:
    assert {person.routine for person in people} == set(ROUTINES)


@pytest.mark.parametrize(("days", "routine", "message"), [(0, None, "at least 1"), (7, "pirate", "unknown routine")])
def test_bad_arguments_are_refused(days: int, routine: str | None, message: str) -> None:
    with pytest.raises(ValueError, match=message):
        simulate_person(0, days, routine=routine)
