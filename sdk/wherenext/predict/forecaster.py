"""Answers questions about one timeline, working out each part once for as long as the timeline stands still."""

from collections.abc import Callable
from datetime import date, datetime, tzinfo
from functools import cached_property, wraps
from typing import Any, TypeVar, cast

import numpy as np

from wherenext.bundle import Bundle
from wherenext.errors import InputError
from wherenext.predict import beam, ending, sampling, underway
from wherenext.predict.categories import CategoryModel, Chances
from wherenext.predict.event_model import EventModel
from wherenext.predict.events import EventOutlook
from wherenext.predict.futures import Storyteller
from wherenext.predict.lifestyle import LifestyleModel
from wherenext.predict.moments import find_moments
from wherenext.predict.places import Ranking, rank_places
from wherenext.predict.recorded import Lens
from wherenext.predict.visits import RecentVisits
from wherenext.results import Event, Forecast, Future, FutureEvent, Guess, Interval, Moment
from wherenext.timeline.builder import Timeline
from wherenext.timeline.clock import fixed_zone, local_time
from wherenext.timeline.events import TRACKED
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.stays import GAP, STAY
from wherenext.timeline.words import NO_WORD

Method = TypeVar("Method", bound=Callable[..., Any])


def _kept(method: Method) -> Method:
    """Keep the latest answer for as long as the timeline and the arguments stay the same."""

    @wraps(method)
    def answer(self: "Forecaster", *arguments: float) -> Any:
        key, kept = (self._timeline.version, arguments), self._answers.get(method.__name__)
        if kept is None or kept[0] != key:
            kept = self._answers[method.__name__] = key, method(self, *arguments)
        return kept[1]

    return cast(Method, answer)


