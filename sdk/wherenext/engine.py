"""The front door: observations go in, and a timeline and forecasts come out."""

import math
import os
import time as system_clock
from collections.abc import Callable
from datetime import date, datetime, tzinfo
from typing import Any, Literal, Self

from numpy.typing import ArrayLike

from wherenext import arguments, disclosure, views
from wherenext.announcer import Callback, Topic
from wherenext.arguments import Time, Times
from wherenext.bundle import Bundle, load_bundle
from wherenext.errors import InputError
from wherenext.observations import History
from wherenext.opening import open_timeline, zone_name
from wherenext.predict import sampling
from wherenext.predict.forecaster import Forecaster
from wherenext.results import Day, Event, Forecast, Future, Guess, Interval, Moment, Place
from wherenext.timeline import forgetting, labels
from wherenext.timeline.clock import local_time, parse_zone
from wherenext.timeline.settings import Settings
from wherenext.venues import Venues, load_venues

MAX_WIDTH, MAX_DEPTH = 256, 64
PathName = str | os.PathLike[str]


class Engine:
    """One person's timeline and forecasts. Any thread may call it.

    Times going in are aware datetimes or Unix seconds. `now=None` is the clock. See `docs/api.md`.

    Args:
        state: The file that keeps what the engine has seen, made if it is missing. `None` keeps it in memory only.
        bundle: A bundle or its path. By default, the starter.
        tz: The person's zone. By default it comes from the input's offsets, else its positions, else the device.
        settings: What counts as a stay. By default, what the bundle was trained with.
        venues: A venue table or its path, which gives places their categories.
        read_only: Read the state as it is now, also while another engine writes to it.
    """

    def __init__(
        self,
        state: PathName | None = None,
        bundle: Bundle | PathName | None = None,
        tz: str | tzinfo | None = None,
        *,
        settings: Settings | None = None,
        venues: Venues | PathName | None = None,
        read_only: bool = False,
    ) -> None:
        bundle = bundle if isinstance(bundle, Bundle) else load_bundle(bundle)
        self.venues = venues if isinstance(venues, Venues | None) else load_venues(venues)
        self._keeper, self.bundle = open_timeline(
            state, bundle, parse_zone(tz), settings, self.venues, read_only=read_only
        )
        self._forecaster = Forecaster(self._keeper.timeline, self.bundle)
        self._current: tuple[int, Event] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Store the last fixes, free the state file and take no more input. What is there can still be read."""
        with self._keeper as timeline:
            if self._keeper.has_store and len(timeline.events):
                self._forecaster.zone()  # The state keeps the answer for the next start.
            self._keeper.close("this engine is closed", save=True)

    def set_timezone(self, tz: str | tzinfo | None) -> None:
        """Tell the times of later events in this zone. `None` goes back to the default."""
        zone = parse_zone(tz)
        with self._keeper:
            self._keeper.changing().set_zone(zone)
            self._keeper.preferences.zone = zone_name(zone)

    def add_fix(self, time: Time, lat: float, lon: float, accuracy: float | None = None) -> None:
        """Add one live fix, with its accuracy in metres. Between two questions, fixes may be a minute out of order."""
        seconds, offset_s = arguments.observed(time)
        try:
            fix = seconds, float(lat), float(lon), float(accuracy or math.nan), offset_s
        except (OverflowError, TypeError, ValueError):
            raise InputError(f"lat, lon and accuracy must be numbers, not {lat!r}, {lon!r}, {accuracy!r}") from None
        self._keeper.add_fix(fix)

    def add_fixes(self, times: Times, lats: ArrayLike, lons: ArrayLike, accuracies: ArrayLike | None = None) -> None:
        """Add fixes in any order. Impossible ones are counted in `skipped`."""
        history = arguments.plausible(History(arguments.fixes_from(times, lats, lons, accuracies)))
        with self._keeper:
            self._keeper.changing().add_history(history)

    def add_file(
        self,
        path: PathName,
        *,
        user: str | None = None,
        progress: Callable[[int, int], None] | None = None,
        week_rollover: bool = False,
    ) -> None:
        """Add a location file, a visit table or a folder of them. `user` picks one person out of several."""
        from wherenext.readers import read

        self.add_history(read(path, user=user, tz=self.zone, progress=progress, week_rollover=week_rollover))

    def add_history(self, history: History) -> None:
        """Add what `wherenext.readers.read` returned. No callback hears of it."""
        history = arguments.plausible(history)
        for mode in {event.mode for event in history.events if event.mode}:
            self.bundle.event_types.index(mode, trip=True)
        with self._keeper.quietly() as timeline:
            timeline.add_history(history)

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
        visit = arguments.event_from(start, end, place=place, lat=lat, lon=lon, **texts)
        with self._keeper:
            self._keeper.changing().add_event(visit)

    def add_trip(self, start: Time, end: Time | None = None, mode: str = "car") -> None:
        """Add a trip as it is. Without `end` it lasts until the next event."""
        trip = arguments.event_from(start, end, mode=mode)
        self.bundle.event_types.index(mode or "", trip=True)
        with self._keeper:
            self._keeper.changing().add_event(trip)

    def end_event(self, time: Time) -> None:
        """End the visit or trip that was added without an end."""
        with self._keeper:
            self._keeper.changing().end_event(*arguments.observed(time))

    def label_place(
        self, place: str, *, name: str | None = None, type: str | None = None, category: str | None = None
    ) -> None:
        """Say what a place is, for past and later visits alike. `place` is an id or a name. "" removes a label."""
        arguments.check_texts(place=place, name=name, type=type, category=category)
        if type:
            self.bundle.event_types.check_stay(type)
        with self._keeper:
            labels.label_place(self._keeper.changing(), place, name, type, category)

    def label_visit(
        self, event: int, *, purpose: str | None = None, mood: str | None = None, company: str | None = None
    ) -> None:
        """Say more of the stay with this id. "" removes a label."""
        arguments.check_texts(purpose=purpose, mood=mood, company=company)
        with self._keeper:
            labels.label_visit(self._keeper.changing(), arguments.count("event", event), purpose, mood, company)

    def merge_places(self, keep: str, other: str) -> None:
        """Make two places one, for past and later visits alike. It has the id of `keep`."""
        arguments.check_texts(keep=keep, other=other)
        with self._keeper:
            labels.merge_places(self._keeper.changing(), keep, other)

    def forget(
        self, place: str | None = None, *, start: Time | None = None, end: Time | None = None, everything: bool = False
    ) -> None:
        """Erase a place by its id or name, the time from `start` up to `end`, or everything. It cannot be undone."""
        arguments.check_texts(place=place)
        if (place is not None) + (start is not None or end is not None) + bool(everything) != 1:
            raise InputError("say what to forget: a place, a time with a start or an end, or everything")
        span = arguments.span(start, end)
        with self._keeper.quietly() as timeline:
            if place is None:
                forgetting.forget_times(timeline, *span)
            else:
                forgetting.forget_place(timeline, labels.place_index(timeline, place))

    def set_retention(self, days: float | None) -> None:
        """From now on, forget what is older than this, counted from the last event. The state file remembers it."""
        with self._keeper:
            days = None if days is None else arguments.retention(days)
            self._keeper.changing()
            self._keeper.preferences.retention_days = days

    def export(self) -> dict[str, Any]:
        """All that is stored of the person, as JSON-ready values."""
        with self._keeper as timeline:
            return disclosure.everything(timeline, self.bundle.event_types, self._keeper.preferences)

    def on_arrival(self, callback: Callback) -> Callback:
        """Call this with each new stay, once it is certain. It can be used as a decorator."""
        return self._listen("arrival", callback)

    def on_departure(self, callback: Callback) -> Callback:
        """Call this with each stay as it is over."""
        return self._listen("departure", callback)

    def on_event(self, callback: Callback) -> Callback:
        """Call this with each stay, trip and gap as it is over."""
        return self._listen("event", callback)

    @property
    def zone(self) -> tzinfo | None:
        """The zone that was set, now or when the state was last open."""
        return self._keeper.timeline.clock.zone

    @property
    def settings(self) -> Settings:
        """What counts as a stay."""
        return self._keeper.timeline.settings

    @property
    def skipped(self) -> dict[str, int]:
        """How many records and fixes were left out, by reason."""
        with self._keeper as timeline:
            return dict(+timeline.skipped)

    @property
    def last_seen(self) -> datetime | None:
        """The time of the last observation."""
        with self._keeper as timeline:
            if (time := timeline.coverage.last_seen) == -math.inf:
                return None
            return local_time(time, self._forecaster.zone() if len(timeline.events) else self.zone)

    def timeline(self) -> list[Event]:
        """All the events in order, the one in progress included."""
        with self._keeper as timeline:
            return views.events_of(timeline, self.bundle.event_types)

    def places(self) -> list[Place]:
        """The places stayed at, the one with the most hours first."""
        with self._keeper as timeline:
            return views.places_of(timeline, self.bundle.event_types)

    def days(self) -> list[Day]:
        """Each local day, with the place of each hour and how much of it was observed."""
        with self._keeper as timeline:
            return views.days_of(timeline)

    def moments(self) -> list[Moment]:
        """The moments of the timeline so far. Each future has its own for what is under way and to come."""
        with self._keeper as timeline:
            return self._forecaster.moments() if len(timeline.events) else []

    def surprise(self) -> float | None:
        """How unusual the latest event was at its time, from 0 to 1. About one in twenty is above 0.95."""
        with self._keeper as timeline:
            return self._forecaster.surprise() if len(timeline.events) else None

    def next_places(self, k: int = 5, now: Time | None = None) -> list[Guess]:
        """Where the next stay will be, the likeliest first. During a trip, that is its destination."""
        with self._keeper:
            k, at = arguments.count("k", k), self._ask(now)
            return [] if at is None else self._forecaster.next_places(k, at)

    def next_categories(
        self, k: int = 5, level: Literal["low", "high"] = "low", now: Time | None = None
    ) -> list[Guess]:
        """What kind of place the next stay will be at: a whole path, or at the high level its first part."""
        if level not in ("low", "high"):
            raise InputError(f'level must be "low" or "high", not {level!r}')
        with self._keeper:
            k, at = arguments.count("k", k), self._ask(now)
            return [] if at is None else self._forecaster.next_categories(k, at, high=level == "high")

    def next_events(self, k: int = 5, now: Time | None = None) -> list[Guess]:
        """The type of the event after the last one, the likeliest first."""
        with self._keeper:
            k, at = arguments.count("k", k), self._ask(now)
            return [] if at is None else self._forecaster.next_events(k, at)

    def ends_at(self, now: Time | None = None) -> Interval | None:
        """When the event in progress ends. If the last event is over, that is the likeliest one to follow it."""
        with self._keeper:
            at = self._ask(now)
            return None if at is None else self._forecaster.ends_at(at)

    def futures(self, width: int = 5, depth: int = 8, now: Time | None = None) -> list[Future]:
        """The `width` likeliest ways that the next `depth` events may go."""
        width, depth = arguments.count("width", width, MAX_WIDTH), arguments.count("depth", depth, MAX_DEPTH)
        with self._keeper:
            at = self._ask(now)
            return [] if at is None else self._forecaster.futures(width, depth, at)

    def lifestyle(self, day: date | None = None, now: Time | None = None) -> list[Guess]:
        """What kind of day a local date was, or is so far. By default, the last whole day."""
        if not isinstance(day, date | None):
            raise InputError(f"day must be a datetime.date, not {day!r}")
        with self._keeper:
            at = self._ask(now)
            return [] if at is None else self._forecaster.lifestyle(day, at)

    def next_fix_s(self, now: Time | None = None) -> float:
        """In how many seconds another fix is worth its battery."""
        with self._keeper:
            at = self._ask(now)
            return sampling.MOVING_S if at is None else self._forecaster.next_fix_s(at)

    def forecast(self, now: Time | None = None) -> Forecast:
        """Every answer at once."""
        with self._keeper:
            if (at := self._ask(now)) is None:
                return Forecast(local_time(system_clock.time() if now is None else arguments.asked(now), self.zone))
            return self._forecaster.forecast(at, self._current_event())

    def _current_event(self) -> Event:
        timeline = self._keeper.timeline
        if self._current is None or self._current[0] != timeline.version:
            self._current = timeline.version, views.events_of(timeline, self.bundle.event_types, first=-1)[0]
        return self._current[1]

    def _listen(self, topic: Topic, callback: Callback) -> Callback:
        if not callable(callback):
            raise InputError(f"a callback must be a function, not {callback!r}")
        self._keeper.listen(topic, callback)
        return callback

    def _ask(self, now: Time | None) -> float | None:
        """The time of a question, or `None` if there is no event to answer from."""
        at = system_clock.time() if now is None else arguments.asked(now)
        if not len(events := self._keeper.timeline.events):
            return None
        if now is not None:  # The clock is not checked, as a receiver's may run a little ahead of the device's.
            self._forecaster.check(at)
        return max(at, float(events[-1]["start"]))
