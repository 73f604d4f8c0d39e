from collections import Counter
from datetime import date, datetime
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracks import DAY, HOUR, LIMA, MINUTE, MONDAY, Track
from wherenext import Engine


@given(st.lists(st.tuples(st.integers(0, 200), st.integers(1, 400), st.sampled_from("abc")), min_size=1, max_size=20))
def test_each_hour_has_the_place_with_the_most_minutes(visits):
    engine, minute, minutes = Engine(tz=LIMA), 0, {}
    for wait, length, place in visits:
        engine.add_visit(MONDAY + (minute + wait) * MINUTE, MONDAY + (minute + wait + length) * MINUTE, place=place)
        minutes |= dict.fromkeys(range(minute + wait, minute + wait + length), place)
        minute += wait + length
    days = engine.days()
    for hour, place in enumerate(place for day in days for place in day.places):
        counts = Counter(minutes[each] for each in range(hour * 60, hour * 60 + 60) if each in minutes)
        assert counts[place] == max(counts.values()) if counts else place is None
    for number, day in enumerate(days):
        assert day.observed == pytest.approx(sum(each // 1440 == number for each in minutes) / 1440)


def test_a_silence_inside_a_stay_is_not_observed():
    (day,) = Track().stay(6 * HOUR).silent(12 * HOUR).stay(6 * HOUR).engine().days()
    assert (day.date, set(day.places), round(day.observed, 2)) == (date(2025, 6, 2), {"place-1"}, 0.5)


@pytest.mark.parametrize("month_day", [(3, 29), (10, 25)])
def test_a_day_when_the_clocks_change_has_24_hours(month_day):
    start = datetime(2025, *month_day, tzinfo=ZoneInfo("Europe/Lisbon")).timestamp()
    days = Track(start, 600, (38.72, -9.14)).stay(3 * DAY).engine().days()
    assert days[1].places == ("place-1",) * 24
    assert [day.observed for day in days[:2]] == [1, 1]
