"""Reads times as machines write them and as spreadsheets spell them."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import UTC, date, datetime, timedelta, tzinfo
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from wherenext.errors import InputError
from wherenext.observations import EARLIEST_TIME, Floats
from wherenext.readers.problems import BAD_TIME, NO_TIME, RecordError
from wherenext.timeline.clock import fixed_zone, parse_zone

_SERIAL_DAY_ZERO = datetime(1899, 12, 30)  # noqa: DTZ001 - Spreadsheets count wall-clock days from here.
_UNIX_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_ISO_TIME = re.compile(r"\d{4}-?\d\d-?\d\d[T ]\d\d")
_NUMERIC_DATE = re.compile(r" *(\d\d?)[-/.] ?(\d\d?)[-/.] ?(?:\d{4}|\d\d)(?!\d)")
_NUMERIC_DATE_LINE = re.compile("\n" + _NUMERIC_DATE.pattern)
_SPELLED_TIME = re.compile(
    r"""(?P<date>.{6,40}?) (?:[\s,_T]+|\sat\s)
        (?P<hour>\d\d?) : (?P<minute>\d\d) (?: : (?P<second>\d\d(?:[.,]\d+)?) )?
        \s* (?: (?P<half>[ap]) \.?m\.? )?
        \s* (?P<utc>Z|UTC|GMT)? \s* (?: (?P<sign>[-+]) (?P<hours>\d\d?) :? (?P<minutes>\d\d)? )?
        (?: \s* (?:UTC|\[[\w/+-]+\]|\([\w ]+\)) )?""",
    re.IGNORECASE | re.VERBOSE,
)
_SHORT_DATE = re.compile(r"(\d\d)[-/.]\d\d[-/.](\d\d)(?!\d)")
_OFFSET = re.compile(
    r"(?:UTC|GMT)? ?(?P<sign>[-+]?)(?P<hours>\d\d?)(?:(?::|(?<=\d\d))(?P<minutes>00|30|45))?", re.IGNORECASE
)
_NUMBER = re.compile(r"\d+(?:\.\d*)?(?:e\+?\d+)?", re.IGNORECASE)
_GROUPED_NUMBER = re.compile(r"\d{1,3}(?:[,.'\s]\d{3}){3,}")
_ROUNDED_NUMBER = re.compile(r"\d[.,]\d{1,7}e\+?\d+", re.IGNORECASE)

Zone = tzinfo | Callable[[], tzinfo | None]


class Instant(NamedTuple):
    time: float
    utc_offset_s: int


def unix_seconds(count: float) -> float:
    """A Unix time in seconds, from one in seconds, milliseconds, microseconds or nanoseconds."""
    for per_second in (1, 1e3, 1e6, 1e9):
        if 0 <= count / per_second < 1e11:
            return count / per_second
    raise RecordError(BAD_TIME)


def iso_instant(text: str | None) -> Instant:
    """An ISO 8601 time from a format in which no zone means UTC."""
    if not text:
        raise RecordError(NO_TIME)
    try:
        moment = datetime.fromisoformat(text)
    except (TypeError, ValueError):
        raise RecordError(BAD_TIME) from None
    return _instant(moment if moment.tzinfo else moment.replace(tzinfo=UTC))


@lru_cache(maxsize=64)
def spelled_zone(text: str) -> tzinfo | None:
    """The zone of a text such as `Europe/Paris`, `UTC-4` or `+05:30`, if it is one."""
    if (match := _OFFSET.fullmatch(text.strip())) and int(match["hours"]) <= 14:
        minutes = 60 * int(match["hours"]) + int(match["minutes"] or 0)
        return fixed_zone(-60 * minutes if match["sign"] == "-" else 60 * minutes)
    with suppress(InputError):
        return UTC if text.strip().upper() in ("UTC", "GMT") else parse_zone(text.strip())
    return None


def machine_times(cells: Sequence[str], zone: tzinfo | None) -> Floats | None:
    """Times and offsets as two rows, if the cells are all Unix times or all ISO 8601: the quick, usual case."""
    with suppress(ValueError):
        counts = np.fromiter(map(float, cells), float)
        for per_second in (1, 1e3):
            if counts.min() / per_second >= EARLIEST_TIME and counts.max() / per_second < 1e10:
                return None if "e" in "".join(cells).lower() else np.array([counts / per_second, 0 * counts])
        return None
    with suppress(OverflowError, TypeError, ValueError):
        moments = list(map(datetime.fromisoformat, cells))
        zones = [moment.tzinfo for moment in moments]
        offsets_s = {own: _instant(_UNIX_EPOCH.astimezone(own or UTC)).utc_offset_s for own in set(zones)}
        is_naive = None in offsets_s
        if min(map(len, cells)) > len("2024-01-31") and (zone is UTC or not is_naive):
            epoch = _UNIX_EPOCH.replace(tzinfo=None) if is_naive else _UNIX_EPOCH
            times = [(moment - epoch).total_seconds() for moment in moments]
            return np.array([times, [offsets_s[own] for own in zones]])
    return None


class TimeColumn:
    """Reads the times of one table, whose rows settle for each other what one row leaves open."""

    def __init__(self) -> None:
        self._day_first: bool | None = None
        self._ambiguous: str | None = None
        self._previous = self._step = 0.0
        self._short_dates: set[tuple[str, ...]] = set()

    def settle_date_order(self, cells: str) -> bool:
        """Look for a day above 12 in cells given one a line. Returns whether all seen so far can be read."""
        if self._day_first is None:
            for match in _NUMERIC_DATE_LINE.finditer("\n" + cells):
                first, second = int(match[1]), int(match[2])
                if min(first, second) <= 12 < max(first, second) <= 31:
                    self._day_first = first > 12
                    return True
                if first != second and max(first, second) <= 12:
                    self._ambiguous = self._ambiguous or match[0].strip()
        return self._day_first is not None or self._ambiguous is None

    def refuse_ambiguous_dates(self) -> None:
        if not self.settle_date_order(""):
            raise InputError(
                f"the date {self._ambiguous} could be day-first or month-first; write dates as year-month-day"
            )
        firsts, lasts = ({date[end] for date in self._short_dates} for end in (0, 1))
        if len(lasts) > len(firsts):  # The supposed year changes more often than the supposed day.
            raise InputError("the dates could be year-first or year-last; write the year with four digits")

    def read(self, cell: str, zone: Zone, days_later: int = 0) -> Instant:
        """A wall-clock time is read in `zone`. A function is asked only then, and answers `None` for the device's."""
        try:
            moment = self._parse(cell.strip())
            if isinstance(moment, float):
                return Instant(moment, 0)
            moment += timedelta(days_later)
            if moment.tzinfo:
                return _instant(moment)
            return self._localise(moment, zone if isinstance(zone, tzinfo) else zone())
        except (OSError, OverflowError, ValueError) as error:
            if isinstance(error, InputError):
                raise
            raise RecordError(BAD_TIME) from None

    def _parse(self, text: str) -> datetime | float:
        if not text:
            raise RecordError(NO_TIME)
        if _ISO_TIME.match(text):
            with suppress(ValueError):
                return datetime.fromisoformat(text)
        if ":" in text:
            if short := _SHORT_DATE.match(text):
                self._short_dates.add(short.groups())
            return _spelled_time(text, day_first=bool(self._day_first))
        return _numeric_time(text)

    def _localise(self, wall_clock: datetime, zone: tzinfo | None) -> Instant:
        """The hour that repeats when clocks go back is read as whichever is nearer the row before, and then onward."""
        readings = [wall_clock.replace(tzinfo=zone, fold=fold) for fold in ((0,) if zone is UTC else (0, 1))]
        instants = [_instant(reading if zone else reading.astimezone()) for reading in readings]
        instant = min(instants, key=lambda one: (abs(one.time - self._previous), -one.time * self._step))
        self._previous, self._step = instant.time, instant.time - self._previous
        return instant


