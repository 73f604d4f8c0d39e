"""When an event ends: its duration's chances on a fine scale, given the time already spent."""

import math
from collections.abc import Sequence
from datetime import datetime, tzinfo

import numpy as np

from wherenext.predict.event_encoder import BUCKETS, on_log_scale, seconds_at
from wherenext.timeline.clock import STEADY_S, fixed_zone, local_time, offset_in
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import HOUR_S

BINS = 8 * BUCKETS  # Each is 1.2% longer than the last: six minutes, in a working day.
QUANTILES = np.array([0.1, 0.5, 0.9])
BY_THE_CLOCK_S = 3 * HOUR_S  # A longer stay ends at a time of day, and a shorter one takes as long as it takes.

_CENTRES = (np.arange(BINS) + 0.5) / BINS
_BUCKET_CENTRES = (np.arange(BUCKETS) + 0.5) / BUCKETS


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


def quantiles_s(chances: Table, shares: Table) -> list[float]:
    """The durations below which these shares of the chance lie."""
    cumulative = np.cumsum(chances)
    bins = np.searchsorted(cumulative, shares)
    positions = bins + 1 - (cumulative[bins] - shares) / chances[bins]
    return [seconds_at(position / BINS) for position in positions.tolist()]


class WallClock:
    """Counts from an event's start as people do: after some hours they go by the clock, also if it has changed."""

    def __init__(self, start: float, zone: tzinfo) -> None:
        self.start, self.offset_s, self._zone = start, offset_in(zone, start), zone

    def elapsed_s(self, time: float) -> float:
        return time - self.start + self._change_s(time)

    def times(self, lengths_s: Sequence[float], now: float) -> list[datetime]:
        """When each of these rising lengths is reached. The times rise too, and lie after `now`."""
        times, steady_until = [], self.start + max(lengths_s) + HOUR_S
        # Asking the zone takes longer than all the rest, and the clocks hardly ever change meanwhile.
        steady = now < steady_until < self.start + STEADY_S and offset_in(self._zone, steady_until) == self.offset_s
        zone = fixed_zone(self.offset_s)
        for length_s in lengths_s:
            now = max(now + 1, self.start + length_s - (0 if steady else self._change_s(self.start + length_s)))
            times.append(datetime.fromtimestamp(math.ceil(now), zone) if steady else local_time(now, self._zone))
        return times

    def _change_s(self, time: float) -> int:
        return offset_in(self._zone, time) - self.offset_s if time - self.start > BY_THE_CLOCK_S else 0
