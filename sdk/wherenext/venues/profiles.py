"""When each category of venue is visited, and for how long. The figures are rough estimates, not fitted to data."""

import functools
import math
import re
from dataclasses import dataclass

import numpy as np

from wherenext.timeline.rows import Table
from wherenext.timeline.taxonomy import SEPARATOR

_HOURS = np.arange(24)
_WHEN_CLOSED = 0.03  # Some venue of every category keeps other hours.
_ODD_LENGTHS = 0.03  # The share of stays that say nothing about the venue, such as those of its staff.
_CLOSED_HOUR_COST = 0.7  # In log-likelihood, for each hour that a stay lasts while the venue should be closed.
_MOST_CLOSED_HOURS = 4


@dataclass(frozen=True, eq=False)
class Profile:
    opens_h: int
    closes_h: int  # Beyond 24 for after midnight.
    median_min: float
    spread: float  # Of the log of a stay's length.
    peaks_h: tuple[float, ...] = ()  # When most people arrive.
    draw: float = 1.0  # How many stays one such venue gets, relative to a shop or a cafe.

    def log_likelihoods(self, hours: Table, lengths_h: Table) -> Table:
        """Of stays that start at these hours of the day and last up to a day. A length of NaN does not count."""
        log_min = np.log(np.maximum(lengths_h * 60, 1))
        usual, odd = _log_normal(log_min, self.median_min, self.spread), _log_normal(log_min, 60, 2.0)
        closed_h = self._closed_until(hours + lengths_h) - self._closed_until(hours)
        of_length = np.log((1 - _ODD_LENGTHS) * usual + _ODD_LENGTHS * odd)
        of_length -= _CLOSED_HOUR_COST * np.minimum(closed_h, _MOST_CLOSED_HOURS)
        of_start = np.log(np.interp(hours, np.arange(-0.5, 25), self._arrivals))
        total: Table = of_start + np.where(np.isnan(lengths_h), 0, of_length)
        return total

    @functools.cached_property
    def _open(self) -> Table:
        return (_HOURS - self.opens_h) % 24 < self.closes_h - self.opens_h

    @functools.cached_property
    def _arrivals(self) -> Table:
        """The share of arrivals in each hour, from 23 on the day before to 0 on the day after."""
        from_peaks_h = (_HOURS[:, None] + 0.5 - np.array(self.peaks_h) + 12) % 24 - 12
        shape = _WHEN_CLOSED + self._open * (0.3 + np.exp(-0.5 * (from_peaks_h / 2) ** 2).sum(axis=1))
        return np.pad(shape / shape.sum(), 1, "wrap")

    @functools.cached_property
    def _closed_h(self) -> Table:
        return np.cumsum([0, *~self._open, *~self._open])

    def _closed_until(self, hours: Table) -> Table:
        closed_h: Table = np.interp(hours, np.arange(49), self._closed_h)
        return closed_h


def _log_normal(log_min: Table, median_min: float, spread: float) -> Table:
    density: Table = np.exp(-0.5 * ((log_min - math.log(median_min)) / spread) ** 2) / spread
    return density


FLAT = Profile(0, 24, 45, 1.5)

UNMAPPED = (
    (0.45, Profile(0, 24, 120, 1.1, (13, 18))),  # Calling on someone.
    (0.25, Profile(0, 24, 720, 0.5, (18, 21))),  # A night in a private home.
    (0.15, Profile(0, 24, 360, 0.6, (8,))),  # A day's work.
    (0.15, Profile(0, 24, 12, 1.1, (9, 13, 17))),  # A short stop, or a venue that the map lacks.
)
"""What people do at places that are on no map, with the share of each."""

