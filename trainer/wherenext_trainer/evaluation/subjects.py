"""Reads the people to replay, joins each to their earlier history, and says which of their events are scored."""

import math
from collections import Counter
from collections.abc import Sequence
from datetime import date, tzinfo
from operator import attrgetter
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wherenext.arguments import plausible
from wherenext.observations import NO_FIXES, Fixes, History
from wherenext.readers import people_in
from wherenext.readers.overlaps import without_repeats
from wherenext_trainer.evaluation.marks import LabelledTrip, Marks, marks_in
from wherenext_trainer.evaluation.steps import Step

MIN_FIXES = 10  # Fewer say too little of a trip to hold its mode against anyone.


class Subject(NamedTuple):
    """What one file or folder holds of one person."""

    name: str
    history: History
    marks: Marks

    @property
    def first_s(self) -> float:
        starts = [event.start for event in self.history.events[:1]]
        return min(float(self.history.fixes.time.min(initial=math.inf)), *starts, math.inf)

    def labelled_trips(self) -> list[LabelledTrip]:
        """In order: fixes with a mode of their own, or else the fixes during each given trip."""
        trips, fixes = self.marks.trips.copy(), self.history.fixes
        if not trips and len(fixes):
            fixes = fixes[np.argsort(fixes.time, kind="stable")]
            for event in self.history.events:
                if event.mode and event.end:
                    first, stop = np.searchsorted(fixes.time, [event.start, math.nextafter(event.end, math.inf)])
                    trips.append(LabelledTrip(event.mode, fixes[first:stop]))
        return sorted((trip for trip in trips if len(trip.fixes) >= MIN_FIXES), key=lambda trip: trip.fixes.time[0])


def subjects_in(path: Path, zone: tzinfo | None) -> list[Subject]:
    people, marks = list(people_in(path, zone)), marks_in(path, zone)
    return [
        Subject(name, plausible(history), marks.get(name) or marks.get(None) or Marks()) for name, history in people
    ]


def earlier_than(subject: Subject, parts: Sequence[History]) -> History:
    """A person's other history as one, less whatever comes after the subject begins: that would give answers away."""
    first_s = subject.first_s
    events = without_repeats([[event for event in part.events if event.start <= first_s] for part in parts])
    return History(
        _all_fixes([part.fixes[part.fixes.time < first_s] for part in parts]), sorted(events, key=attrgetter("start"))
    )


def joined(earlier: History, later: History) -> History:
    return History(_all_fixes([earlier.fixes, later.fixes]), earlier.events + later.events)


def scored_steps(steps: Sequence[Step], subject: Subject, earlier: History, since: date | None) -> list[bool]:
    """Those of the subject itself, unless a `scored` column or `since` rules them out."""
    first_s, passed, flags = _key(subject.first_s), Counter[int](), []
    # Rows may start at the same time, so the flags for a time are used up in order.
    marked = {_key(start): own for start, own in subject.marks.scored.items()}
    before = Counter(_key(event.start) for event in earlier.events)
    for step in steps:
        start = _key(step.start.timestamp())
        index, own = passed[start] - before[start], [] if step.found else marked.get(start, [])
        passed[start] += 1
        is_due = start >= first_s and index >= 0 and step.start.date() >= (since or date.min)
        flags.append(is_due and (index >= len(own) or own[index]))
    return flags


def _key(time_s: float) -> int:
    return round(1000 * time_s)


def _all_fixes(parts: Sequence[Fixes]) -> Fixes:
    if len(parts := [part for part in parts if len(part)]) < 2:
        return parts[0] if parts else NO_FIXES
    columns = [
        (
            *(part.time, part.lat, part.lon),
            np.full(len(part), np.nan) if part.accuracy_m is None else part.accuracy_m,
            np.zeros(len(part), np.int32) if part.utc_offset_s is None else part.utc_offset_s,
        )
        for part in parts
    ]
    return Fixes(*map(np.concatenate, zip(*columns, strict=True)))