class Forecaster:
    """Every question takes `now` in Unix seconds, and needs a timeline with at least one event."""

    def __init__(self, timeline: Timeline, bundle: Bundle) -> None:
        self._timeline, self._bundle = timeline, bundle
        self._model, self._recent = EventModel(bundle), RecentVisits(timeline)
        self._outlook: EventOutlook | None = None
        self._answers: dict[str, tuple[object, Any]] = {}

    @cached_property
    def _categories(self) -> CategoryModel:
        return CategoryModel(self._timeline, self._bundle)

    @cached_property
    def _days(self) -> LifestyleModel:
        return LifestyleModel(self._timeline, self._bundle)

    def check(self, now: float) -> None:
        """Refuse a time before the current event, for which the timeline would give the future away."""
        if now < (start := self._timeline.events[-1]["start"]) - 1e-3:
            asked, began = (local_time(time, self.zone()).isoformat(" ", "seconds") for time in (now, start))
            raise InputError(
                f"{asked} is before the current event began, at {began}: replay the data up to then in a new engine"
            )

    @_kept
    def zone(self) -> tzinfo:
        """The zone that forecasts are told in."""
        current = self._timeline.events[-1]
        return self._timeline.clock.zone_after(float(current["end"]), int(current["end_offset_s"]))

    def forecast(self, now: float, current: Event) -> Forecast:
        return Forecast(
            at=local_time(now, self.zone()),
            observation_age_s=max(0.0, now - float(self._timeline.coverage.last_seen)),
            current=current,
            places=tuple(self.next_places(5, now)),
            events=tuple(self.next_events(5, now)),
            ends_at=self.ends_at(now),
            futures=tuple(self.futures(5, 8, now)),
            surprise=self.surprise(),
            categories=tuple(self.next_categories(5, now, high=False)),
            lifestyle=tuple(self.lifestyle(None, now)[:5]),
            today=tuple(self.lifestyle(self._days.today(now), now)[:5]),
            next_fix_s=self.next_fix_s(now),
        )

    def next_fix_s(self, now: float) -> float:
        if not sampling.is_settled(self._timeline):
            return sampling.MOVING_S
        return sampling.wait_s(self.ends_at(now), now)

    def next_places(self, k: int, now: float) -> list[Guess]:
        ranking = self._rank(now)
        return ranking.top(k) if ranking else []

    def next_categories(self, k: int, now: float, *, high: bool) -> list[Guess]:
        if (chances := self._kinds(now)) is None:
            return []
        return (chances.at_high_level() if high else chances).top(k)

    def next_events(self, k: int, now: float) -> list[Guess]:
        if self._ended(now):
            chances = self._following(now)
        else:
            _, durations, next_types = self._underway(now).prediction
            chances = durations.reshape(len(next_types), -1).sum(axis=1) @ next_types
        chances, names = chances.astype(np.float64) / chances.sum(dtype=np.float64), self._bundle.event_types.names
        best = np.argsort(-chances, kind="stable")[:k].tolist()
        return [Guess(names[kind], float(chances[kind])) for kind in best if chances[kind]]

    @_kept
    def ends_at(self, now: float) -> Interval:
        event = self._underway(now)
        return Interval(*event.clock.times(ending.quantiles_s(event.prediction.durations, ending.QUANTILES), now))

    def futures(self, width: int, depth: int, now: float) -> list[Future]:
        event, last, types = self._underway(now), self._timeline.events[-1], self._bundle.event_types
        levels = beam.search(self._model, event.prediction, event.clock.start + event.clock.offset_s, width, depth)
        if ended := self._ended(now):
            start, place = datetime.fromtimestamp(event.clock.start, fixed_zone(event.clock.offset_s)), None
        else:
            start = datetime.fromtimestamp(last["start"], fixed_zone(int(last["start_offset_s"])))
            place = None if last["place"] == NO_PLACE else self._timeline.ledger.places.ids[last["place"]]
        current = FutureEvent(
            "trip" if types.is_trip[event.type] else "stay", types.names[event.type], start, None, place
        )
        return self._storyteller().tell(levels, self._rank(now), current, event.clock, now, recorded=not ended)

    def lifestyle(self, day: date | None, now: float) -> list[Guess]:
        day = day or self._days.last_whole_day(now)
        return self._days.guesses(day, now) if day else []

    def moments(self) -> list[Moment]:
        events = self._timeline.events
        return find_moments(Lens(events, self._timeline.ledger, self._bundle.event_types).stays(events))

    @_kept
    def surprise(self) -> float | None:
        return self._look().surprise()

    @_kept
    def _ended(self, now: float) -> bool:
        """Whether the last event is over. A gap is the last only because fixes have resumed."""
        last = self._timeline.events[-1]
        return bool(last["kind"] == GAP or (not self._timeline.is_open and now >= last["end"]))

    @_kept
    def _underway(self, now: float) -> underway.Underway:
        if self._ended(now):
            return underway.presumed(self._look(), self._following(now), now, self.zone())
        event = underway.recorded(self._look(), now, self.zone())
        next_types = self._with_destinations(event.prediction.next_types, now)
        return event._replace(prediction=event.prediction._replace(next_types=next_types))

    @_kept
    def _following(self, now: float) -> Table:
        last = self._timeline.events[-1]
        return self._with_destinations(self._look().following(last["end"] - last["start"]), now)

    def _with_destinations(self, next_types: Table, now: float) -> Table:
        """Away from a stay, the fixes say where the person is heading. The LSTM keeps the share of unknown places."""
        last, types = self._timeline.events[-1], self._bundle.event_types
        if last["source"] != TRACKED or last["kind"] == STAY or (ranking := self._rank(now)) is None:
            return next_types
        known, words = np.zeros(len(types)), self._timeline.ledger.words.texts
        for word in set(ranking.types.tolist()) - {NO_WORD}:
            known[types.index(words[word], trip=False)] += ranking.chances[np.flatnonzero(ranking.types == word)].sum()
        blended: Table = known + max(0.0, 1 - known.sum()) * next_types
        return blended

    @_kept
    def _look(self) -> EventOutlook:
        events, words = self._timeline.events, self._timeline.ledger.words.texts
        self._outlook = EventOutlook(self._model, events, len(events), words, self._outlook)
        return self._outlook

    @_kept
    def _rank(self, now: float) -> Ranking | None:
        return rank_places(self._timeline, self._recent, self._bundle, now)

    @_kept
    def _kinds(self, now: float) -> Chances | None:
        return self._categories.chances(self._rank(now), now)

    @_kept
    def _storyteller(self) -> Storyteller:
        return Storyteller(self._timeline, self._bundle.event_types)
