"""Chooses a place's category among the venues around it, by Bayes' rule.

Each venue is one explanation of the place, and "somewhere that the map lacks" is another. A venue's weight is
its draw, times how near it is, times how well the stays fit its category.
"""

import math
from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from wherenext.errors import InputError
from wherenext.timeline.rows import Table
from wherenext.venues.profiles import UNMAPPED, profile_of

# A place's centre is mostly off by about 20 m each way, and indoors by more. Each error comes with its share.
_ERRORS_M = ((0.6, 20.0), (0.4, 45.0))
_BLUR_M2 = 5000.0  # An outline smaller than this is much like a point.
_THINNING = 0.25  # A larger venue has more visitors, but fewer to the square metre.
_UNMAPPED_WEIGHT = 0.025  # Where a cafe at the very centre has 1.
_UNMAPPED_PER_VENUE = 0.08  # Where there are many venues, there are many flats and offices too.
_HABIT = 0.45  # How alike a person's stays at one place are. No number of them counts as more than 1 / _HABIT.
_MAP_IS_RIGHT = 0.95  # Venues close and change hands.


def likeliest(
    categories: Sequence[str], distances_m: Table, areas_m2: Table, local_starts: Table, lengths_s: Table
) -> tuple[str, float] | None:
    """The likeliest of these venues' categories and its probability, or `None` for an unmapped place."""
    hours, lengths_h = _stays(local_starts, lengths_s)
    if not categories:
        return None
    nearness: defaultdict[str, float] = defaultdict(float)
    for category, own in zip(categories, _nearness(distances_m, areas_m2).tolist(), strict=True):
        nearness[category] += own * profile_of(category).draw
    worth = 1 / (1 + _HABIT * (len(hours) - 1))
    elsewhere = np.log(sum(share * np.exp(profile.log_likelihoods(hours, lengths_h)) for share, profile in UNMAPPED))
    fits = {
        profile: math.exp(worth * (profile.log_likelihoods(hours, lengths_h) - elsewhere).sum())
        for profile in set(map(profile_of, nearness))
    }
    weights = {category: own * fits[profile_of(category)] for category, own in sorted(nearness.items())}
    unmapped = _UNMAPPED_WEIGHT + _UNMAPPED_PER_VENUE * sum(nearness.values())
    best = max(weights, key=weights.__getitem__)
    if weights[best] <= unmapped:
        return None
    return best, _MAP_IS_RIGHT * weights[best] / (sum(weights.values()) + unmapped)


def _stays(local_starts: Table, lengths_s: Table) -> tuple[Table, Table]:
    """Each stay's hour of the day and length in hours."""
    starts, lengths = np.asarray(local_starts, float), np.asarray(lengths_s, float)
    if not (starts.ndim == 1 and starts.size and starts.shape == lengths.shape and np.isfinite(starts).all()):
        raise InputError("a place needs at least one stay, and a start and a length for each")
    # Days on end say no more than one day does, and a stay of no length is a check-in.
    return starts / 3600 % 24, np.where(lengths > 0, np.minimum(lengths / 3600, 24), np.nan)


def _nearness(distances_m: Table, areas_m2: Table) -> Table:
    """How densely a venue's visitors are seen this far from it, relative to those of a point at that point."""
    peak = sum(share / error_m**2 for share, error_m in _ERRORS_M)
    density = sum(share / error_m**2 * np.exp(-0.5 * (distances_m / error_m) ** 2) for share, error_m in _ERRORS_M)
    nearness: Table = density / peak * (1 + areas_m2 / _BLUR_M2) ** -_THINNING
    return nearness
