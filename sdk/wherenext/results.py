"""What an engine answers with. Times are aware and local, with fixed offsets so that they subtract correctly."""

from dataclasses import dataclass, fields
from datetime import date, datetime
from typing import Any, Literal, NamedTuple

_PLAIN = frozenset({str, int, float, bool, type(None)})


class Leg(NamedTuple):
    """A part of a trip that is travelled by one mode."""

    mode: str
    start: datetime
    end: datetime
    distance_m: float
    start_lat: float
    start_lon: float
    end_lat: float
    end_lon: float


class Event(NamedTuple):
    """A stay, a trip or a gap.

    An `open` event is in progress and ends at the last observation. A trip's type is its main mode, and its
    position is where it ends. A gap has no type. The length of a `check_in` is unknown, and its end is its start.
    """

    id: int
    kind: Literal["stay", "trip", "gap"]
    type: str | None
    start: datetime
    end: datetime
    open: bool
    place: str | None
    lat: float | None
    lon: float | None
    distance_m: float | None
    legs: tuple[Leg, ...]
    check_in: bool
    category: str | None
    purpose: str | None
    mood: str | None
    company: str | None


class Place(NamedTuple):
    """Somewhere the person has stayed. Its type and category are those of the latest stay there.

    `category_confidence` is 1 for a category that was given or labelled, and less for one from a venue table.
    """

    id: str
    type: str
    category: str | None
    lat: float | None
    lon: float | None
    visits: int
    hours: float
    first_visit: datetime
    last_visit: datetime
    name: str | None
    category_confidence: float | None


class Day(NamedTuple):
    """A local day: the most-visited place of each of its 24 hours, and the share of it that was observed."""

    date: date
    places: tuple[str | None, ...]
    observed: float


class Guess(NamedTuple):
    """One possible answer. Among places and categories, `None` is a new one."""

    value: str | None
    probability: float


class Interval(NamedTuple):
    """The times by which something has happened with a chance of 10, 50 and 90%."""

    low: datetime
    median: datetime
    high: datetime


class Moment(NamedTuple):
    """Why a stretch of time is spent as it is, such as "commute to work"."""

    name: str
    start: datetime
    end: datetime


class FutureEvent(NamedTuple):
    """An event in a future. The last one is only known to start, so it has no end."""

    kind: Literal["stay", "trip", "gap"]
    type: str | None
    start: datetime
    end: datetime | None
    place: str | None


class Future(NamedTuple):
    """One way that things may go on: the event in progress with its end, and the events after it."""

    probability: float
    current: FutureEvent
    events: tuple[FutureEvent, ...]
    moments: tuple[Moment, ...]


@dataclass(frozen=True, slots=True)
class Forecast:
    """Every answer for one moment. `observation_age_s` is how long before `at` the person was last observed.

    `lifestyle` is about the last whole day, and `today` about the day of `at` so far.
    """

    at: datetime
    observation_age_s: float | None = None
    current: Event | None = None
    places: tuple[Guess, ...] = ()
    events: tuple[Guess, ...] = ()
    ends_at: Interval | None = None
    futures: tuple[Future, ...] = ()
    surprise: float | None = None
    categories: tuple[Guess, ...] = ()
    lifestyle: tuple[Guess, ...] = ()
    today: tuple[Guess, ...] = ()
    next_fix_s: float | None = None

    def to_dict(self) -> dict[str, Any]:
        """The forecast as JSON-ready values, with times in ISO 8601."""
        return {field.name: jsonable(getattr(self, field.name)) for field in fields(self)}


def jsonable(value: Any) -> Any:
    """Any result, or a list of results, as JSON-ready values."""
    if isinstance(value, tuple | list):
        items = [item if type(item) in _PLAIN else jsonable(item) for item in value]
        return dict(zip(value._fields, items, strict=True)) if hasattr(value, "_fields") else items
    return value.isoformat() if isinstance(value, date) else value
