"""The random draws that the simulator is written in.

They build on `random`, whose single draws are several times as fast as NumPy's. A seed that is a
string gives the same numbers in every process.
"""

import cmath
import math
import random
from collections.abc import Mapping
from typing import TypeVar

from wherenext_trainer.simulator.units import Point

T = TypeVar("T")


class Dice(random.Random):
    def chance(self, probability: float) -> bool:
        return self.random() < probability

    def around(self, median: float, spread: float) -> float:
        """Log-normal: two draws in three lie within a factor of `exp(spread)` of the median."""
        return median * math.exp(self.gauss(0.0, spread))

    def log_uniform(self, low: float, high: float) -> float:
        return low * math.pow(high / low, self.random())

    def pick(self, weights: Mapping[T, float]) -> T:
        """One key, in proportion to its weight."""
        left = self.random() * sum(weights.values())
        for key, weight in weights.items():
            left -= weight
            if left < 0:
                return key
        raise ValueError("nothing to pick: no weight is above zero")

    def step(self, median_m: float, spread: float = 0.5) -> Point:
        """A displacement in any direction."""
        return cmath.rect(self.around(median_m, spread), self.random() * math.tau)
