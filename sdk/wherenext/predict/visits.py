"""A person's recent visits as columns, with the N-MMC kept up to date over them.

Only the last few thousand events count, so the work for a visit or a question does not grow with the years. The
window moves in fixed steps, so it depends on the timeline alone and not on when questions were asked.
"""

from typing import NamedTuple

import numpy as np

from wherenext.predict.markov import VISIT, Chain
from wherenext.timeline.builder import Timeline
from wherenext.timeline.events import CHECK_IN
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import weekdays_of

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
        place, start, end, offset_s, types, source = (
            events[field][rows] for field in ("place", "start", "end", "start_offset_s", "type", "source")
        )
        standard = timeline.ledger.words.stay_types[types]
        visits = Visits(place.astype(np.intp), start, end, start + offset_s, types, standard, source == CHECK_IN)
        if (learnt := self._learnt) < len(rows):
            new = np.empty(len(rows) - learnt, VISIT)
            new["start"], new["end"], new["place"] = start[learnt:], end[learnt:], place[learnt:]
            new["weekday"] = weekdays_of(visits.local[learnt:])
            if learnt:
                self.chain.last_end = end[learnt - 1]  # That visit may have been in progress when it was learnt.
            self.chain.learn(new)
            self._learnt = len(rows)
        return visits
