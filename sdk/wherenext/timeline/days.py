"""The timeline by local days: each hour's most-visited place, and how much of each day was observed.

Hours are those of the wall clock, so a day has 24 also when the clocks change.
"""

from collections.abc import Iterable
from typing import TypeVar

import numpy as np

from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S, HOUR_S

Where = TypeVar("Where")


def hourly_places(stays: Table, first_day: int, days: int) -> Table:
    """A row of 24 places for each day from `first_day`, counted from 1970. An hour without a stay has NO_PLACE."""
    stays = stays[stays["place"] != NO_PLACE]
    starts, ends = ((stays[edge] + stays[f"{edge}_offset_s"] - first_day * DAY_S).tolist() for edge in ("start", "end"))
    hours = most_visited(zip(starts, ends, stays["place"].tolist(), strict=True), days * 24, NO_PLACE)
    return np.array(hours, np.int32).reshape(days, 24)


def most_visited(visits: Iterable[tuple[float, float, Where]], hours: int, nowhere: Where) -> list[Where]:
    """Where most of each hour was spent, given each visit's start and end in seconds from the first hour's start."""
    found, most_s, limit = [nowhere] * hours, [0.0] * hours, hours * HOUR_S
    seconds: dict[tuple[int, Where], float] = {}
    for start, end, where in visits:
        start, end = 0.0 if start < 0 else start, limit if end > limit else end
        while start < end:
            hour = int(start // HOUR_S)
            if start == hour * HOUR_S and (whole := int((end - start) // HOUR_S)):
                found[hour : hour + whole], most_s[hour : hour + whole] = [where] * whole, [HOUR_S] * whole
                start += whole * HOUR_S
                continue
            stop = end if end < (hour + 1) * HOUR_S else (hour + 1) * HOUR_S
            seconds[hour, where] = spent_s = seconds.get((hour, where), 0.0) + stop - start
            if spent_s > most_s[hour]:
                found[hour], most_s[hour] = where, spent_s
            start = stop
    return found


def observed_shares(starts: Table, ends: Table, first_day: int, days: int) -> Table:
    """The share of each day that lies within these spans of local time."""
    midnights = (first_day + np.arange(days + 1.0)) * DAY_S
    edges = np.maximum.accumulate(np.column_stack([starts, ends]).ravel())
    seconds = np.diff(edges, prepend=edges[0])
    seconds[::2] = 0
    shares: Table = np.diff(np.interp(midnights, edges, np.cumsum(seconds) / DAY_S))
    return shares
