"""The timeline by local days: each hour's most-visited place, and how much of each day was observed.

Hours are those of the wall clock, so a day has 24 also when the clocks change.
"""

import numpy as np

from wherenext.jit import kernel
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table, layout
from wherenext.timeline.settings import DAY_S, HOUR_S

_VISIT = layout(start="f8", end="f8", place="i8")


def hourly_places(stays: Table, first_day: int, days: int) -> Table:
    """A row of 24 places for each day from `first_day`, counted from 1970. An hour without a stay has NO_PLACE."""
    stays = stays[stays["place"] != NO_PLACE]
    visits = np.empty(len(stays), _VISIT)
    visits["start"] = stays["start"] + stays["start_offset_s"] - first_day * DAY_S
    visits["end"] = stays["end"] + stays["end_offset_s"] - first_day * DAY_S
    visits["place"] = stays["place"]
    visits = visits[np.argsort(visits["start"], kind="stable")]
    hours = np.full(days * 24, NO_PLACE, np.int32)
    _most_visited(visits, np.zeros(stays["place"].max(initial=0) + 1), hours)
    return hours.reshape(days, 24)


def observed_shares(starts: Table, ends: Table, first_day: int, days: int) -> Table:
    """The share of each day that lies within these spans of local time."""
    midnights = (first_day + np.arange(days + 1.0)) * DAY_S
    edges = np.maximum.accumulate(np.column_stack([starts, ends]).ravel())
    seconds = np.diff(edges, prepend=edges[0])
    seconds[::2] = 0
    shares: Table = np.diff(np.interp(midnights, edges, np.cumsum(seconds) / DAY_S))
    return shares


@kernel
def _most_visited(visits: Table, seconds: Table, hours: Table) -> None:
    low = high = 0
    for hour in range(len(hours)):
        begins, ends, most_s = hour * HOUR_S, (hour + 1) * HOUR_S, 0.0
        while high < len(visits) and visits[high]["start"] < ends:
            high += 1
        while low < high and visits[low]["end"] <= begins:
            low += 1
        for visit in visits[low:high]:
            seconds[visit["place"]] += max(0.0, min(visit["end"], ends) - max(visit["start"], begins))
            if seconds[visit["place"]] > most_s:
                hours[hour], most_s = visit["place"], seconds[visit["place"]]
        for visit in visits[low:high]:
            seconds[visit["place"]] = 0.0