def _instant(moment: datetime) -> Instant:
    offset = moment.utcoffset()
    return Instant(moment.timestamp(), int(offset.total_seconds()) if offset else 0)


def _numeric_time(text: str) -> datetime | float:
    if not text.isdigit():
        if _ROUNDED_NUMBER.fullmatch(text):
            raise InputError(f"a spreadsheet has rounded the time {text}; save that column with all its digits")
        text = re.sub(r"\D", "", text) if _GROUPED_NUMBER.fullmatch(text) else text.replace(",", ".")
        if not _NUMBER.fullmatch(text):
            raise RecordError(BAD_TIME)
    number = float(text)
    if 1.9e13 < number < 2.1e13:  # As milliseconds this would be the 26th century: it is YYYYMMDDhhmmss.
        return datetime.fromisoformat(f"{text[:8]}T{text[8:]}")
    if 29_000 < number < 73_000:  # As seconds this would be the first day of 1970.
        return _SERIAL_DAY_ZERO + timedelta(seconds=round(number * 86_400))
    return unix_seconds(number)


def _spelled_time(text: str, *, day_first: bool) -> datetime:
    match = _SPELLED_TIME.fullmatch(text) if len(text) < 100 else None
    if match is None:
        raise RecordError(BAD_TIME)
    hour = int(match["hour"])
    if match["half"]:
        hour = hour % 12 + (12 if match["half"] in "pP" else 0)
    zone = "Z" if match["utc"] else ""
    if match["sign"]:
        zone = f"{match['sign']}{match['hours']:0>2}:{match['minutes'] or '00'}"
    day = _spelled_date(match["date"], day_first)
    return datetime.fromisoformat(f"{day}T{hour:02}:{match['minute']}:{match['second'] or '00'}{zone}")


@lru_cache(maxsize=64)
def _spelled_date(text: str, day_first: bool) -> date:
    """Month names are matched here because `strptime` would follow the host program's locale."""
    numbers = re.findall(r"\d+", text)
    year = numbers.pop(0 if numbers and len(numbers[0]) == 4 else -1) if numbers else ""
    if named := [number for number, name in enumerate(_MONTHS, 1) if name in text.lower()]:
        month, (day,) = named[0], map(int, numbers)
    elif day_first and _NUMERIC_DATE.match(text):
        day, month = map(int, numbers)
    elif _NUMERIC_DATE.match(text) or text.startswith(year):
        month, day = map(int, numbers)
    else:
        raise RecordError(BAD_TIME)
    century = 0 if len(year) == 4 else 1900 if int(year) > 80 else 2000
    return date(century + int(year), month, day)
