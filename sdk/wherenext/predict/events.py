"""What comes next and when, for one state of the timeline. The LSTM runs once, however many questions follow."""

import math
from typing import NamedTuple

import numpy as np

from wherenext.predict import ending
from wherenext.predict.event_encoder import SPANS, STEP, WINDOW, lengths_s, on_log_scale
from wherenext.predict.event_model import EventModel, Prediction
from wherenext.timeline.events import CHECK_IN
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.stays import GAP

_PERSONAL_EVENTS = 2000  # How far back to look for earlier stays at the current place.


class Underway(NamedTuple):
    """An event in progress at some moment: its start, its type, and the chances of its whole duration."""

    start: float
    type: int
    prediction: Prediction
    durations: Table


class EventOutlook:
    """The state of the last WINDOW events run from zero, and what follows from it."""

    def __init__(self, model: EventModel, events: Table, words: list[str], earlier: "EventOutlook | None") -> None:
        self.model = model
        self.steps = model.encoder.steps(events[-WINDOW - 1 :], words)[-WINDOW:]
        self.current, self._previous = events[-1].copy(), events[-2:-1].copy()
        # More fixes in the same stay change nothing that the model sees.
        same = earlier is not None and earlier.steps.tobytes() == self.steps.tobytes()
        self._predictions: list[Prediction] = earlier._predictions if earlier and same else model.run(self.steps)
        self._durations = ending.duration_chances(
            self._predictions[-1].durations, self.steps[-1]["local"], _stays_at_current_place(events)
        )

    def next_types(self, now: float, ended: bool) -> Table:
        """The chance of each type for the next event."""
        if ended:
            return self._following()
        spans = self.underway(now, ended).durations.reshape(SPANS, -1).sum(axis=1)
        chances: Table = spans @ self._predictions[-1].next_types
        return chances

    def underway(self, now: float, ended: bool) -> Underway:
        """The event in progress. If the last one has `ended`, that is the likeliest one to follow it."""
        current, prediction = self.current, self._predictions[-1]
        start, kind, durations = float(current["start"]), int(self.steps[-1]["type"]), self._durations
        if ended:
            start, kind = float(current["end"]), int(self._following().argmax())
            local = start + current["end_offset_s"]
            step = np.array([(local, start - current["start"], 0.0, kind, -1)], STEP)
            (prediction,) = self.model.run(step, prediction.state)
            durations = ending.duration_chances(prediction.durations, local, self._previous[:0])
        return Underway(start, kind, prediction, ending.after(durations, now - start))

    def surprise(self) -> float | None:
        """How unusual it was for the current event to come when it did, from 0 to 1.

        It is the summed chance of everything that the model thought likelier, so about one event in twenty is
        above 0.95. There is none for a first event, a gap, or the event after a gap or a check-in.
        """
        if not len(self._previous) or GAP in (self.current["kind"], self._previous[0]["kind"]):
            return None
        if math.isnan(length_s := lengths_s(self._previous)[0]):
            return None
        before = self._predictions[0]
        chances = before.durations.reshape(SPANS, -1).sum(axis=1, keepdims=True) * before.next_types
        seen = chances[_span_of(length_s), self.steps[-1]["type"]]
        return min(1.0, float(chances[chances > seen].sum() + seen / 2))

    def _following(self) -> Table:
        chances: Table = self._predictions[-1].next_types[_span_of(self.current["end"] - self.current["start"])]
        return chances


def _span_of(seconds: float) -> int:
    return int(on_log_scale(np.array(seconds)) * SPANS)


def _stays_at_current_place(events: Table) -> Table:
    """The earlier stays there whose end was seen: a gap after a stay hides when it ended."""
    if (place := events[-1]["place"]) == NO_PLACE:
        return events[:0]
    events = events[-_PERSONAL_EVENTS:]
    there = np.flatnonzero(events["place"][:-1] == place)
    return events.take(there[(events["source"][there] != CHECK_IN) & (events["kind"][there + 1] != GAP)])
