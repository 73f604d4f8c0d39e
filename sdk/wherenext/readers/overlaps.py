"""Counts once what exports say twice: nested and repeated visits, and routes that fixes also cover."""

from bisect import bisect_right

import numpy as np
from numpy.typing import NDArray

from wherenext.observations import Fixes, Floats, GivenEvent
from wherenext.readers.columns import FixColumns, chunks
from wherenext.timeline.settings import Settings


def without_overlaps(events: list[GivenEvent]) -> list[GivenEvent]:
    """Events that do not overlap, in order.

    Two exports round the same visit differently, so equality finds few repeats. Instead visits claim
    their time before trips, and long events before short ones. An event that has lost half of its
    time is dropped; one that has lost less is trimmed.
    """
    starts: list[float] = []
    ends: list[float] = []
    kept: list[GivenEvent] = []
    for event in sorted(events, key=lambda event: (event.mode is not None, -_length_s(event), event.type is None)):
        start, end = _longest_free_stretch(event.start, event.start + _length_s(event), starts, ends)
        if end - start > _length_s(event) / 2:
            index = bisect_right(starts, start)
            starts.insert(index, start)
            ends.insert(index, end)
            kept.insert(index, event._replace(start=start, end=end))
    return kept


def without_repeats(tables: list[list[GivenEvent]]) -> list[GivenEvent]:
    """The rows of several tables, less those that an earlier one has. Within a table, identical rows all count."""
    if len(tables) == 1:
        return tables[0]
    kept: list[GivenEvent] = []
    earlier: set[GivenEvent] = set()
    for table in tables:
        kept += [row for row in table if row not in earlier]
        earlier.update(table)
    return kept


def fill_in_with_paths(measured: FixColumns, path_points: Fixes) -> None:
    """Add the path points that have no precise fix within a minute or so.

    Their times are rounded, so among measured fixes they would make the route zigzag.
    """
    if len(path_points):
        minutes, minute_of_point = np.unique(path_points.time // 60, return_inverse=True)
        covered = _has_fix_nearby(minutes, measured.fixes())
        measured.extend(path_points[~covered[minute_of_point]])


def _has_fix_nearby(minutes: Floats, fixes: Fixes) -> NDArray[np.bool_]:
    covered = np.zeros(len(minutes), dtype=bool)
    for rows in chunks(len(fixes)):
        times = fixes.time[rows]
        if fixes.accuracy_m is not None:
            times = times[~(fixes.accuracy_m[rows] > Settings().max_accuracy_m)]
        nearby = np.add.outer(times // 60, (-1, 0, 1)).ravel()
        index = np.searchsorted(minutes, nearby).clip(max=len(minutes) - 1)
        covered[index[minutes[index] == nearby]] = True
    return covered


def _length_s(event: GivenEvent) -> float:
    return 0.0 if event.end is None else event.end - event.start


def _longest_free_stretch(start: float, end: float, starts: list[float], ends: list[float]) -> tuple[float, float]:
    taken = slice(bisect_right(ends, start), bisect_right(starts, end))
    stretches = zip([start, *ends[taken]], [*starts[taken], end], strict=True)
    return max(stretches, key=lambda stretch: stretch[1] - stretch[0])
