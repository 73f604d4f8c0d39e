from itertools import pairwise

import pytest

from wherenext_trainer.simulator import RECORDINGS, Person, record, simulate_person


@pytest.fixture(scope="module")
def people() -> list[Person]:
    return [simulate_person(seed, 90) for seed in range(15)]


@pytest.mark.parametrize("recording", RECORDINGS)
def test_a_recording_is_in_order_and_depends_on_its_seed(people: list[Person], recording: str) -> None:
    for person in people:
        events = record(person, recording, 0)
        assert all((a.end or a.start) <= b.start for a, b in pairwise(events))
        assert all(event.end is None or event.start < event.end for event in events)
        assert events == record(person, recording, 0) != record(person, recording, 1)


@pytest.mark.parametrize("recording", RECORDINGS)
def test_a_single_day_can_be_recorded(recording: str) -> None:
    for seed in range(30):
        assert all(
            event.place or event.mode or event.mood for event in record(simulate_person(seed, 1), recording, seed)
        )


def test_a_diary_has_most_trips_in_whole_minutes(people: list[Person]) -> None:
    diaries = [record(person, "diary", 0) for person in people]
    for events in diaries:
        assert all(a.end == b.start and b.start % 60 == 0 and bool(a.mode) != bool(b.mode) for a, b in pairwise(events))
    assert 0.7 < sum(map(len, diaries)) / sum(len(person.events) for person in people) < 1


def test_a_logger_has_stays_without_meaning_and_splits_places(people: list[Person]) -> None:
    stays = [stay for person in people for stay in record(person, "logger", 0)]
    assert all(stay.end and stay.place and stay.lat and not (stay.mode or stay.type or stay.category) for stay in stays)
    ids = {stay.place for stay in stays}
    assert len(ids) > 1.1 * len({id_.partition(".")[0] for id_ in ids})
    assert any(a.place == b.place for a, b in pairwise(stays))


def test_check_ins_are_the_starts_of_a_few_visits(people: list[Person]) -> None:
    visits = [visit for person in people for visit in record(person, "check-ins", 0)]
    assert all(visit.place and visit.lat and visit.category and not (visit.end or visit.type) for visit in visits)
    assert 0.02 < len(visits) / sum(len(person.events[::2]) for person in people) < 0.3


def test_an_unknown_recording_is_refused(people: list[Person]) -> None:
    with pytest.raises(ValueError, match="unknown recording"):
        record(people[0], "tape", 0)
