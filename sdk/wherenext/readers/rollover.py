"""Repairs GPS week rollover: a receiver counts weeks in ten bits, so its date can slip by 1,024 weeks."""

import numpy as np

from wherenext.observations import Floats, latest_time
from wherenext.readers.columns import chunks

ROLLOVER_S = 1024 * 7 * 86_400
LONGEST_PAUSE_S = 86_400


def repair_week_rollover(times: Floats) -> None:
    """Where consecutive times jump by 1,024 weeks, move the early side forward, in place.

    Only a jump is evidence. A cut-off year would also move logs that really are old.
    """
    starts, eras = [0], [0]
    for rows in chunks(len(times) - 1):
        with np.errstate(invalid="ignore", over="ignore"):
            steps = np.diff(times[rows.start : rows.stop + 1])
        for row in np.flatnonzero(np.abs(np.abs(steps) - ROLLOVER_S) <= LONGEST_PAUSE_S):
            starts.append(rows.start + int(row) + 1)
            eras.append(eras[-1] + int(np.sign(steps[row])))
    if len(starts) == 1:
        return
    now = latest_time()
    true_era = max((era for start, era in zip(starts, eras, strict=True) if times[start] <= now), default=0)
    for start, end, era in zip(starts, [*starts[1:], len(times)], eras, strict=True):
        times[start:end] += (true_era - era) * ROLLOVER_S


def could_be_early(times: Floats) -> bool:
    """Whether the whole log would still lie in the past if it were 1,024 weeks later."""
    return len(times) > 0 and bool(times.max() + ROLLOVER_S <= latest_time())


def move_forward(times: Floats) -> None:
    """Add 1,024 weeks, in place, to each time that this leaves in the past."""
    times[times + ROLLOVER_S <= latest_time()] += ROLLOVER_S


def live_time(time: float, previous: float, *, always: bool) -> float:
    """A live fix's time, 1,024 weeks later if that is when the previous fix was taken, or is today."""
    later, now = time + ROLLOVER_S, latest_time()
    slipped = always or abs(later - previous) <= LONGEST_PAUSE_S or now - later <= LONGEST_PAUSE_S
    return later if slipped and later <= now else time