_PROFILES = {
    "Education": Profile(7, 21, 180, 0.9, (8, 13), draw=2),
    "Education > School": Profile(7, 18, 200, 1.3, (8,), draw=2),
    "Education > Library": Profile(8, 23, 110, 0.8, (10, 14)),
    "Retail": Profile(9, 20, 20, 1.0, (12, 16), draw=0.6),
    "Retail > Supermarket": Profile(7, 22, 22, 0.8, (11, 17), draw=3),
    "Retail > Corner shop": Profile(6, 24, 10, 0.9, (12, 18)),
    "Retail > Market": Profile(6, 19, 28, 0.9, (11,), draw=2),
    "Retail > Mall": Profile(9, 22, 55, 1.0, (12, 16), draw=3),
    "Retail > Pharmacy": Profile(8, 21, 12, 0.9, (11, 17)),
    "Dining": Profile(11, 24, 60, 0.7, (12.5, 19)),
    "Dining > Fast food": Profile(8, 26, 25, 0.9, (12.5, 18.5)),
    "Dining > Canteen": Profile(7, 20, 33, 0.6, (12, 12.5), draw=2),
    "Dining > Deli": Profile(8, 20, 20, 0.9, (12.5,)),
    "Dining > Noodle bar": Profile(11, 24, 35, 0.7, (12.5, 19)),
    "Dining > Cafe": Profile(7, 20, 28, 1.0, (9, 14.5)),
    "Dining > Bakery": Profile(6, 19, 10, 0.9, (8, 12)),
    "Nightlife": Profile(16, 27, 100, 0.7, (19, 22)),
    "Nightlife > Pub": Profile(11, 25, 95, 0.7, (18, 20.5)),
    "Nightlife > Club": Profile(20, 30, 170, 0.6, (23.5,)),
    "Sport": Profile(6, 23, 75, 0.5, (9, 18)),
    "Sport > Pitch": Profile(8, 22, 85, 0.6, (11, 18), draw=0.4),
    "Outdoors": Profile(6, 23, 35, 1.2, (11, 16), draw=0.7),
    "Outdoors > Playground": Profile(8, 21, 40, 0.8, (11, 16), draw=0.4),
    "Culture": Profile(9, 22, 70, 1.0, (11, 15), draw=0.7),
    "Culture > Museum": Profile(9, 19, 100, 0.6, (11, 14)),
    "Culture > Cinema": Profile(11, 25, 140, 0.35, (16, 19.5), draw=2),
    "Culture > Theatre": Profile(13, 24, 150, 0.4, (19, 19.5)),
    "Culture > Stadium": Profile(10, 24, 160, 0.5, (14, 19), draw=2),
    "Services": Profile(8, 19, 22, 1.2, (10.5, 15.5), draw=0.5),
    "Services > Office": Profile(7, 20, 120, 1.3, (9, 13.5), draw=0.4),
    "Services > Fuel": Profile(0, 24, 8, 0.8, (8, 13, 17)),
    "Services > Hairdresser": Profile(8, 20, 50, 0.7, (11, 16), draw=0.4),
    "Health": Profile(7, 19, 50, 0.7, (10, 15), draw=0.5),
    "Health > Hospital": Profile(0, 24, 130, 1.3, (9, 14), draw=2),
    "Community": Profile(7, 23, 85, 0.9, (10, 18), draw=0.6),
    "Community > Primary school": Profile(7, 18, 12, 1.3, (8, 15), draw=2),
    "Community > Nursery": Profile(6, 19, 10, 1.0, (8, 16)),
    "Community > Public library": Profile(9, 21, 50, 1.0, (11, 16)),
    "Travel": Profile(5, 25, 10, 1.0, (8, 17), draw=2),
    "Travel > Bus stop": Profile(5, 25, 7, 0.7, (8, 17), draw=0.3),
    "Travel > Airport": Profile(0, 24, 100, 0.8, (7, 12, 17), draw=5),
    "Travel > Hotel": Profile(0, 24, 480, 1.0, (16, 21)),
    "Travel > Holiday let": Profile(0, 24, 600, 0.9, (16, 21), draw=0.5),
}
_BY_PATH = {path.lower(): profile for path, profile in _PROFILES.items()}


@functools.lru_cache(4096)
def profile_of(category: str) -> Profile:
    """The profile of a category's first two levels, else that of its high level, else a flat one."""
    high, *lower = category.lower().split(SEPARATOR)
    highs = re.split(" and | & ", high)
    paths = [*(word + SEPARATOR + low for word in highs for low in lower[:1]), *highs]
    return next(filter(None, map(_BY_PATH.get, paths)), FLAT)
