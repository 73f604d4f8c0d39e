"""The front door: observations go in, and a timeline and forecasts come out."""

import math
import os
import time as system_clock
from collections.abc import Callable
from datetime import datetime, tzinfo
from typing import Literal, Self

from numpy.typing import ArrayLike

from wherenext import arguments, views
from wherenext.arguments import Time, Times
from wherenext.bundle import Bundle, load_bundle
from wherenext.errors import InputError, WherenextError
from wherenext.observations import History
from wherenext.predict.forecaster import Forecaster
from wherenext.results import Day, Event, Forecast, Future, Guess, Interval, Moment, Place
from wherenext.timeline import labels
from wherenext.timeline.builder import Timeline
from wherenext.timeline.cleaning import usable
from wherenext.timeline.clock import local_time, parse_zone
from wherenext.timeline.inbox import Inbox
from wherenext.timeline.settings import Settings
from wherenext.venues import Venues, load_venues

MAX_WIDTH, MAX_DEPTH = 256, 64


class Engine:
    """One person's timeline and forecasts. Use it from one thread at a time.

    Times going in are aware datetimes or Unix seconds. `now=None` is the clock. See `docs/api.md`.

    Args:
        state: Must be `None`: the engine keeps what it has seen in memory.
        bundle: A bundle or its path. By default, the starter.
        tz: The person's zone. By default it comes from the input's offsets, else its positions, else the device.
        settings: What counts as a stay. By default, what the bundle was trained with.
        venues: A venue table or its path, which gives places their categories.
    """

    def __init__(
        self,
        state: str | os.PathLike[str] | None = None,
        bundle: Bundle | str | os.PathLike[str] | None = None,
        tz: str | tzinfo | None = None,
        *,
        settings: Settings | None = None,
        venues: Venues | str | os.PathLike[str] | None = None,
    ) -> None:
        if state is not None:
            raise WherenextError("this version cannot keep state in a file: pass state=None")
        if not isinstance(settings, Settings | None):
            raise InputError(f"settings must be a wherenext.Settings, not {settings!r}")
        self.bundle = bundle if isinstance(bundle, Bundle) else load_bundle(bundle)
        self.venues = venues if isinstance(venues, Venues | None) else load_venues(venues)
        categorise = None if self.venues is None else self.venues.categorise
        types = self.bundle.event_types.by_name
        self._timeline = Timeline(settings or self.bundle.settings, parse_zone(tz), types, categorise)
        self._forecaster = Forecaster(self._timeline, self.bundle)
        self._inbox, self._closed = Inbox(), False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Take no more input. What is there can still be read."""
        self._flushed()
        self._closed = True

    def set_timezone(self, tz: str | tzinfo | None) -> None:
        """Tell the times of later events in this zone. `None` goes back to the default."""
        self._writable().clock.zone = parse_zone(tz)

    def add_fix(self, time: Time, lat: float, lon: float, accuracy: float | None = None) -> None:
        """Add one live fix, with its accuracy in metres. Between two questions, fixes may be a minute out of order."""
        if self._closed:
            self._writable()
        seconds, offset_s = arguments.observed(time)
        try:
            self._inbox.fixes.append((seconds, float(lat), float(lon), float(accuracy or math.nan), offset_s))
        except (OverflowError, TypeError, ValueError):
            raise InputError(f"lat, lon and accuracy must be numbers, not {lat!r}, {lon!r}, {accuracy!r}") from None
        if self._inbox.is_full:
            self._empty_inbox(everything=False)

    def add_fixes(self, times: Times, lats: ArrayLike, lons: ArrayLike, accuracies: ArrayLike | None = None) -> None:
        """Add fixes in any order. Impossible ones are counted in `skipped`."""
        self.add_history(History(arguments.fixes_from(times, lats, lons, accuracies)))

    def add_file(
        self,
        path: str | os.PathLike[str],
        *,
        user: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        week_rollover: bool = False,
    ) -> None:
        """Add a location file, a visit table or a folder of them. `user` picks one person out of several."""
        from wherenext.readers import read

        zone = self._writable().clock.zone
        self.add_history(read(path, user=user, tz=zone, progress=progress, week_rollover=week_rollover))

    def add_history(self, history: History) -> None:
        """Add what `wherenext.readers.read` returned."""
        history = arguments.plausible(history)
        for mode in {event.mode for event in history.events if event.mode}:
            self.bundle.event_types.index(mode, trip=True)
        self._writable().add_history(history)

    def add_visit(
        self,
        start: Time,
        end: Time | None = None,
        *,
        place: str | None = None,
        lat: float | None = None,
        lon: float | None = None,
        type: str | None = None,
        category: str | None = None,
        purpose: str | None = None,
        mood: str | None = None,
        company: str | None = None,
    ) -> None:
        """Add a visit as it is. Without `end` it lasts until the next trip; before another visit it is a check-in."""
        texts = {"type": type, "category": category, "purpose": purpose, "mood": mood, "company": company}
        self._writable().add_event(arguments.event_from(start, end, place=place, lat=lat, lon=lon, **texts))

    def add_trip(self, start: Time, end: Time | None = None, mode: str = "car") -> None:
        """Add a trip as it is. Without `end` it lasts until the next event."""
        trip = arguments.event_from(start, end, mode=mode)
        self.bundle.event_types.index(mode or "", trip=True)
        self._writable().add_event(trip)

    def end_event(self, time: Time) -> None:
        """End the visit or trip that was added without an end."""
        self._writable().end_event(*arguments.observed(time))

    def label_place(
        self, place: str, *, name: str | None = None, type: str | None = None, category: str | None = None
    ) -> None:
        """Say what a place is, for past and later visits alike. `place` is an id or a name. "" removes a label."""
        arguments.check_texts(place=place, name=name, type=type, category=category)
        if type:
            self.bundle.event_types.check_stay(type)
        labels.label_place(self._writable(), place, name, type, category)

    def label_visit(
        self, event: int, *, purpose: str | None = None, mood: str | None = None, company: str | None = None
    ) -> None:
        """Say more of the stay with this id. "" removes a label."""
        arguments.check_texts(purpose=purpose, mood=mood, company=company)
        labels.label_visit(self._writable(), arguments.count("event", event), purpose, mood, company)

    def merge_places(self, keep: str, other: str) -> None:
        """Make two places one, for past and later visits alike. It has the id of `keep`."""
        arguments.check_texts(keep=keep, other=other)
        labels.merge_places(self._writable(), keep, other)

    @property
    def skipped(self) -> dict[str, int]:
        """How many records and fixes were left out, by reason."""
        return dict(+self._flushed().skipped)

    @property
    def last_seen(self) -> datetime | None:
        """The time of the last observation."""
        timeline = self._flushed()
        if not len(timeline.coverage.spans):
            return None
        zone = self._forecaster.zone() if len(timeline.events) else timeline.clock.zone
        return local_time(timeline.coverage.end, zone)

    def timeline(self) -> list[Event]:
        """All the events in order, the one in progress included."""
        return views.events_of(self._flushed(), self.bundle.event_types)

    def places(self) -> list[Place]:
        """The places stayed at, the one with the most hours first."""
        return views.places_of(self._flushed(), self.bundle.event_types)

    def days(self) -> list[Day]:
        """Each local day, with the place of each hour and how much of it was observed."""
        return views.days_of(self._flushed())

    def next_places(self, k: int = 5, now: Time | None = None) -> list[Guess]:
        """Where the next stay will be, the likeliest first. During a trip, that is its destination."""
        k, at = arguments.count("k", k), self._ask(now)
        return [] if at is None else self._forecaster.next_places(k, at)

    def next_categories(
        self, k: int = 5, level: Literal["low", "high"] = "low", now: Time | None = None
    ) -> list[Guess]:
        """What kind of place the next stay will be at: a whole path, or at the high level its first part."""
        if level not in ("low", "high"):
            raise InputError(f'level must be "low" or "high", not {level!r}')
        k, at = arguments.count("k", k), self._ask(now)
        return [] if at is None else self._forecaster.next_categories(k, at, high=level == "high")

    def next_events(self, k: int = 5, now: Time | None = None) -> list[Guess]:
        """The type of the event after the last one, the likeliest first."""
        k, at = arguments.count("k", k), self._ask(now)
        return [] if at is None else self._forecaster.next_events(k, at)

    def ends_at(self, now: Time | None = None) -> Interval | None:
        """When the event in progress ends. If the last event is over, that is the likeliest one to follow it."""
        at = self._ask(now)
        return None if at is None else self._forecaster.ends_at(at)

    def futures(self, width: int = 5, depth: int = 8, now: Time | None = None) -> list[Future]:
        """The `width` likeliest ways that the next `depth` events may go."""
        width, depth = arguments.count("width", width, MAX_WIDTH), arguments.count("depth", depth, MAX_DEPTH)
        at = self._ask(now)
        return [] if at is None else self._forecaster.futures(width, depth, at)

    def moments(self) -> list[Moment]:
        """The moments of the timeline so far. Each future has its own for what is under way and to come."""
        return self._forecaster.moments() if len(self._flushed().events) else []

    def surprise(self) -> float | None:
        """How unusual the latest event was at its time, from 0 to 1. About one in twenty is above 0.95."""
        return self._forecaster.surprise() if len(self._flushed().events) else None

    def forecast(self, now: Time | None = None) -> Forecast:
        """Every answer at once."""
        now = system_clock.time() if now is None else now
        if (at := self._ask(now)) is None:
            zone = self._timeline.clock.zone
            return Forecast(local_time(arguments.asked(now), zone), None, None, (), (), None, (), None, ())
        forecaster, timeline = self._forecaster, self._timeline
        return Forecast(
            at=local_time(at, forecaster.zone()),
            observation_age_s=max(0.0, at - float(timeline.coverage.end)),
            current=views.events_of(timeline, self.bundle.event_types, first=-1)[0],
            places=tuple(forecaster.next_places(5, at)),
            events=tuple(forecaster.next_events(5, at)),
            ends_at=forecaster.ends_at(at),
            futures=tuple(forecaster.futures(5, 8, at)),
            surprise=forecaster.surprise(),
            categories=tuple(forecaster.next_categories(5, at, high=False)),
        )

    def _empty_inbox(self, *, everything: bool) -> None:
        self._timeline.add_fixes(usable(self._inbox.take(everything=everything), self._timeline.skipped))

    def _flushed(self) -> Timeline:
        if self._inbox.fixes:
            self._empty_inbox(everything=True)
        return self._timeline

    def _writable(self) -> Timeline:
        if self._closed:
            raise WherenextError("this engine is closed")
        return self._flushed()

    def _ask(self, now: Time | None) -> float | None:
        """The time of a question, or `None` if there is no event to answer from."""
        at = system_clock.time() if now is None else arguments.asked(now)
        if not len(events := self._flushed().events):
            return None
        if now is None:
            at = max(at, float(events[-1]["start"]))  # A receiver's clock may run a little ahead of the device's.
        self._forecaster.check(at)
        return max(at, float(events[-1]["start"]))
