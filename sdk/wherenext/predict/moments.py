"""Names for stretches of a timeline, past or predicted, that say why the time is spent so."""

from collections.abc import Iterator, Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from wherenext.results import Moment

_BASES = ("home", "work", "school")
_BRIEF = timedelta(minutes=20)
_ERRAND = timedelta(minutes=90)


class Stay(NamedTuple):
    """A stay, by its standard type. `away` is true far from home. A stay with no known end ends at its start."""

    type: str
    start: datetime
    end: datetime
    purpose: str | None = None
    away: bool = False
    often: bool = False  # Whether the person keeps coming back to its place.


def find_moments(stays: Sequence[Stay]) -> list[Moment]:
    """The moments in a run of stays, in order of their starts."""
    moments = list(_journeys(stays))
    first = -1
    for index, stay in enumerate(stays):
        if stay.away:
            first = -1
        elif stay.type in _BASES and not _is_drop_off(stay):
            if first >= 0:
                moments += _tour(stays[first], stays[first + 1 : index], stay)
            first = index
    return sorted(moments, key=lambda moment: moment.start)


def _hour(time: datetime) -> float:
    return time.hour + time.minute / 60


def _is_drop_off(stay: Stay) -> bool:
    """A brief weekday-morning stop at a school, for someone else, or somewhere the person stops again and again."""
    if not (timedelta() < stay.end - stay.start <= _BRIEF and stay.start.weekday() < 5 and 6 <= stay.start.hour < 10):
        return False
    if stay.purpose is not None:
        return stay.purpose == "escort"
    return stay.type == "school" or (stay.type == "other" and stay.often)


def _tour(origin: Stay, stops: Sequence[Stay], destination: Stay) -> Iterator[Moment]:
    """The moments between leaving home, work or school and reaching one of them."""
    start, end = origin.end, destination.start
    if sum((stop.end - stop.start for stop in stops), timedelta()) <= _ERRAND:
        if (origin.type, destination.type) == ("home", "work"):
            yield Moment("commute to work", start, end)
        elif (origin.type, destination.type) == ("work", "home"):
            yield Moment("commute home", start, end)
    midday_break = origin.type == destination.type != "home" and end - start <= 2 * _ERRAND
    chain = [origin, *stops, destination]
    found: list[Moment] = []
    for before, stop, following in zip(chain, stops, chain[2:], strict=False):
        if name := _reason(stop, midday_break):
            # Stops in a row for one reason are one moment, from setting out to arriving somewhere else.
            runs_on = bool(found) and found[-1].name == name and found[-1].end == stop.start
            found.append(Moment(name, found.pop().start if runs_on else before.end, following.start))
    yield from found


def _reason(stop: Stay, midday_break: bool) -> str | None:
    hour = _hour(stop.start)
    if _is_drop_off(stop):
        return "children drop-off"
    if stop.type == "shop":
        return "shopping routine"
    if 11 <= hour < 14.5 and (stop.type == "food" or (stop.type == "other" and midday_break)):
        return "lunch out"
    evening = hour >= 17.5 or hour < 2
    if evening and timedelta(hours=1) <= stop.end - stop.start <= timedelta(hours=8):
        return "evening out"
    return None


def _journeys(stays: Sequence[Stay]) -> Iterator[Moment]:
    """Runs of stays far from home that last overnight. Working there, or keeping to a working week, is business."""
    first = 0
    while first < len(stays):
        stop = first
        while stop < len(stays) and stays[stop].away:
            stop += 1
        if run := stays[first:stop]:
            start = stays[first - 1].end if first else run[0].start
            end = stays[stop].start if stop < len(stays) else run[-1].end
            nights = (end.date() - start.date()).days
            works = any(stay.type == "work" for stay in run)
            weekdays_only = start.weekday() + nights < 5 and not any(stay.type == "leisure" for stay in run)
            if nights:
                yield Moment("business trip" if works or weekdays_only else "holiday", start, end)
        first = stop + 1
