"""Checks what a caller passes in, and turns it into the SDK's own units."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from numbers import Integral, Real
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from wherenext.errors import InputError
from wherenext.observations import EARLIEST_TIME, Fixes, GivenEvent, History, latest_time
from wherenext.timeline.cleaning import usable

Time: TypeAlias = datetime | float
Times: TypeAlias = Sequence[Time] | NDArray[Any]

_LAST_QUESTION = 7_258_118_400.0  # The year 2200. Unix milliseconds lie beyond it.


def instant(time: Time) -> tuple[float, int]:
    """Unix seconds and the UTC offset, which is 0 if the time does not say."""
    if isinstance(time, datetime):
        if (offset := time.utcoffset()) is None:
            raise InputError(f"the time {time} has no zone: pass an aware datetime or Unix seconds")
        return time.timestamp(), int(offset.total_seconds())
    if isinstance(time, float | int | Real):
        try:
            return float(time), 0
        except OverflowError:
            raise InputError("the time is too large to be Unix seconds") from None
    raise InputError(f"a time is an aware datetime or Unix seconds, not {time!r}")


def observed(time: Time) -> tuple[float, int]:
    """The same for something that has happened, so it cannot lie in the future."""
    seconds, offset_s = instant(time)
    if not EARLIEST_TIME <= seconds <= latest_time():
        raise implausible(seconds)
    return seconds, offset_s


def asked(time: Time) -> float:
    """Unix seconds of a time that a question is about."""
    seconds, _ = instant(time)
    if not EARLIEST_TIME <= seconds <= _LAST_QUESTION:
        raise implausible(seconds)
    return seconds


def implausible(seconds: float) -> InputError:
    """The error for a time that cannot be right."""
    cause = "is not a number"
    if seconds > _LAST_QUESTION:
        cause = "looks like milliseconds; give Unix seconds"
    elif seconds > EARLIEST_TIME:
        cause = "is in the future by this device's clock"
    elif seconds < EARLIEST_TIME:
        cause = "is before 1981"
    return InputError(f"the time {seconds:.0f} {cause}")


def count(name: str, value: int, most: float = math.inf) -> int:
    """A whole number of at least one."""
    if not (isinstance(value, int | Integral) and 1 <= value <= most):
        raise InputError(f"{name} must be a whole number from 1{f' to {most}' * (most < math.inf)}, not {value!r}")
    return int(value)


def span(start: Time | None, end: Time | None) -> tuple[float, float]:
    """A stretch of time that has begun. Either end may be open."""
    first, stop = EARLIEST_TIME if start is None else observed(start)[0], math.inf if end is None else instant(end)[0]
    if stop > _LAST_QUESTION and not isinstance(end, datetime | None):
        raise implausible(stop)
    if not stop > first:
        raise InputError("the end must be after the start")
    return first, stop if stop <= latest_time() else math.inf


def retention(days: float) -> float:
    if not (isinstance(days, float | int | Real) and 1 <= days < math.inf):
        raise InputError(f"a retention period is a number of days from 1, not {days!r}")
    return float(days)


def fixes_from(times: Times, lats: ArrayLike, lons: ArrayLike, accuracies: ArrayLike | None) -> Fixes:
    """Columns of fixes. Float arrays are not copied."""
    column, offsets_s = _column("times", times, None), None
    if column.dtype.kind == "M":
        seconds = (column - np.datetime64(0, "s")) / np.timedelta64(1, "s")
    elif column.dtype.kind == "O" and len(column):
        seconds, offsets_s = map(np.array, zip(*map(instant, column), strict=True))
    else:
        seconds = _column("times", column)
    columns = [seconds, _column("lats", lats), _column("lons", lons)]
    accuracy_m = None if accuracies is None else _column("accuracies", accuracies)
    if len(lengths := {len(column) for column in (*columns, accuracy_m) if column is not None}) > 1:
        raise InputError(f"the columns of fixes differ in length: {' and '.join(map(str, sorted(lengths)))}")
    return Fixes(columns[0], columns[1], columns[2], accuracy_m, offsets_s)


def event_from(start: Time, end: Time | None, **details: Any) -> GivenEvent:
    """A given event. `details` are its other fields, with texts for labels and numbers for its position."""
    start_s, start_offset_s = observed(start)
    end_s, end_offset_s = (None, 0) if end is None else observed(end)
    for name in ("lat", "lon"):
        if not isinstance(value := details.get(name), float | int | Real | None):
            raise InputError(f"{name} must be a number, not {value!r}")
    check_texts(**{name: value for name, value in details.items() if name not in ("lat", "lon")})
    return checked(GivenEvent(start_s, end_s, start_offset_s, end_offset_s, **details))


def check_texts(**texts: object) -> None:
    for name, value in texts.items():
        if not isinstance(value, str | None):
            raise InputError(f"{name} must be a string, not {value!r}")


def checked(event: GivenEvent) -> GivenEvent:
    """The event, if it is possible. A position of (0, 0) or NaN is no position."""
    if event.end is not None and event.end < event.start:
        raise InputError(f"an event cannot end {event.start - event.end:.0f} s before it starts")
    if event.lat is None or event.lon is None:
        if event.lat is not event.lon:
            raise InputError("a position needs both lat and lon")
    elif math.isnan(event.lat + event.lon) or event.lat == event.lon == 0:
        return event._replace(lat=None, lon=None)
    elif abs(event.lat) > 90 or abs(event.lon) > 180:
        raise InputError(f"lat {event.lat}, lon {event.lon} is not on the globe; are they swapped?")
    return event


def plausible(history: History) -> History:
    """The history without its impossible fixes and events, which are counted. If no time is usable, say why."""
    skipped, events, latest = Counter(history.skipped), [], latest_time()
    for event in history.events:
        try:
            if not EARLIEST_TIME <= event.start <= latest or (event.end or 0) > latest:
                skipped["implausible time"] += 1
            else:
                events.append(checked(event))
        except InputError:
            skipped["impossible event"] += 1
    fixes = usable(history.fixes, skipped)
    if not (events or len(fixes)) and (history.events or len(history.fixes)):
        time = history.events[0].start if history.events else float(history.fixes.time[0])
        if not EARLIEST_TIME <= time <= latest:
            raise implausible(time)
    return History(fixes, events, skipped)


def _column(name: str, values: ArrayLike | Times, dtype: DTypeLike | None = np.float64) -> NDArray[Any]:
    try:
        column = np.asarray(values, dtype)
    except (OverflowError, TypeError, ValueError) as error:
        raise InputError(f"{name} must be numbers: {error}") from None
    if column.ndim != 1:
        raise InputError(f"{name} must be a flat sequence, not one of {column.ndim} dimensions")
    return column
