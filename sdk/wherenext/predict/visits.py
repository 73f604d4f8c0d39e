"""A person's recent visits as columns, with the N-MMC kept up to date over them.

Only the last few thousand events count, so the work for a visit or a question does not grow with the years. The
window moves in fixed steps, so it depends on the timeline alone and not on when questions were asked.
"""

from typing import NamedTuple

import numpy as np

from wherenext.predict.markov import VISIT, Chain
from wherenext.timeline.builder import Timeline
from wherenext.timeline.events import CHECK_IN, ONGOING
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import weekdays_of
from wherenext.timeline.words import Words

_STEP_EVENTS = 1024
_CHAIN_ORDER = 4


class Visits(NamedTuple):
    """Stays at known places, the oldest first. `local` is the start in local time, `type` is a word, and `standard` the
    standard type that it counts as.
    """

    place: Table
    start: Table
    end: Table
    local: Table
    type: Table
    standard: Table
    check_in: Table


class Question(NamedTuple):
    """When a question is asked. `left` is when the person left the last visit, or `None` if they may still be there."""

    now: float
    offset_s: int
    left: float | None


def visits_in(stays: Table, keys: Table, words: Words) -> Visits:
    """These stays, with `keys` as what tells their places apart."""
    start, end, types = (stays[field].copy() for field in ("start", "end", "type"))
    local, check_in = start + stays["start_offset_s"], stays["source"] == CHECK_IN
    return Visits(keys.astype(np.intp), start, end, local, types, words.stay_types[types], check_in)


def question_of(timeline: Timeline, visits: Visits, now: float, *, is_current: bool) -> Question:
    """The question at a time, where the last visit `is_current` or not. That visit is cut off at that time."""
    current, end = timeline.events[-1], float(visits.end[-1])
    there = is_current and (timeline.is_open or now < end)
    if visits.check_in[-2:].any() and (current["source"] == ONGOING or visits.check_in[-1]):
        there = False  # Nothing says how long someone who only checks in stays.
    visits.end[-1] = now if there else min(end, now)
    return Question(now, int(current["end_offset_s"]), None if there else min(end, now))


class RecentVisits:
    """Follows a timeline, learning each visit once."""

    def __init__(self, timeline: Timeline) -> None:
        self._timeline = timeline
        self.chain = Chain(_CHAIN_ORDER, timeline.settings.outing_gap_s)
        self._window, self._learnt = (0, 0), 0

    def update(self) -> Visits:
        """The visits as the timeline stands now."""
        timeline, events = self._timeline, self._timeline.events
        first = max(0, len(events) // _STEP_EVENTS - 2) * _STEP_EVENTS
        if (timeline.revision, first) != self._window:
            self.chain = Chain(_CHAIN_ORDER, timeline.settings.outing_gap_s)
            self._window, self._learnt = (timeline.revision, first), 0
        rows = first + np.flatnonzero(events["place"][first:] != NO_PLACE)
        stays = events.take(rows)
        place, start, end, *_ = visits = visits_in(stays, stays["place"], timeline.ledger.words)
        if (learnt := self._learnt) < len(rows):
            new = np.empty(len(rows) - learnt, VISIT)
            new["start"], new["end"], new["place"] = start[learnt:], end[learnt:], place[learnt:]
            new["weekday"] = weekdays_of(visits.local[learnt:])
            if learnt:
                self.chain.last_end = end[learnt - 1]  # That visit may have been in progress when it was learnt.
            self.chain.learn(new)
            self._learnt = len(rows)
        return visits
