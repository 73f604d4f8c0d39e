"""When an event ends: its duration's chances on a fine scale, given the time already spent."""

import numpy as np

from wherenext.predict.event_encoder import BUCKETS, LONGEST_S, on_log_scale, seconds_at
from wherenext.timeline.rows import Table

BINS = 8 * BUCKETS  # Each is 1.2% longer than the last: six minutes, in a working day.
QUANTILES = np.array([0.1, 0.5, 0.9])

_CENTRES = (np.arange(BINS) + 0.5) / BINS
_BUCKET_CENTRES = (np.arange(BUCKETS) + 0.5) / BUCKETS
_OVERSTAY = (1.02, 1.3, 3.0)


def fine_chances(buckets: Table) -> Table:
    """The model's buckets spread over BINS durations, none of them impossible."""
    chances: Table = np.interp(_CENTRES, _BUCKET_CENTRES, buckets) + 1e-7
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
