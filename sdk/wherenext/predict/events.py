"""What comes next and when, for one state of the timeline. The LSTM runs once, however many questions follow."""

import math
from typing import NamedTuple

import numpy as np

from wherenext.predict import ending
from wherenext.predict.event_encoder import SPANS, STEP, WINDOW, lengths_s, on_log_scale
from wherenext.predict.event_model import EventModel, Prediction
from wherenext.predict.habits import personalised
from wherenext.timeline.events import TRACKED
from wherenext.timeline.rows import Table
from wherenext.timeline.stays import GAP, TRIP


class Underway(NamedTuple):
    """An event in progress at some moment: its start, its type, and what to expect of it from then on."""

    start: float
    type: int
    prediction: Prediction


class EventOutlook:
    """The state of the last WINDOW events run from zero, and what follows from it."""

    def __init__(self, model: EventModel, events: Table, words: list[str], earlier: "EventOutlook | None") -> None:
        self.model = model
        self.steps = model.encoder.steps(events[-WINDOW - 1 :], words)[-WINDOW:]
        self.current, self._previous = events[-1].copy(), events[-2:-1].copy()
        # More fixes in the same stay change nothing that the model sees.
        same = earlier is not None and earlier.steps.tobytes() == self.steps.tobytes()
        self._predictions: list[Prediction] = earlier._predictions if earlier and same else model.run(self.steps)
        self._expected = personalised(self._predictions[-1], events, words, model.encoder.types)
        if self.current["source"] == TRACKED and self.current["kind"] != GAP:
            # The model also knows records without trips, but stays and trips that are found in fixes alternate.
            other_kind = np.not_equal(model.encoder.types.is_trip, self.current["kind"] == TRIP)
            chances = (self._expected.next_types + 1e-9) * other_kind
            self._expected = self._expected._replace(next_types=chances / chances.sum(axis=1, keepdims=True))

    def next_types(self, now: float, ended: bool) -> Table:
        """The chance of each type for the next event."""
        if ended:
            return self._following()
        _, durations, next_types = self.underway(now, ended).prediction
        chances: Table = durations.reshape(SPANS, -1).sum(axis=1) @ next_types
        return chances

    def underway(self, now: float, ended: bool) -> Underway:
        """The event in progress. If the last one has `ended`, that is the likeliest one to follow it."""
        current, prediction = self.current, self._expected
        start, kind = float(current["start"]), int(self.steps[-1]["type"])
        if ended:
            start, kind = float(current["end"]), int(self._following().argmax())
            local = start + current["end_offset_s"]
            step = np.array([(local, start - current["start"], 0.0, kind, -1)], STEP)
            (prediction,) = self.model.run(step, prediction.state)
            prediction = prediction._replace(durations=ending.fine_chances(prediction.durations))
        return Underway(start, kind, prediction._replace(durations=ending.after(prediction.durations, now - start)))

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
        chances: Table = self._expected.next_types[_span_of(self.current["end"] - self.current["start"])]
        return chances


def _span_of(seconds: float) -> int:
    return int(on_log_scale(np.array(seconds)) * SPANS)
