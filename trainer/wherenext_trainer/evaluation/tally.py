"""Adds up answers, so that what is kept of a person does not grow with their history."""

import bisect
import math
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

import numpy as np

from wherenext.results import Guess
from wherenext.timeline.rows import Table
from wherenext_trainer.evaluation.tasks import TASKS, TOP5

FROM_DAYS = (0, 1, 2, 4, 7, 14, 28, 91, 365)  # Where each band of days of history begins.
BINS = 10
NEW, NO_ANSWER = "(new)", "(no answer)"
_SHORTEST_S = 60.0


@dataclass
class Tally:
    """The answers of one method to one task.

    Attributes:
        sums: For each band of history, the number of questions and then the sum of each measure.
        claims: For each bin of probability, the number of claims, the sum of their probabilities and how many held.
        confusion: How often each truth met each first guess.
    """

    sums: Table
    claims: Table = field(default_factory=lambda: np.zeros((BINS, 3)))
    confusion: Counter[tuple[str, str]] = field(default_factory=Counter)

    def add(self, days: float, *values: float) -> None:
        self.sums[bisect.bisect_right(FROM_DAYS, max(0.0, days)) - 1] += 1, *values

    def claim(self, probability: float, *, held: bool) -> None:
        self.claims[min(BINS - 1, int(BINS * probability))] += 1, probability, held


class Sheet:
    """One person's tallies, by task and method. `days` is how much history came before a question."""

    def __init__(self) -> None:
        self.tallies: dict[tuple[str, str], Tally] = {}

    def of(self, task: str, method: str) -> Tally:
        if (task, method) not in self.tallies:
            self.tallies[task, method] = Tally(np.zeros((len(FROM_DAYS), 1 + len(TASKS[task].measures))))
        return self.tallies[task, method]

    def choice(
        self,
        task: str,
        method: str,
        days: float,
        guesses: Sequence[Guess],
        truth: str,
        *,
        is_new: bool = False,
        label: Callable[[str], str] = str,
    ) -> None:
        """Guessing "new" is never a hit, though as a claim it holds if the truth `is_new`."""
        tally, named = self.of(task, method), [value for value, _ in guesses if value is not None]
        tally.add(days, truth in named[:1], *[truth in named[:5]] * (TOP5 in TASKS[task].measures))
        guessed = NO_ANSWER
        for value, probability in guesses[:1]:
            guessed = NEW if value is None else label(value)
            if not math.isnan(probability):
                tally.claim(probability, held=is_new if value is None else value == truth)
        tally.confusion[label(truth), guessed] += 1

    def length(self, method: str, days: float, quantiles_s: Sequence[float], truth_s: float) -> None:
        """An event's length against the 10, 50 and 90% points that were given for it."""
        tally, (low, median, high) = self.of("ends", method), quantiles_s
        tally.add(days, abs(math.log(max(median, _SHORTEST_S) / truth_s)), low <= truth_s <= high)
        for probability, limit_s in zip((0.1, 0.5, 0.9), quantiles_s, strict=True):
            tally.claim(probability, held=truth_s <= limit_s)
