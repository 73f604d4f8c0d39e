"""A whole history in a bounded number of columns, however many years it has."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from wherenext.cli.pages.legend import Legend
from wherenext.cli.pages.strips import monday_of
from wherenext.observations import STAY_TYPES
from wherenext.results import Event

MAX_COLUMNS = 80
TRAVEL = "travel"
_STACKED = (*STAY_TYPES, TRAVEL)
_TICKS = 4


class Overview(NamedTuple):
    """Each column has the share of its time that each look took. If `counts`, it is visits against the fullest one."""

    columns: list[tuple[date, dict[str, float]]]
    weeks_each: int
    counts: bool

    @property
    def key(self) -> dict[str, str]:
        return {look: look for look in _STACKED if any(look in shares for _, shares in self.columns)}

    @property
    def ticks(self) -> list[tuple[float, str]]:
        step = math.ceil(len(self.columns) / _TICKS)
        form = "%b %Y" if step * self.weeks_each > 8 else "%d %b"
        indices = range(0, len(self.columns) - step // 2, step)
        return [(index / len(self.columns), f"{self.columns[index][0]:{form}}") for index in indices]


def overview_of(events: Sequence[Event], legend: Legend) -> Overview:
    """The overview of one or more stays and trips."""
    first = monday_of(min(event.start.date() for event in events))
    weeks = (max(max(event.start.date(), event.end.date()) for event in events) - first).days // 7 + 1
    weeks_each = math.ceil(weeks / MAX_COLUMNS)
    origin, span = datetime.combine(first, time()), timedelta(weeks=weeks_each)
    counts = 2 * sum(event.end == event.start for event in events) > len(events)
    totals = [Counter[str]() for _ in range(math.ceil(weeks / weeks_each))]
    for event in events:
        look = TRAVEL if event.kind == "trip" else legend.look(event.type)
        start, end = ((edge.replace(tzinfo=None) - origin) / span for edge in (event.start, event.end))
        if counts:
            totals[int(start)][look] += 1
            continue
        for index in range(int(start), math.ceil(end)):
            totals[index][look] += round(span.total_seconds() * max(0, min(end, index + 1) - max(start, index)))
    full = max(1 if counts else span.total_seconds(), *(total.total() for total in totals))
    columns = [
        (first + index * span, {look: total[look] / full for look in _STACKED if total[look]})
        for index, total in enumerate(totals)
    ]
    return Overview(columns, weeks_each, counts)
