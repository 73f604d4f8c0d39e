"""What kind of day it is: which of the bundle's lifestyles a whole day, or today so far, belongs to."""

import math
from datetime import date
from typing import NamedTuple

import numpy as np

from wherenext.bundle import Bundle
from wherenext.predict.day_tokens import NO_RECORD, TO_COME, facts_of, is_enough, known_until, tokens_of
from wherenext.results import Guess
from wherenext.timeline.builder import Timeline
from wherenext.timeline.clock import offset_in
from wherenext.timeline.settings import DAY_S, HOUR_S

MODEL_NAME = "lifestyles"
EPOCH = date(1970, 1, 1).toordinal()


class Lifestyle(NamedTuple):
    """A kind of day. `typical_day` has a meaning for each hour, and `share` is its part of the days it was found in."""

    name: str
    description: str
    typical_day: tuple[str, ...]
    share: float


def lifestyles_of(bundle: Bundle) -> list[Lifestyle]:
    """The lifestyles that a bundle tells apart, the commonest first."""
    stored = bundle.models[MODEL_NAME].settings["lifestyles"] if MODEL_NAME in bundle.models else []
    return [Lifestyle(name, description, tuple(hours), share) for name, description, hours, share in stored]


class _Answer(NamedTuple):
    """`key` is everything that `row` depends on."""

    key: object
    row: list[int]
    guesses: list[Guess]


class LifestyleModel:
    """Names the days of one timeline. `now` is in Unix seconds."""

    def __init__(self, timeline: Timeline, bundle: Bundle) -> None:
        self._timeline, self._bundle = timeline, bundle
        self._names = [lifestyle.name for lifestyle in lifestyles_of(bundle)]
        # The latest answers for today and for a whole day, so that asking for both costs neither its place.
        self._latest = [_Answer(None, [], [])] * 2
        self._offset = (-1, 0.0), 0

    def guesses(self, day: date, now: float) -> list[Guess]:
        """Every lifestyle, the likeliest first. It is empty if too little of the day was observed by `now`."""
        timeline, number = self._timeline, day.toordinal() - EPOCH
        if not (self._names and len(events := timeline.events)):
            return []
        hours = max(0, min(24, math.ceil((self._local(now) - number * DAY_S) / HOUR_S)))
        facts, latest = facts_of(events, timeline.coverage.spans.view, number, now), self._latest[hours == 24]
        if (key := (hours, facts.key())) != latest.key:
            row = tokens_of(facts, timeline.ledger.words)[:hours]
            if 0 < hours < 24 and row[-1] == NO_RECORD:  # This hour's first fix may be yet to come.
                row.pop()
            guesses = latest.guesses if row == latest.row else self._ask(row)
            latest = self._latest[hours == 24] = _Answer(key, row, guesses)
        return list(latest.guesses)

    def today(self, now: float) -> date:
        """The local day that `now` is in. The timeline must have an event."""
        return date.fromordinal(EPOCH + int(self._local(now) // DAY_S))

    def last_whole_day(self, now: float) -> date | None:
        """The latest day that is over by `now`, and that the timeline had begun by noon of and reaches the noon of."""
        if not len(events := self._timeline.events):
            return None
        reach = known_until(events, now) + int(events[-1]["end_offset_s"])
        day = int(min(self._local(now) - DAY_S, reach - DAY_S / 2) // DAY_S)
        began = events[0]["start"] + events[0]["start_offset_s"]
        return date.fromordinal(EPOCH + day) if began <= (day + 0.5) * DAY_S else None

    def _local(self, now: float) -> float:
        if self._offset[0] != (key := (self._timeline.version, now)):
            last = self._timeline.events[-1]
            self._offset = (
                key,
                offset_in(self._timeline.clock.zone_after(float(last["end"]), int(last["end_offset_s"])), now),
            )
        return now + self._offset[1]

    def _ask(self, tokens: list[int]) -> list[Guess]:
        if not is_enough(tokens):
            return []
        row = np.array([tokens + [TO_COME] * (24 - len(tokens))], np.float32)
        chances = self._bundle.models[MODEL_NAME](row)[0].tolist()
        total = sum(chances)
        ranked = sorted(zip(self._names, chances, strict=True), key=lambda pair: -pair[1])
        return [Guess(name, chance / total) for name, chance in ranked]
