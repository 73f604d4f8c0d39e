"""Each lifestyle's typical day, and the name and description that follow from it."""

import itertools
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.ndimage import gaussian_filter1d

from wherenext.predict.day_tokens import MEANINGS, NO_RECORD, TOKENS
from wherenext.predict.lifestyle import Lifestyle
from wherenext.timeline.rows import Table
from wherenext_trainer.lifestyles.cohort import Cohort

SPHERES = ("home", "work", "out", "away")
_SHORT_H = 4
_PHRASES = {
    "other": "out",
    "travelling": "on the move",
    "shop": "shopping",
    "food": "eating out",
    "friends": "with friends",
    "very far": "very far away",
    "work, far": "distant work",
    "school, far": "distant school",
    "other, far": "away",
    "station or hotel, far": "away at a hotel",
    "friends, far": "away with friends",
    "frequent place, far": "away at a usual place",
}


class _Spell(NamedTuple):
    meaning: str
    from_h: int
    to_h: int

    @property
    def hours(self) -> int:
        return self.to_h - self.from_h


def sphere_of(meaning: str) -> str | None:
    """The broad kind of a meaning, which does not depend on how much is known of a person's places."""
    if meaning in ("work", "school", "work, far", "school, far"):
        return "work"
    return {"home": "home", "no record": None}.get(meaning, "away" if meaning.endswith("far") else "out")


_SPHERE = np.array([(*SPHERES, None).index(sphere_of(meaning)) for meaning in MEANINGS])
_GENERAL = [TOKENS[meaning] for meaning in ("home", "work", "other", "other, far")]


def describe(cohort: Cohort, labels: Table, min_people: int = 1) -> list[Lifestyle]:
    """The lifestyles that these labels of the unique days stand for, with names that differ."""
    of_days, lifestyles = labels[cohort.days], list[Lifestyle]()
    for number in range(labels.max() + 1):
        own = of_days == number
        day = typical_day(cohort.unique[cohort.days[own]], cohort.people[own], min_people)
        taken = {lifestyle.name for lifestyle in lifestyles}
        names = _names(day)
        spare = (f"{names[-1]} ({again})" for again in itertools.count(2))
        name = next(name for name in itertools.chain(names, spare) if name not in taken)
        lifestyles.append(Lifestyle(name, _description(day), day, round(float(own.mean()), 4)))
    return lifestyles


def typical_day(days: Table, people: Table, min_people: int) -> tuple[str, ...]:
    """As many hours at home as these days have, and for the others what is commonest then.

    A plain vote for each hour would lose every outing whose time varies. An hour is never given a meaning that fewer
    than `min_people` had at that hour.
    """
    counts = np.array([np.bincount(hour, minlength=len(MEANINGS)) for hour in days.T])
    spheres = counts @ (_SPHERE[:, np.newaxis] == np.arange(len(SPHERES)))
    not_home = gaussian_filter1d(spheres[:, 1:].sum(axis=1) / np.maximum(1, spheres.sum(axis=1)), 0.7)
    hours_out = round(float(np.median(np.isin(_SPHERE[days], (1, 2, 3)).sum(axis=1))))
    outside = np.argsort(-not_home, kind="stable")[:hours_out]
    chosen = np.zeros(24, int)
    chosen[outside] = 1 + spheres[outside, 1:].argmax(axis=1)
    tokens = []
    for sphere, run in itertools.groupby(range(24), chosen.__getitem__):
        hours = list(run)
        votes = counts[hours].sum(axis=0) * (sphere == _SPHERE)
        # A spell is named exactly only if most of it agrees.
        exact = int(votes.argmax()) if 2 * votes.max() > votes.sum() else _GENERAL[sphere]
        for hour in hours:
            options = (exact, days[:, hour] == exact), (_GENERAL[sphere], _SPHERE[days[:, hour]] == sphere)
            shared = (token for token, had in options if len(np.unique(people[had])) >= min_people)
            tokens.append(next(shared, NO_RECORD))
    return tuple(MEANINGS[token] for token in tokens)


def _spells(day: Sequence[str]) -> list[_Spell]:
    spells, hour = [], 0
    for meaning, run in itertools.groupby(day):
        spells.append(_Spell(meaning, hour, hour := hour + len(list(run))))
    return spells


def _phrase(meaning: str) -> str:
    return _PHRASES.get(
        meaning, f"usual {meaning}" if meaning.startswith("place") else meaning.replace(", far", " far away")
    )


def _when(spell: _Spell) -> str:
    if spell.from_h == 0:
        return "all day" if spell.to_h == 24 else f"until {spell.to_h}"
    return f"from {spell.from_h}" if spell.to_h == 24 else f"{spell.from_h}-{spell.to_h}"


def _names(day: Sequence[str]) -> list[str]:
    """Ever longer names, from the longest spells away from home. A short spell is named only to tell two days apart."""
    outings = [spell for spell in _spells(day) if sphere_of(spell.meaning) not in ("home", None)]
    longest = sorted(outings, key=lambda spell: -spell.hours)
    if not outings:
        return ["Home all day" if day.count("home") > 12 else "Little recorded"]
    least = 2 if len(longest) > 1 and longest[1].hours >= _SHORT_H else 1
    parts = (sorted(longest[:count], key=outings.index) for count in range(least, 4))
    names = [", ".join(f"{_phrase(spell.meaning)} {_when(spell)}" for spell in part) for part in parts]
    if day.count("home") > 24 - _SHORT_H:
        return ["Mostly home", *(f"Mostly home, {name}" for name in names)]
    return [name.capitalize() for name in names]


def _description(day: Sequence[str]) -> str:
    spells = _spells(day)
    if len(spells) == 1:
        return f"{_phrase(day[0])} all day.".capitalize()
    parts = [f"{_phrase(spell.meaning)} until {spell.to_h:02}:00" for spell in spells[:-1]]
    return f"{', '.join(parts)}, then {_phrase(spells[-1].meaning)}.".capitalize()
