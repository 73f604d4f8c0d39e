"""When the event in progress ends: the model's buckets, refined by the person's own leaving times at the place."""

import numpy as np

from wherenext.predict.event_encoder import BUCKETS, LONGEST_S, on_log_scale, seconds_at
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S, HOUR_S, WEEK_S, weekdays_of

BINS = 8 * BUCKETS  # Each is 1.2% longer than the last: six minutes, in a working day.
QUANTILES = np.array([0.1, 0.5, 0.9])

_MODEL_WEIGHT = 2.0  # The model counts for as much as this many like stays.
_CENTRES = (np.arange(BINS) + 0.5) / BINS
_BUCKET_CENTRES = (np.arange(BUCKETS) + 0.5) / BUCKETS
_TAPS = np.arange(-60, 61)
# A few close leaving times should give a sharp answer, without ruling out the times around them.
_BLUR = np.sum([share * np.exp(-0.5 * (_TAPS / bins) ** 2) / bins for share, bins in ((0.6, 2), (0.4, 20))], axis=0)
_BLUR /= _BLUR.sum()
_OVERSTAY = (1.02, 1.3, 3.0)


def duration_chances(buckets: Table, local_start: float, earlier: Table) -> Table:
    """The chance of each of BINS durations, given the model's buckets and earlier stays at the same place."""
    chances: Table = np.interp(_CENTRES, _BUCKET_CENTRES, buckets) + 1e-7
    chances *= _MODEL_WEIGHT / chances.sum()
    if len(earlier):
        lengths_s, weights = _like_stays(local_start, earlier)
        chances += np.convolve(np.bincount((on_log_scale(lengths_s) * BINS).astype(int), weights, BINS), _BLUR, "same")
    chances /= chances.sum()
    return chances


def after(chances: Table, elapsed_s: float) -> Table:
    """The same chances, given that the event has lasted this long."""
    position = float(on_log_scale(np.array(elapsed_s))) * BINS
    remaining = chances.copy()
    remaining[: int(position)] = 0
    remaining[int(position)] *= 1 - position % 1
    remaining /= remaining.sum()
    return remaining


def quantiles_s(remaining: Table, elapsed_s: float) -> list[float]:
    """The 10, 50 and 90% points of the whole duration. None is less than the time already spent."""
    if elapsed_s * _OVERSTAY[1] > LONGEST_S:
        return [elapsed_s * factor for factor in _OVERSTAY]
    cumulative = np.cumsum(remaining)
    bins = np.searchsorted(cumulative, QUANTILES)
    positions = bins + 1 - (cumulative[bins] - QUANTILES) / remaining[bins]
    return [max(seconds_at(position / BINS), elapsed_s + 1) for position in positions.tolist()]


def _like_stays(local_start: float, earlier: Table) -> tuple[Table, Table]:
    """How long this stay would last if it went as each earlier one did, and how much each of them is like it."""
    starts, lengths_s = earlier["start"] + earlier["start_offset_s"], earlier["end"] - earlier["start"]
    later_s = (local_start - starts + DAY_S / 2) % DAY_S - DAY_S / 2
    # A long stay ends by the clock, however late it began. A short one takes as long as it takes.
    by_clock = lengths_s**2 / (lengths_s**2 + (2 * HOUR_S) ** 2)
    moved_s = lengths_s - by_clock * later_s
    leaves = starts + lengths_s, local_start + moved_s
    weekdays = [weekdays_of(times) for times in leaves]
    weights = 0.03 + 1 / (1 + (later_s / (0.75 * HOUR_S + 0.1 * lengths_s)) ** 4)
    weights *= np.where((weekdays[0] < 5) == (weekdays[1] < 5), 1.0, 0.15) * (1 + 2 * (weekdays[0] == weekdays[1]))
    weights *= np.exp((starts - local_start) / (8 * WEEK_S)) * (moved_s > lengths_s / 4)
    return moved_s, weights
