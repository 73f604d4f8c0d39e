"""Keeps one person's timeline up to date as fixes and given events arrive, in order or late."""

import itertools
import math
from collections import Counter
from collections.abc import Container, Iterator, Mapping
from contextlib import contextmanager
from datetime import tzinfo
from typing import NamedTuple

import numpy as np

from wherenext.errors import InputError
from wherenext.observations import Fixes, GivenEvent, History
from wherenext.timeline import backfill
from wherenext.timeline.clock import Clock
from wherenext.timeline.coverage import SPAN, Coverage
from wherenext.timeline.events import CHECK_IN, EVENT, GIVEN, ONGOING, TRACKED
from wherenext.timeline.ledger import Ledger, gaps_between
from wherenext.timeline.roles import GROWTH_STEP_S, infer_types
from wherenext.timeline.rows import Record, Table, join
from wherenext.timeline.settings import DAY_S, Settings
from wherenext.timeline.stays import GAP, STAY
from wherenext.timeline.surroundings import Categorise, look_up_places
from wherenext.timeline.tracker import Found, Tracker
from wherenext.timeline.words import Words

_FORGOTTEN = "at a time that was forgotten"
_SLICE = 1 << 18  # Fixes are gathered this many at a time, so that a large file is never copied whole.


class _Settled(NamedTuple):
    """The ledger as it was before the tracker's provisional events were shown in it."""

    events: int
    legs: int
    next_id: int
    last: Table


