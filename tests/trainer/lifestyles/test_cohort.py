from datetime import date

import numpy as np
import pytest

from lives import day_meanings
from tracks import DAY, HOUR, LIMA, MONDAY
from wherenext import Engine
from wherenext.observations import GivenEvent, History
from wherenext.predict.day_tokens import MEANINGS
from wherenext.predict.lifestyle import EPOCH
from wherenext_trainer.dataset.people import Recipe
from wherenext_trainer.lifestyles.cohort import gather
from wherenext_trainer.lifestyles.settings import LifestyleSettings

SUNDAY = MONDAY - DAY


def at_home(*spans_h):
    stays = [GivenEvent(SUNDAY + start * HOUR, SUNDAY + end * HOUR, type="home") for start, end in spans_h]
    return Recipe(zone=LIMA).person("someone", History(events=stays))


def test_a_fortnight_begins_every_sunday_and_each_day_is_kept_once():
    cohort = gather([at_home((0, 21 * 24))], 0)
    assert (len(cohort.unique), len(cohort.days)) == (1, 21)
    assert [date.fromordinal(EPOCH + day) for day in cohort.dates[cohort.fortnights[:, 0]]] == [
        date(2025, 6, 1),
        date(2025, 6, 8),
    ]


@pytest.mark.parametrize(("missing_h", "allowed_h", "fortnights"), [(24, 24, 1), (25, 24, 0), (25, 30, 1)])
def test_each_week_may_miss_only_so_many_hours(missing_h, allowed_h, fortnights):
    person = at_home((0, 30), (50, 200), (200 + missing_h, 14 * 24))
    assert len(gather([person], allowed_h).fortnights) == fortnights


def test_the_tokens_are_those_of_a_device(lives, people, cohort):
    engine = Engine(tz=lives[0].zone)
    engine.add_history(History(events=lives[0].events))
    own = np.flatnonzero(cohort.people == people[0].identity)
    assert len(own) >= 35
    for day, number in zip(cohort.unique[cohort.days[own]], cohort.dates[own], strict=True):
        meanings = day_meanings(engine._keeper.timeline, date.fromordinal(EPOCH + number), lives[0].events[-1].end)
        assert meanings == tuple(MEANINGS[token] for token in day)


def test_a_sample_depends_on_the_seed_and_not_on_the_order(people):
    sample, backwards, other = gather(people, 24, 30), gather(people[::-1], 24, 30), gather(people, 24, 30, seed=1)
    assert len(sample.fortnights) == 30
    assert all(map(np.array_equal, sample, backwards))
    assert set(sample.people) != set(other.people)


def test_too_little_says_how_much_is_needed(people, cohort):
    assert cohort.lack(LifestyleSettings()) is None
    assert "it takes 5 people and 200 different days, and there are 4 and" in gather(people[:4], 24).lack(
        LifestyleSettings()
    )
    assert "5 people and 960 different days" in cohort.lack(LifestyleSettings(count=80))
    assert "there are 0 and 0" in gather([at_home((0, 100))], 24).lack(LifestyleSettings())
