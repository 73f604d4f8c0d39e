"""The latest weeks as a strip for each day, by the person's own wall clock."""

from collections.abc import Iterator, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

from wherenext.cli.pages.legend import Legend
from wherenext.cli.text import clock_text as clock
from wherenext.cli.text import length_text as length
from wherenext.results import Event

_DAY, _WEEK = timedelta(days=1), timedelta(weeks=1)


class Block(NamedTuple):
    """A part of a strip, from `left` and `width` long, as shares of the strip. A check-in has no width."""

    left: float
    width: float
    look: str
    caption: str
    tip: str
    fades: bool = False


class Strip(NamedTuple):
    day: date
    blocks: list[Block]


def monday_of(day: date) -> date:
    return day - timedelta(day.weekday())


def latest_weeks(events: Sequence[Event], legend: Legend, count: int) -> dict[date, list[Strip]]:
    """The last `count` weeks in which there is a stay or a trip, in order and by their Mondays."""
    days: dict[date, list[Block]] = {}
    mondays: set[date] = set()
    seen = [event for event in events if event.kind != "gap"]
    for event in reversed(seen):
        if len(mondays) >= count and event.end.date() < min(mondays):
            break
        for day, block in _blocks(event, legend):
            if monday_of(day) not in mondays and len(mondays) >= count:
                break
            mondays.add(monday_of(day))
            days.setdefault(day, []).append(block)
    first, last = min((event.start.date() for event in seen), default=date.min), max(days, default=date.min)
    weeks = {monday: [monday + offset * _DAY for offset in range(_WEEK.days)] for monday in sorted(mondays)}
    return {
        monday: [Strip(day, days.get(day, [])[::-1]) for day in week if first <= day <= last]
        for monday, week in weeks.items()
    }


def _blocks(event: Event, legend: Legend) -> Iterator[tuple[date, Block]]:
    """The event cut at each midnight, from its last day to its first."""
    start = event.start.replace(tzinfo=None)
    end = max(start, event.end.replace(tzinfo=None))  # A flight west may land before it took off.
    day, tip = max(start, end - timedelta.resolution).date(), _tip(event, legend)
    while day >= start.date():
        midnight = datetime.combine(day, time())
        left, right = max(0.0, (start - midnight) / _DAY), min(1.0, (end - midnight) / _DAY)
        yield day, Block(left, right - left, legend.look(event.type), legend.caption(event), tip)
        day -= _DAY


def _tip(event: Event, legend: Legend) -> str:
    parts = [f"{event.start:%H:%M}", event.type, event.place and legend.name(event.place), event.category]
    if event.end > event.start:
        parts[0] = f"{parts[0]} to {clock(event.end, event.start)} ({length(event.end - event.start)})"
    if event.distance_m:
        parts.append(f"{event.distance_m / 1000:.1f} km")
    return " · ".join(filter(None, [*parts, event.purpose, event.mood, event.company]))
