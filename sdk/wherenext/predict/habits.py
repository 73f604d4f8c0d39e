"""Blends what the LSTM expects of people in general with how this person's own like events went.

An event is like the current one if it was at the same place, or where there is no place, of the same type. It counts
for more the closer it is in time of day, kind of day and date, and if it came after the same event.
"""

from typing import NamedTuple

import numpy as np

from wherenext.bundle.event_types import EventTypes
from wherenext.predict.ending import BINS, BY_THE_CLOCK_S, fine_chances
from wherenext.predict.event_encoder import SPANS, on_log_scale, type_indices
from wherenext.predict.event_model import Prediction
from wherenext.timeline.events import CHECK_IN
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S, HOUR_S, WEEK_S, weekdays_of
from wherenext.timeline.stays import GAP, TRIP

HABIT_EVENTS = 2000  # How far back to look.
_MODEL_WEIGHT = 2.5  # The model counts for as much as this many like events.
_SPAN_CENTRES = np.arange(SPANS)[:, np.newaxis] + 0.5
_NARROW, _WIDE = (np.exp(-0.5 * (np.arange(-48, 49) / bins) ** 2) / (bins * np.sqrt(2 * np.pi)) for bins in (2, 16))


class _Like(NamedTuple):
    """For each like event: how long the current one would last if it went the same way, and what followed."""

    scaled_lengths: Table
    next_types: Table
    weights: Table
    same_before: Table


def personalised(prediction: Prediction, events: Table, words: list[str], types: EventTypes) -> Prediction:
    """The prediction for the last of these events, with BINS durations."""
    durations = fine_chances(prediction.durations)
    like = _like_events(events[-HABIT_EVENTS:], words, types)
    if like is None:
        return prediction._replace(durations=durations)
    # The way someone came decides the way they leave, and where a trip began decides how long it takes.
    is_trip = events[-1]["kind"] == TRIP
    type_weights = like.weights * np.where(like.same_before, 1.0, 0.15 if is_trip else 0.03)
    length_weights = like.weights * np.where(like.same_before, 1.0, 0.1 if is_trip else 0.7)

    spans = np.exp(-0.5 * ((_SPAN_CENTRES - like.scaled_lengths * SPANS) / 1.5) ** 2)
    next_types = prediction.next_types * (_MODEL_WEIGHT * (durations.reshape(SPANS, -1).sum(1, keepdims=True) + 0.01))
    np.add.at(next_types.T, like.next_types, (spans * (type_weights / spans.sum(axis=0))).T)

    # A few leaving times say roughly when, and many say exactly.
    rough = 1 / (2 + length_weights.sum() / 4)
    counts = np.bincount((like.scaled_lengths * BINS).astype(int), length_weights, BINS)
    durations = _MODEL_WEIGHT * durations + np.convolve(counts, (1 - rough) * _NARROW + rough * _WIDE, "same")
    return Prediction(prediction.state, durations / durations.sum(), next_types / next_types.sum(1, keepdims=True))


def _like_events(events: Table, words: list[str], types: EventTypes) -> _Like | None:
    kinds = type_indices(events, words, types)
    keys = np.where(events["place"] != NO_PLACE, events["place"], -1 - kinds)
    rows = np.flatnonzero(keys[:-1] == keys[-1] if keys[-1] >= 0 else kinds[:-1] == kinds[-1])
    # A gap hides how the event before it ended.
    rows = rows[(events["source"][rows] != CHECK_IN) & (events["kind"][rows + 1] != GAP)]
    if not len(rows):
        return None
    earlier, current = events.take(rows), events[-1]
    lengths_s, weights = _moved(earlier, current["start"] + current["start_offset_s"])
    return _Like(on_log_scale(lengths_s), kinds[rows + 1], weights, (keys[rows - 1] == keys[-2]) & (rows > 0))


def _moved(earlier: Table, local_start: float) -> tuple[Table, Table]:
    """How long each event would have lasted had it begun at this local time, and its weight."""
    starts, lengths_s = earlier["start"] + earlier["start_offset_s"], earlier["end"] - earlier["start"]
    ago_s = local_start - starts
    later_s = (ago_s + DAY_S / 2) % DAY_S - DAY_S / 2
    moved_s = lengths_s - later_s * lengths_s**2 / (lengths_s**2 + BY_THE_CLOCK_S**2)
    then, now = weekdays_of(starts + lengths_s), weekdays_of(local_start + moved_s)
    weights = 0.05 + 1 / (1 + (later_s / (1.25 * HOUR_S + 0.1 * lengths_s)) ** 4)
    weights *= np.where((then < 5) == (now < 5), 1.0, 0.2) * (1 + ((then == now) & (ago_s > 3 * DAY_S)))
    return moved_s, weights * np.exp(-ago_s / (8 * WEEK_S)) * (moved_s > lengths_s / 4)
