"""Beam search over the types and durations of the events ahead.

A hypothesis grows by a next type and a duration for the event before it. Neighbouring buckets would fill the beam
with one day told five times, so for each next type the durations count as one choice, at their median. They count
as two where they have two clear peaks, such as going out again tonight or not until the morning.
"""

import numpy as np

from wherenext.bundle.runtime import Matrix
from wherenext.jit import helper, scalar_kernel
from wherenext.predict.event_encoder import BUCKETS, SPANS, STEP, encode_step, seconds_at
from wherenext.predict.event_model import STATE, EventModel, Prediction
from wherenext.timeline.rows import Table, layout

# `parent` is the hypothesis of the level before that this one grows, and `local` when its newest event starts.
CHOICE = layout(chance="f8", local="f8", before_s="f8", parent="i8", type="i8")
MIN_PEAK_SHARE = 0.15
MIN_PEAK_RATIO = 1.5


def search(model: EventModel, prediction: Prediction, local: float, width: int, depth: int) -> Table:
    """Grow hypotheses from the prediction for an event that began at the local time `local`.

    Its durations may have any multiple of SPANS bins. Returns `depth` levels of `width` choices, the likeliest first.
    """
    state, durations, next_types = prediction
    levels = np.zeros((depth + 1, width), CHOICE)
    levels[0, 0] = 1.0, local, 0.0, 0, 0
    outputs = np.concatenate([state, durations, next_types.ravel()], dtype=np.float32)[np.newaxis]
    rows, step = np.empty((width, model.encoder.width + STATE), np.float32), np.zeros(1, STEP)
    bins = len(durations)
    for level in range(depth):
        if level:
            outputs, bins = model.step(rows), BUCKETS
        _grow(levels, level, outputs, bins, step, rows)
    return levels[1:]


@helper
def _median_s(chances: list[float], first: int, stop: int) -> tuple[float, float]:
    """The summed chance of these bins, and their median duration."""
    mass = 0.0
    for index in range(first, stop):
        mass += chances[index]
    half, index = mass / 2, first
    while index < stop - 1 and half >= chances[index]:
        half, index = half - chances[index], index + 1
    return mass, seconds_at((index + half / max(chances[index], 1e-300)) / len(chances))


@helper
def _valley(chances: list[float], total: float) -> int:
    """The bin that parts two peaks, each over twice its height and with a fair share of the whole; or else 0."""
    bins = len(chances)
    peaks = [0.0] * (bins + 1)
    for index in range(bins - 1, -1, -1):
        peaks[index] = max(peaks[index + 1], chances[index])
    valley, deepest, peak, below = 0, 0.0, 0.0, 0.0
    for index in range(bins):
        depth = min(peak, peaks[index]) - 2 * chances[index]
        if depth > deepest and MIN_PEAK_SHARE * total <= below <= (1 - MIN_PEAK_SHARE) * total:
            valley, deepest = index, depth
        peak, below = max(peak, chances[index]), below + chances[index]
    apart = valley > 0 and _median_s(chances, valley, bins)[1] > MIN_PEAK_RATIO * _median_s(chances, 0, valley)[1]
    return valley if apart else 0


@helper
def _offer(beam: Table, parents: Table, parent: int, kind: int, mass: float, seconds: float) -> None:
    """Put a choice in its place in the beam, if it has one."""
    chance, rank = parents[parent]["chance"] * mass, len(beam) - 1
    if chance <= beam[rank]["chance"]:
        return
    while rank and chance > beam[rank - 1]["chance"]:
        beam[rank] = beam[rank - 1]
        rank -= 1
    choice = beam[rank]
    choice["chance"], choice["parent"], choice["type"] = chance, parent, kind
    choice["before_s"], choice["local"] = seconds, parents[parent]["local"] + seconds


@scalar_kernel
def _grow(levels: Table, level: int, outputs: Matrix, bins: int, steps: Table, rows: Matrix) -> None:
    """Fill the next level from the model's outputs for this one, and encode it as the model's next input."""
    parents, beam, step = levels[level], levels[level + 1], steps[0]
    types, per_span = (len(outputs[0]) - STATE - bins) // SPANS, bins // SPANS
    chances, spans = [0.0] * bins, [0.0] * SPANS
    for parent in range(len(outputs)):
        output = outputs[parent]
        for span in range(SPANS):
            spans[span] = 0.0
            for index in range(span * per_span, (span + 1) * per_span):
                spans[span] += output[STATE + index]
        for kind in range(types):
            mass, column = 0.0, STATE + bins + kind
            for span in range(SPANS):
                mass += spans[span] * output[column + span * types]
            if parents[parent]["chance"] * mass <= beam[-1]["chance"]:
                continue
            for span in range(SPANS):
                for index in range(span * per_span, (span + 1) * per_span):
                    chances[index] = float(output[STATE + index]) * float(output[column + span * types])
            valley = _valley(chances, mass)
            for first, stop in ((0, valley), (valley, bins)):
                part, seconds = _median_s(chances, first, stop)
                _offer(beam, parents, parent, kind, part, seconds)
    for index in range(len(beam)):
        choice, row = beam[index], rows[index]
        step["local"], step["before_s"], step["type"] = choice["local"], choice["before_s"], choice["type"]
        step["purpose"] = -1
        for column in range(len(row) - STATE):
            row[column] = 0.0
        encode_step(step, types, row)
        row[-STATE:] = outputs[choice["parent"]][:STATE]
