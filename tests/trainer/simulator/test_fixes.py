import numpy as np
import pytest

from wherenext.observations import Fixes, Floats, GivenEvent
from wherenext_trainer.simulator import phone_fixes, simulate_person

PERSON = simulate_person(1, 14)


def during(fixes: Fixes, event: GivenEvent) -> Fixes:
    return fixes[(fixes.time >= event.start) & (fixes.time < event.end)]


def distances_m(fixes: Fixes, event: GivenEvent) -> Floats:
    return 111_195 * np.hypot(fixes.lat - event.lat, (fixes.lon - event.lon) * np.cos(np.radians(event.lat)))


@pytest.mark.parametrize("interval_s", [1, 60, 1200])
def test_fixes_are_in_order_and_about_an_interval_apart(interval_s: float) -> None:
    fixes = phone_fixes(simulate_person(2, 2), 0, interval_s=interval_s)
    assert np.diff(fixes.time).min() > 0
    assert np.median(np.diff(fixes.time)) == pytest.approx(interval_s, rel=0.1)
    assert np.isfinite([fixes.lat, fixes.lon]).all()
    assert fixes.accuracy_m.min() > 0


def test_fixes_of_a_stay_are_mostly_near_it_and_a_few_far_off() -> None:
    fixes = phone_fixes(PERSON, 0)
    errors_m = np.concatenate([distances_m(during(fixes, stay), stay) for stay in PERSON.events[::2]])
    assert 3 < np.median(errors_m) < 30
    assert 0 < np.mean(errors_m > 200) < 0.03


def test_phones_fall_silent_for_hours() -> None:
    assert max(np.diff(phone_fixes(PERSON, seed).time).max() for seed in range(3)) > 4 * 3600


def test_a_trip_leads_from_one_stay_to_the_next() -> None:
    fixes = phone_fixes(PERSON, 0, interval_s=5)
    misses_m = []
    for origin, trip in zip(PERSON.events[::2], PERSON.events[1::2], strict=False):
        if len(leg := during(fixes, trip)):
            misses_m.append(max(distances_m(leg, origin)[0], distances_m(leg, trip)[-1]))
    assert np.quantile(misses_m, 0.8) < 150


def test_a_loop_walk_goes_somewhere() -> None:
    person, loop = next(
        (person, trip)
        for person in (simulate_person(seed, 7) for seed in range(50))
        for origin, trip in zip(person.events[::2], person.events[1::2], strict=False)
        if (origin.lat, origin.lon) == (trip.lat, trip.lon)
    )
    reach_m = np.median(distances_m(during(phone_fixes(person, 0, interval_s=10), loop), loop))
    assert 0.1 * loop.distance_m < reach_m < 0.5 * loop.distance_m


def test_fixes_carry_the_local_offset_across_a_change_of_the_clocks() -> None:
    people = (simulate_person(seed, 30) for seed in range(200))
    person = next(each for each in people if each.events[0].start_offset_s != each.events[-1].end_offset_s)
    offsets_s = phone_fixes(person, 0, interval_s=600).utc_offset_s
    assert (offsets_s[0], offsets_s[-1]) == (person.events[0].start_offset_s, person.events[-1].end_offset_s)
    assert np.count_nonzero(np.diff(offsets_s)) == 1


def test_an_interval_of_zero_is_refused() -> None:
    with pytest.raises(ValueError, match="above zero"):
        phone_fixes(PERSON, 0, interval_s=0)
