"""People's days as tokens, in the fortnights that were observed well enough."""

import functools
import hashlib
import heapq
from collections.abc import Callable, Iterable
from typing import NamedTuple

import numpy as np

from wherenext.predict.day_tokens import NO_RECORD, SILENCE_S, facts_of, tokens_of
from wherenext.timeline.days import observed_shares
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S
from wherenext_trainer.dataset.people import MIN_PEOPLE, Person
from wherenext_trainer.lifestyles.settings import LifestyleSettings

MIN_UNIQUE_DAYS = 200
_DAYS_FOR_A_LIFESTYLE = 12
_FIRST_SUNDAY = 3  # Of 1970. Weeks run from Sunday to Saturday, as in the paper.
_RUN_WEEKS = 4  # Fortnights are sampled in runs, so that a week is seen with both of its neighbours.


class Cohort(NamedTuple):
    """Days, each once however many fortnights it is in.

    Attributes:
        unique: The 24 tokens of each different day.
        days: For each day, its row in `unique`.
        people: For each day, the identity of who lived it.
        dates: For each day, its number counted from 1970.
        fortnights: Rows of 14 indices of days. One begins every Sunday.
    """

    unique: Table
    days: Table
    people: Table
    dates: Table
    fortnights: Table

    def lack(self, settings: LifestyleSettings) -> str | None:
        """What is needed to find lifestyles, if this is too little."""
        people = len(np.unique(self.people))
        needed = max(MIN_UNIQUE_DAYS, _DAYS_FOR_A_LIFESTYLE * (settings.count or settings.fewest))
        if people >= MIN_PEOPLE and len(self.unique) >= needed:
            return None
        return (
            f"too little to find lifestyles: it takes {MIN_PEOPLE} people and {needed} different days, and there are "
            f"{people} and {len(self.unique)}. A day counts if it is in two weeks running, Sunday to Saturday, that "
            f"each miss at most {settings.max_missing_h} hours (max_missing_h)"
        )


def gather(people: Iterable[Person], max_missing_h: int, limit: int | None = None, seed: int = 0) -> Cohort:
    """All usable fortnights, or a seeded sample of `limit` of them that does not depend on the order of the people."""
    kept: list[tuple[bytes, int, int, bytes]] = []
    for person in people:
        week = functools.cache(functools.partial(_week, person, max_missing_h))
        for number in _weeks_of(person, max_missing_h):
            lot = hashlib.blake2b(repr((seed, person.identity, number // _RUN_WEEKS)).encode()).digest()[:8]
            full = len(kept) == limit
            if not (full and lot < kept[0][0]) and (tokens := _fortnight(week, number)):
                (heapq.heappushpop if full else heapq.heappush)(kept, (lot, person.identity, number, tokens))
    return _cohort(sorted(entry[1:] for entry in kept))


def _weeks_of(person: Person, max_missing_h: int) -> list[int]:
    """The weeks that may be observed well enough in any zone, so that sparse data is not encoded in vain."""
    starts, ends = person.observed["start"] - SILENCE_S / 2, person.observed["end"] + SILENCE_S / 2
    first, last = (int((time // DAY_S - _FIRST_SUNDAY) // 7) for time in (starts[0] - DAY_S, ends[-1] + DAY_S))
    hours = 24 * observed_shares(starts, ends, _FIRST_SUNDAY + 7 * first - 1, 7 * (last - first) + 9)
    with_margins = np.convolve(hours, np.ones(9), "valid")[::7]
    weeks: list[int] = (first + np.flatnonzero(with_margins >= 7 * 24 - max_missing_h - 1)).tolist()
    return weeks


def _fortnight(week: Callable[[int], bytes], first: int) -> bytes:
    return week(first) + week(first + 1) if week(first) and week(first + 1) else b""


def _week(person: Person, max_missing_h: int, number: int) -> bytes:
    """A week's 168 tokens, or none if too many hours are missing."""
    tokens, last_seen = b"", float(person.observed["end"][-1])
    for day in range(_FIRST_SUNDAY + 7 * number, _FIRST_SUNDAY + 7 * number + 7):
        tokens += bytes(tokens_of(facts_of(person.events, person.observed, day, last_seen), person.words))
        if tokens.count(NO_RECORD) > max_missing_h:
            return b""
    return tokens


def _cohort(fortnights: list[tuple[int, int, bytes]]) -> Cohort:
    owners = np.array([entry[:2] for entry in fortnights], np.int64).reshape(-1, 2)
    dates = _FIRST_SUNDAY + 7 * owners[:, 1:] + np.arange(14)
    lived = np.column_stack([owners[:, 0].repeat(14), dates.ravel()])
    lived, first, indices = np.unique(lived, axis=0, return_index=True, return_inverse=True)
    tokens = np.frombuffer(b"".join(entry[2] for entry in fortnights), np.uint8).reshape(-1, 24)
    unique, days = np.unique(tokens[first], axis=0, return_inverse=True)
    return Cohort(unique, days.ravel(), lived[:, 0], lived[:, 1], indices.reshape(-1, 14))
