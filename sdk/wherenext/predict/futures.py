"""Turns the beam's hypotheses into futures with clock times, places and moments."""

from datetime import datetime
from itertools import accumulate

import numpy as np

from wherenext.bundle.event_types import EventTypes
from wherenext.observations import MODES
from wherenext.predict.ending import WallClock
from wherenext.predict.moments import Stay, find_moments
from wherenext.predict.places import Ranking
from wherenext.predict.recorded import Lens
from wherenext.results import Future, FutureEvent
from wherenext.timeline.builder import Timeline
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.stays import STAY
from wherenext.timeline.words import HOME

_RECENT_EVENTS = 600
_TOUR_EVENTS = 32
_PLACES_A_TYPE = 4


class Storyteller:
    """Tells futures that go on from the timeline's last tour."""

    def __init__(self, timeline: Timeline, types: EventTypes) -> None:
        events, ledger = timeline.events[-_RECENT_EVENTS:], timeline.ledger
        self._types, self._words, self._ids = types, ledger.words.texts, ledger.places.ids
        self._lens = Lens(events, ledger, types)
        stays = np.flatnonzero(events["kind"] == STAY)
        homes = np.flatnonzero(ledger.words.stay_types[events["type"]] == HOME)
        self._past = self._lens.stays(events[homes[-1] if len(homes) else -_TOUR_EVENTS :])
        self._last_place = int(events[stays[-1]]["place"]) if len(stays) else NO_PLACE
        self._candidates: dict[int, list[int]] = {}

    def tell(
        self,
        levels: Table,
        ranking: Ranking | None,
        current: FutureEvent,
        clock: WallClock,
        now: float,
        *,
        recorded: bool,
    ) -> list[Future]:
        """A future for each hypothesis at the last level. `current` is `recorded` if the timeline has it."""
        rows, futures, self._candidates = levels.tolist(), [], self._by_type(ranking)
        for choice in rows[-1]:
            path = [choice]
            for level in rows[-2::-1]:
                path.append(level[path[-1][3]])
            if choice[0] > 0:
                lengths_s, kinds = [step[2] for step in path[::-1]], [step[4] for step in path[::-1]]
                times = clock.times(list(accumulate(lengths_s)), now)
                futures.append(self._future(choice[0], current._replace(end=times[0]), kinds, times, now, recorded))
        return futures

    def _future(
        self, chance: float, current: FutureEvent, kinds: list[int], times: list[datetime], now: float, recorded: bool
    ) -> Future:
        stays, events, been = self._past.copy(), [], [self._last_place]
        if current.kind == "stay" and recorded:
            stays[-1] = stays[-1]._replace(end=times[0])
        elif current.kind == "stay":
            stays.append(Stay(self._lens.standard(current.type or ""), current.start, times[0]))
        for kind, start, end in zip(kinds, times, [*times[1:], None], strict=True):
            name, standard = self._types.names[kind], self._types.stands_for[kind]
            if standard in MODES:
                events.append(FutureEvent("trip", name, start, end, None))
                continue
            candidates = self._candidates.get(kind, [NO_PLACE])
            if standard in ("home", "work"):
                place, been = candidates[0], []
            else:  # A round of stops goes to each place once before it goes to any again.
                place = min(candidates, key=been.count)
                been.append(place)
            away = (
                self._lens.away[place] if place != NO_PLACE else bool(stays) and stays[-1].away and standard != "home"
            )
            events.append(FutureEvent("stay", name, start, end, None if place == NO_PLACE else self._ids[place]))
            stays.append(Stay(standard, start, end or start, None, bool(away), bool(self._lens.often[place])))
        moments = tuple(moment for moment in find_moments(stays) if moment.end.timestamp() >= now)
        return Future(chance, current, tuple(events), moments)

    def _by_type(self, ranking: Ranking | None) -> dict[int, list[int]]:
        """The likeliest few places of each type."""
        candidates: dict[int, list[int]] = {}
        if ranking:
            order = np.argsort(-ranking.chances[: len(ranking.types)], kind="stable")
            types = ranking.types[order]
            for word in set(types.tolist()) - {0}:
                kind = self._types.index(self._words[word], trip=False)
                candidates[kind] = order[types == word][:_PLACES_A_TYPE].tolist()
        return candidates
