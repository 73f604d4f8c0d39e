"""Answers questions about one timeline, working out each part once for as long as the timeline stands still."""

from datetime import datetime, tzinfo
from typing import Literal

import numpy as np

from wherenext.bundle import Bundle
from wherenext.errors import InputError
from wherenext.predict import beam, ending
from wherenext.predict.event_model import EventModel
from wherenext.predict.events import EventOutlook
from wherenext.predict.futures import Storyteller
from wherenext.predict.moments import find_moments
from wherenext.predict.places import Ranking, rank_places
from wherenext.predict.recorded import Lens
from wherenext.predict.visits import RecentVisits
from wherenext.results import Future, FutureEvent, Guess, Interval, Moment
from wherenext.timeline.builder import Timeline
from wherenext.timeline.clock import fixed_zone, local_time


class Forecaster:
    """Every question takes `now` in Unix seconds, and needs a timeline with at least one event."""

    def __init__(self, timeline: Timeline, bundle: Bundle) -> None:
        self._timeline, self._bundle = timeline, bundle
        self._model, self._recent = EventModel(bundle), RecentVisits(timeline)
        self._outlook: tuple[int, EventOutlook | None] = (-1, None)
        self._ranking: tuple[tuple[int, float], Ranking | None] = ((-1, 0.0), None)

    def check(self, now: float) -> None:
        """Refuse a time before the current event, for which the timeline would give the future away."""
        if now < (start := self._timeline.events[-1]["start"]) - 1e-3:
            asked, began = (local_time(time, self.zone()).isoformat(" ", "seconds") for time in (now, start))
            raise InputError(
                f"{asked} is before the current event began, at {began}: replay the data up to then in a new engine"
            )

    def zone(self) -> tzinfo:
        """The zone that forecasts are told in."""
        current = self._timeline.events[-1]
        return self._timeline.clock.zone_after(float(current["end"]), int(current["end_offset_s"]))

    def next_places(self, k: int, now: float) -> list[Guess]:
        ranking = self._rank(now)
        return ranking.top(k) if ranking else []

    def next_events(self, k: int, now: float) -> list[Guess]:
        chances, names = self._look().next_types(now, self._ended(now)), self._bundle.event_types.names
        chances = chances.astype(np.float64) / chances.sum(dtype=np.float64)
        best = np.argsort(-chances, kind="stable")[:k].tolist()
        return [Guess(names[kind], float(chances[kind])) for kind in best if chances[kind]]

    def ends_at(self, now: float) -> Interval:
        event, zone = self._look().underway(now, self._ended(now)), self.zone()
        lengths_s = ending.quantiles_s(event.prediction.durations, now - event.start)
        return Interval(*(local_time(event.start + length_s, zone) for length_s in lengths_s))

    def futures(self, width: int, depth: int, now: float) -> list[Future]:
        ended, zone, types = self._ended(now), self.zone(), self._bundle.event_types
        event, last = self._look().underway(now, ended), self._timeline.events[-1]
        local = event.start + last["end_offset_s"]
        levels = beam.search(self._model, event.prediction, local, width, depth)
        start = datetime.fromtimestamp(
            event.start, fixed_zone(int(last["end_offset_s" if ended else "start_offset_s"]))
        )
        place = None if ended or last["place"] < 0 else self._timeline.ledger.places.ids[last["place"]]
        current = FutureEvent("gap", None, start, None, None)
        if event.type < len(types):
            kind: Literal["stay", "trip"] = "trip" if types.is_trip[event.type] else "stay"
            current = FutureEvent(kind, types.names[event.type], start, None, place)
        return Storyteller(self._timeline, types, self._rank(now), zone).tell(levels, current, now, recorded=not ended)

    def moments(self) -> list[Moment]:
        events = self._timeline.events
        return find_moments(Lens(events, self._timeline.ledger, self._bundle.event_types).stays(events))

    def surprise(self) -> float | None:
        return self._look().surprise()

    def _ended(self, now: float) -> bool:
        return not self._timeline.is_open and bool(now >= self._timeline.events[-1]["end"])

    def _look(self) -> EventOutlook:
        timeline, (version, outlook) = self._timeline, self._outlook
        if outlook is None or version != timeline.version:
            outlook = EventOutlook(self._model, timeline.events, timeline.ledger.words.texts, outlook)
            self._outlook = timeline.version, outlook
        return outlook

    def _rank(self, now: float) -> Ranking | None:
        if self._ranking[0] != (key := (self._timeline.version, now)):
            self._ranking = key, rank_places(self._timeline, self._recent, self._bundle, now)
        return self._ranking[1]