class Timeline:
    """A person's events. Read them through `events`, which brings the event in progress up to date first.

    Attributes:
        version: Rises with every change.
        revision: Rises when the past changes, as opposed to the latest events.
        forgettings: Rises when something is forgotten.
        changed_since: The types of stays have yet to be worked out for changes from this time on.
        retyped_since: Types from this time on have been worked out anew since a store last reset it.
        skipped: How many observations were left out, by reason.
    """

    def __init__(
        self,
        settings: Settings,
        zone: tzinfo | None,
        stands_for: Mapping[str, str],
        categorise: Categorise | None = None,
    ) -> None:
        self.settings, self._categorise = settings, categorise
        self._settings = self.settings.record()
        self.ledger, self.coverage, self.clock = Ledger(self._settings, Words(stands_for)), Coverage(), Clock(zone)
        self.skipped: Counter[str] = Counter()
        self.version = self.revision = self.forgettings = self._segments = 0
        self.tracker: Tracker | None = None
        self.continues = False  # Whether the tracker's first segment may be more of the last settled event.
        self._settled: _Settled | None = None
        self._typed: tuple[object, ...] | None = None  # What the types were last worked out from.
        self.changed_since = self.retyped_since = math.inf

    @property
    def events(self) -> Table:
        if self.changed_since < math.inf or (self.tracker and not self._settled):
            self.update()
        return self.ledger.events.view

    def update(self) -> None:
        """Show the events under way, and work out the types that the latest changes bear on."""
        ledger = self.ledger
        if self.tracker and not self._settled:
            self._show_under_way(self.tracker)
        if ledger.events.count and self.changed_since < math.inf:
            since = -math.inf if ledger.retyped else self.changed_since
            if self._categorise:
                since = look_up_places(ledger, self._categorise, since, last_is_open=self._last_is_open)
            if self._may_change_types(since):
                since = infer_types(ledger.events.view, ledger.places.rows.view, ledger.words.meanings, since)
            self.changed_since, self.retyped_since, ledger.retyped = math.inf, min(self.retyped_since, since), False

    def _may_change_types(self, since: float) -> bool:
        """Not if fixes have only made the latest stay a little longer, or gone on with the trip after it."""
        before, self._typed = self._typed, None
        if self._settled and self._settled.events:
            stay = self.ledger.events.buffer[self._settled.events - 1]
            if stay["kind"] == STAY and stay["source"] == TRACKED:
                place = self.ledger.places.rows.buffer[stay["place"]]
                self._typed = (
                    self.revision,
                    stay["id"],
                    (stay["end"] - stay["start"]) // GROWTH_STEP_S,
                    place["map_category"],
                )
                return bool(since < stay["start"] or self._typed != before)
        return True

    def settled(self) -> Ledger:
        """The ledger without the events that later fixes may take back, until `events` is read again."""
        self._hide_under_way()
        return self.ledger

    @property
    def finished_count(self) -> int:
        """How many of the events are over for good."""
        count = len(self.events)
        if self._settled:
            count = self._settled.events
            return count - int(count > 0 and self.continues)
        if (last := self.ledger.last) is None:
            return 0
        may_resume = last["source"] == TRACKED and last["kind"] == STAY and last["end"] >= self.coverage.end
        return count - int(last["source"] == ONGOING or may_resume)

    @property
    def milestone(self) -> tuple[int, int, bool]:
        """Changes when fixes finish an event, confirm a stay or fill a hole. It brings nothing up to date."""
        return self.revision, self._segments, bool(self.tracker and self.tracker.staying)

    @property
    def is_open(self) -> bool:
        """Whether the last event is still in progress."""
        return bool(len(self.events)) and self._last_is_open

    @property
    def _last_is_open(self) -> bool:
        return bool(self.tracker or self.ledger.events.view[-1]["source"] != GIVEN)

    @contextmanager
    def revising(self, since: float) -> Iterator[Ledger]:
        """Gives the ledger with its settled events, among them every stay, to change from a time on."""
        self._hide_under_way()
        yield self.ledger
        self.changed_since = min(self.changed_since, since)
        self.version += 1
        self.revision += 1

    def set_zone(self, zone: tzinfo | None) -> None:
        self.clock.zone = zone
        self.version += 1

    def add_history(self, history: History) -> None:
        """Add what a file held. What the timeline has observed already is left out."""
        self.skipped.update(history.skipped)
        covered = self.coverage.end
        late = [event for event in history.events if _is_before(event, covered)]
        self._backfill_events(late)
        for event in history.events:
            if not _is_before(event, covered):
                self._append(event)
        self.add_fixes(history.fixes)

    def add_event(self, event: GivenEvent) -> None:
        """Add one given event. It may overlap the given event before it, or cut short a tracked one."""
        last = self.events[-1] if self.tracker and len(self.events) else self.ledger.last
        if event.start < self.coverage.forgotten_until:
            in_order = False
        elif last is None or event.start >= self.coverage.end:
            in_order = event.start >= self.coverage.end or event.end is None
        elif last["source"] == TRACKED:
            in_order = event.start > last["start"] and (event.end is None or event.end > self.coverage.end)
        else:
            in_order = event.start >= last["start"]
        if in_order:
            self._append(event)
        else:
            self._backfill_events([event])

    def end_event(self, time: float, offset_s: int) -> None:
        """End the event that was given without an end."""
        if not len(self.events) or self.events[-1]["source"] != ONGOING:
            raise InputError("there is no event to end: the last one was not added without an end")
        if time < self.events[-1]["start"]:
            raise InputError("the end is before the start of the event in progress")
        self.settle()
        last = self.ledger.events.view[-1]
        self._end_at(last, time, self.clock.offset_s(time, offset_s, math.nan, math.nan), GIVEN)

    def add_fixes(self, fixes: Fixes) -> None:
        """Add usable fixes in any order."""
        in_order = bool((fixes.time[1:] >= fixes.time[:-1]).all())
        order = None if in_order else np.argsort(fixes.time, kind="stable")
        for start in range(0, len(fixes), _SLICE):
            rows = slice(start, start + _SLICE)
            part = fixes[rows if order is None else order[rows]]
            late = int(np.searchsorted(part.time, self.coverage.end, "right"))
            if late:
                self._backfill_fixes(part[:late])
            if late < len(part):
                self._track(part[late:])

    def _track(self, fixes: Fixes) -> None:
        self._hide_under_way()
        self.tracker = self.tracker or self._new_tracker(float(fixes.time[0]))
        finished = self.tracker.feed(fixes)
        if len(finished.segments):
            self._store(finished, closed=True)
            self._segments += len(finished.segments)
        self._cover(fixes)
        self.version += 1

    def _cover(self, fixes: Fixes) -> None:
        if len(times := fixes.time[self._precise(fixes)]):
            self.coverage.add_times(times, self.settings.silence_s)

    def _precise(self, fixes: Fixes) -> Table | slice:
        return slice(None) if fixes.accuracy_m is None else ~(fixes.accuracy_m > self.settings.max_accuracy_m)

    def _new_tracker(self, first_time: float) -> Tracker:
        tracker, last = Tracker(self._settings, self.skipped), self.ledger.last
        self.continues = last is not None and last["source"] == ONGOING and self._goes_on(last, first_time)
        if last is not None and last["end"] >= self.coverage.end and not math.isnan(last["lat"]):
            if last["kind"] == STAY:
                tracker.feed(backfill.anchors(last, [last["end"] - self.settings.min_stay_s, last["end"]]))
                self.continues = True
            elif last["source"] != ONGOING:
                tracker.feed(backfill.anchors(last, [last["end"]]))
        return tracker

    def _goes_on(self, ongoing: Record, resumed: float) -> bool:
        """Whether fixes that begin at this time may be more of an event that was given without an end.

        If they come too late even to say when it ended, it is closed where it was last seen.
        """
        wait_s, is_stay = resumed - self.coverage.end, ongoing["kind"] == STAY
        if wait_s <= (self.settings.max_silence_s if is_stay else DAY_S):
            return bool(not is_stay or wait_s <= self.settings.silence_s)
        ongoing["source"] = CHECK_IN if is_stay and ongoing["end"] == ongoing["start"] else GIVEN
        return False

    def _store(self, found: Found, *, closed: bool) -> None:
        """Enter the tracker's segments. Unless they are `closed`, the first one may come again."""
        ledger, last = self.ledger, self.ledger.last
        rows, segments = ledger.tracked_rows(found, self.clock), found.segments
        self.changed_since = min(self.changed_since, rows[0]["start"] if last is None else last["start"])
        if last is not None and self.continues and rows[0]["kind"] == last["kind"]:
            last["end"], last["end_offset_s"] = rows[0]["end"], rows[0]["end_offset_s"]
            if last["source"] == TRACKED:
                last["lat"], last["lon"] = rows[0]["lat"], rows[0]["lon"]
            if last["source"] == ONGOING and (closed or len(rows) > 1):
                last["source"] = GIVEN
            rows, segments = rows[1:], segments[1:]
        elif last is not None and last["source"] == ONGOING:
            self._end_at(last, rows[0]["start"], rows[0]["start_offset_s"], GIVEN)
        self.continues &= not closed
        ledger.place_stays(rows, segments)
        ledger.enter(rows)

    def _show_under_way(self, tracker: Tracker) -> None:
        ledger, found = self.ledger, tracker.under_way()
        shown = not len(found.segments)
        if tracker.staying and not (self.continues and ledger.events.view[-1]["kind"] == STAY):
            # A confirmed stay is entered for good, so that its place is made once.
            self._store(Found(found.segments[:1], found.routes[:1], found.legs[:0]), closed=False)
            self.continues, shown = True, len(found.segments) == 1
        self._settled = _Settled(len(ledger.events), len(ledger.legs), ledger.next_id, ledger.events.view[-1:].copy())
        if not shown:
            self._store(found, closed=False)
        if (last := ledger.last) is None or not len(tracker.points):
            return
        latest = tracker.points[-1]
        if last["end"] >= latest["time"] or last["source"] == ONGOING:
            last["end"] = max(last["end"], self.coverage.end)
        else:
            ahead = np.zeros(1, EVENT)
            ahead["start"] = self.coverage.end
            ahead["start_offset_s"] = self.clock.offset_s(*latest[["time", "offset_s", "lat", "lon"]].item())
            ledger.enter(gaps_between(ledger.events.view[-1:], ahead))

    def _hide_under_way(self) -> None:
        if self._settled:
            ledger = self.ledger
            ledger.events.count, ledger.legs.count, ledger.next_id, last = self._settled
            for field in ("type", "category"):  # These were worked out since.
                last[field] = ledger.events.view[field][-1:]
            ledger.events.view[-1:] = last
            self.changed_since = min(self.changed_since, *last["start"], math.inf)
            self._settled = None

    def settle(self) -> None:
        """Keep the events under way as they stand, and stop tracking."""
        if self.tracker:
            if len(self.events) and self.events[-1]["kind"] == GAP:
                self.ledger.events.count -= 1
            self.tracker = self._settled = None

    def _append(self, event: GivenEvent) -> None:
        self.settle()
        ledger = self.ledger
        row, last = ledger.given_row(event, self.clock), ledger.last
        ledger.enter_one(row)
        new = ledger.events.view[-1]
        if last is not None:
            last = ledger.events.view[-2]
            if last["source"] == ONGOING and last["kind"] == new["kind"] == STAY and last["end"] == last["start"]:
                last["source"] = CHECK_IN
            elif last["source"] == ONGOING:
                self._end_at(last, event.start, new["start_offset_s"], GIVEN)
            elif last["source"] == TRACKED and last["end"] > event.start:
                self._end_at(last, event.start, new["start_offset_s"], TRACKED)
            elif last["source"] == TRACKED:
                ledger.events.count -= 1
                ledger.enter(np.array([row], EVENT))
        self.coverage.add(event.start, event.start if event.end is None else event.end)
        self.changed_since = min(self.changed_since, event.start)
        self.version += 1

    def _end_at(self, event: Record, time: float, offset_s: int, source: int) -> None:
        event["end"], event["end_offset_s"], event["source"] = time, offset_s, source
        if source == GIVEN:
            self.coverage.add(event["start"], time)
        self.changed_since = min(self.changed_since, event["start"])
        self.version += 1

    def _backfill_events(self, events: list[GivenEvent]) -> None:
        if len(self.coverage.forgotten) and events:
            gone = self.coverage.is_forgotten(np.array([event.start for event in events]))
            self.skipped[_FORGOTTEN] += int(np.count_nonzero(gone))
            events = list(itertools.compress(events, ~gone))
        if not events:
            return
        rows = backfill.fit_events(self.ledger, events, *self.coverage.holes(), Clock(self.clock.zone))
        if len(rows) < len(events):
            self.skipped["event at a time that the timeline already covers"] += len(events) - len(rows)
        if len(rows):
            spans = np.array(rows[["start", "end"]].tolist(), SPAN)
            self.make_way(spans["end"].max())
            edges = {edge for event in events for edge in (event.start, event.end)}
            self._splice(rows, spans, {*rows["start"].tolist(), *rows["end"].tolist()} - edges)
            self.coverage.add_all(spans)

    def _backfill_fixes(self, fixes: Fixes) -> None:
        self.skipped[_FORGOTTEN] += int(np.count_nonzero(self.coverage.is_forgotten(fixes.time)))
        holes = list(backfill.fixes_by_hole(fixes[self._precise(fixes)], *self.coverage.holes()))
        if not holes:
            return
        self.make_way(holes[-1][1])
        clock = Clock(self.clock.zone)
        rows = [backfill.track_hole(self.ledger, *hole, self._settings, clock, self.skipped) for hole in holes]
        self._splice(join(rows), np.array([hole[:2] for hole in holes], SPAN), ())
        self.coverage.add_times(np.concatenate([hole[2].time for hole in holes]), self.settings.silence_s)

    def make_way(self, until: float) -> None:
        """Leave only settled events in the ledger, settling those under way if late data reaches them."""
        if self.tracker and len(self.events):
            self._hide_under_way()
            if (last := self.ledger.last) is not None and until < last["start" if self.continues else "end"]:
                return
        self.settle()

    def _splice(self, rows: Table, cuts: Table, clipped: Container[float]) -> None:
        backfill.splice(self.ledger, rows, cuts, self.settings.min_stay_s, clipped)
        self.changed_since = -math.inf
        self.version += 1
        self.revision += 1


def _is_before(event: GivenEvent, covered: float) -> bool:
    return event.start < covered or (event.start == covered and not (event.end or 0) > covered)
