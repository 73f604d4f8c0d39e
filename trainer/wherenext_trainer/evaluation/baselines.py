"""What counting alone achieves. Like an engine, a baseline goes on learning from the person as they are replayed."""

import heapq
import math
from collections import Counter, defaultdict

import numpy as np

from wherenext.results import Guess
from wherenext.timeline.settings import HOUR_S
from wherenext_trainer.evaluation.steps import Step
from wherenext_trainer.evaluation.tasks import FREQUENCY, MARKOV

_BINS_A_DOUBLING = 16
_ENOUGH_LENGTHS = 10
_WITH_NOTHING_COUNTED_S = [0.1 * HOUR_S, HOUR_S, 10 * HOUR_S]


class Succession:
    """How often each value came, in all and straight after each other value."""

    def __init__(self) -> None:
        self.totals = Counter[str]()
        self.after: dict[str | None, Counter[str]] = defaultdict(Counter)
        self._latest: str | None = None

    def add(self, value: str | None) -> None:
        """Count the next value. `None` is a break, across which nothing follows."""
        if value is not None:
            self.totals[value] += 1
            self.after[self._latest][value] += 1
        self._latest = value

    def absorb(self, other: "Succession") -> None:
        self.totals.update(other.totals)
        for value, counts in other.after.items():
            self.after[value].update(counts)

    def guesses(self, k: int, crowd: "Succession | None" = None) -> dict[str, list[Guess]]:
        """Each baseline's best `k`. The crowd's counts only decide what the person's own leave open."""
        crowd = crowd or Succession()
        overall, here = [self.totals, crowd.totals], [self.after[self._latest], crowd.after[self._latest]]
        return {MARKOV: _ranked(k, here + overall), FREQUENCY: _ranked(k, overall)}


def _ranked(k: int, layers: list[Counter[str]]) -> list[Guess]:
    """Ranked by the first counts, with ties left to the next. A chance leans on the next as one observation would."""
    layers = [layer for layer in layers if layer]
    values = dict.fromkeys(value for layer in reversed(layers) for value in layer)
    best = heapq.nlargest(k, values, key=lambda value: [layer.get(value, 0) for layer in layers])
    chances = [0.0] * len(best)
    for layer in reversed(layers):
        total = layer.total() + 1
        chances = [(layer[value] + chance) / total for value, chance in zip(best, chances, strict=True)]
    return list(map(Guess, best, chances))


class Lengths:
    """Histograms of how long events last: by type and three hours of the day, by type, and in all."""

    def __init__(self) -> None:
        self.bins: dict[tuple[object, ...], Counter[int]] = defaultdict(Counter)

    def add(self, step: Step) -> None:
        if length_s := step.length_s:
            for key in _keys(step):
                self.bins[key][round(_BINS_A_DOUBLING * math.log2(length_s))] += 1

    def absorb(self, other: "Lengths") -> None:
        for key, counts in other.bins.items():
            self.bins[key].update(counts)

    def quantiles_s(self, step: Step, crowd: "Lengths") -> list[float]:
        """The 10, 50 and 90% points of the closest histogram that holds enough, the person's own before the crowd's."""
        closest_first = [lengths.bins[key] for key in _keys(step) for lengths in (self, crowd)]
        enough = (counts for counts in closest_first if counts.total() >= _ENOUGH_LENGTHS)
        if not (counts := next(enough, None) or next(filter(None, closest_first), None)):
            return _WITH_NOTHING_COUNTED_S
        bins, numbers = np.array(sorted(counts.items())).T
        found = np.searchsorted(np.cumsum(numbers), np.array([0.1, 0.5, 0.9]) * numbers.sum())
        return [2 ** (number / _BINS_A_DOUBLING) for number in bins[found].tolist()]


def _keys(step: Step) -> list[tuple[object, ...]]:
    return [(step.type, step.start.hour // 3), (step.type,), ()]


class EventCounts:
    """The types and lengths of one person's events, or those of a crowd added up."""

    def __init__(self) -> None:
        self.types, self.lengths, self.modes = Succession(), Lengths(), Succession()

    def absorb(self, other: "EventCounts") -> None:
        self.types.absorb(other.types)
        self.lengths.absorb(other.lengths)
        self.modes.absorb(other.modes)
