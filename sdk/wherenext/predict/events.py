"""What comes next and when, for one state of the timeline. The LSTM runs once, however many questions follow."""

import math

import numpy as np

from wherenext.predict.event_encoder import SPANS, WINDOW, lengths_s, on_log_scale
from wherenext.predict.event_model import EventModel, Prediction
from wherenext.predict.habits import HABIT_EVENTS, personalised
from wherenext.timeline.events import EVENT, TRACKED
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table, join
from wherenext.timeline.stays import GAP, STAY, TRIP

Change = tuple[float, ...]
_WINDOW_STEP = 32


class EventOutlook:
    """The state of the last WINDOW events or a few less, run from zero, and what follows from it.

    The window moves in fixed steps, so a new event mostly costs one step of the model, and yet the state depends on the
    timeline alone. `count` is the number of events in the timeline that these end.
    """

    def __init__(
        self, model: EventModel, events: Table, count: int, words: list[str], earlier: "EventOutlook | None"
    ) -> None:
        self.model, self._events, self._count, self._words = model, events[-HABIT_EVENTS:], count, words
        length = min(count, WINDOW - -count % _WINDOW_STEP)
        self.steps = model.encoder.steps(events[-length - 1 :], words)[-length:]
        self._supposed: tuple[Change, EventOutlook] | None = None
        self.current, self._previous = events[-1].copy(), events[-2:-1].copy()
        self._outputs: list[Table] = model.run(
            self.steps, earlier._outputs[: _in_common(earlier.steps, self.steps)] if earlier else ()
        )
        self.expected = personalised(Prediction.of(self._outputs[-1]), events, words, model.encoder.types)
        if self.current["source"] == TRACKED and self.current["kind"] != GAP:
            # The model also knows records without trips, but stays and trips that are found in fixes alternate.
            other_kind = np.not_equal(model.encoder.types.is_trip, self.current["kind"] == TRIP)
            chances = (self.expected.next_types + 1e-9) * other_kind
            self.expected = self.expected._replace(next_types=chances / chances.sum(axis=1, keepdims=True))

    def following(self, length_s: float) -> Table:
        """The chance of each type for the next event, if the current one lasts this long."""
        chances: Table = self.expected.next_types[_span_of(length_s)]
        return chances

    def then(self, end: float, kind: int, start: float, offset_s: int) -> "EventOutlook":
        """The outlook if the current event had ended, and one of this type had begun."""
        types, row = self.model.encoder.types, np.zeros(1, EVENT)
        row["kind"], row["type"], row["place"] = TRIP if types.is_trip[kind] else STAY, len(self._words), NO_PLACE
        row["start"], row["end"], row["start_offset_s"], row["source"] = start, start, offset_s, self.current["source"]
        events = join([self._events, row])
        events["end"][-2] = end
        return self._suppose((end, kind, start, offset_s), events, self._count + 1, [*self._words, types.names[kind]])

    def begun_again(self, start: float, offset_s: int) -> "EventOutlook":
        """The outlook if the current event had begun at this later time."""
        events = self._events.copy()
        events["start"][-1], events["end"][-1], events["start_offset_s"][-1] = start, start, offset_s
        return self._suppose((start, offset_s), events, self._count, self._words)

    def _suppose(self, change: Change, events: Table, count: int, words: list[str]) -> "EventOutlook":
        """The outlook for changed events. It is kept, as the next question mostly supposes the same change."""
        if self._supposed is None or self._supposed[0] != change:
            self._supposed = change, EventOutlook(self.model, events, count, words, self)
        return self._supposed[1]

    def surprise(self) -> float | None:
        """How unusual it was for the current event to come when it did, from 0 to 1.

        It is the summed chance of everything that the model thought likelier, so about one event in twenty is
        above 0.95. There is none for a first event, a gap, or the event after a gap or a check-in.
        """
        if not len(self._previous) or GAP in (self.current["kind"], self._previous[0]["kind"]):
            return None
        if math.isnan(length_s := lengths_s(self._previous)[0]):
            return None
        before = Prediction.of(self._outputs[-2])
        chances = before.durations.reshape(SPANS, -1).sum(axis=1, keepdims=True) * before.next_types
        seen = chances[_span_of(length_s), self.steps[-1]["type"]]
        return min(1.0, float(chances[chances > seen].sum() + seen / 2))


def _in_common(first: Table, second: Table) -> int:
    """How many steps the two begin with alike, bit for bit."""
    count = min(len(first), len(second))
    differing = (first[:count].view(np.int64) != second[:count].view(np.int64)).nonzero()[0]
    return int(differing[0]) * 8 // first.itemsize if len(differing) else count


def _span_of(seconds: float) -> int:
    return int(on_log_scale(np.array(seconds)) * SPANS)
