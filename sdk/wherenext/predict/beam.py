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
def _median_s(below: list[float], first: int, stop: int) -> tuple[float, float]:
    """The summed chance of these bins, and their median duration. `below[bin]` sums the chances before a bin."""
    half, low, high = (below[first] + below[stop]) / 2, first, stop
    while high - low > 1:
        middle = (low + high) // 2
        low, high = (middle, high) if below[middle] <= half else (low, middle)
    share = (half - below[low]) / (below[low + 1] - below[low] + 1e-300)
    return below[stop] - below[first], seconds_at((low + share) / (len(below) - 1))


@helper
def _valley(chances: list[float], below: list[float], peaks: list[float]) -> int:
    """The bin that parts two peaks, each over twice its height and with a fair share of the whole; or else 0.

    `peaks[bin]` is the greatest chance up to a bin.
    """
    bins, valley, deepest, peak = len(chances), 0, 0.0, 0.0
    least, most = MIN_PEAK_SHARE * below[bins], (1 - MIN_PEAK_SHARE) * below[bins]
    for index in range(bins - 1, 0, -1):
        if chances[index] > peak:
            peak = chances[index]
        elif below[index] < least:
            break
        elif below[index] <= most:
            depth = (peak if peak < peaks[index] else peaks[index]) - 2 * chances[index]
            if depth > 0 and depth >= deepest:
                valley, deepest = index, depth
    apart = valley > 0 and _median_s(below, valley, bins)[1] > MIN_PEAK_RATIO * _median_s(below, 0, valley)[1]
    return valley if apart else 0


@helper
def _durations(
    output: Table, column: int, types: int, chances: list[float], below: list[float], peaks: list[float]
) -> None:
    """Fill in the chance of each duration together with the next type whose first span is at `column`."""
    per_span, total, peak = len(chances) // SPANS, 0.0, 0.0
    for span in range(SPANS):
        share = float(output[column + span * types])
        for index in range(span * per_span, (span + 1) * per_span):
            chances[index] = chance = share * float(output[STATE + index])
            total += chance
            if chance > peak:
                peak = chance
            below[index + 1], peaks[index] = total, peak


@helper
def _type_masses(output: Table, bins: int, masses: list[float]) -> None:
    per_span, types = bins // SPANS, len(masses)
    for kind in range(types):
        masses[kind] = 0.0
    for span in range(SPANS):
        mass, column = 0.0, STATE + bins + span * types
        for chance in output[STATE + span * per_span : STATE + (span + 1) * per_span]:
            mass += chance
        for kind in range(types):
            masses[kind] += mass * output[column + kind]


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
    types = (len(outputs[0]) - STATE - bins) // SPANS
    masses, chances, below, peaks = [0.0] * types, [0.0] * bins, [0.0] * (bins + 1), [0.0] * bins
    for parent in range(len(outputs)):
        _type_masses(outputs[parent], bins, masses)
        while True:  # The likeliest types first, so that the beam soon shuts the others out.
            kind = 0
            for other in range(types):
                kind = other if masses[other] > masses[kind] else kind
            if parents[parent]["chance"] * masses[kind] <= beam[len(beam) - 1]["chance"]:
                break
            masses[kind] = 0.0
            _durations(outputs[parent], STATE + bins + kind, types, chances, below, peaks)
            valley = _valley(chances, below, peaks)
            for first, stop in ((0, valley), (valley, bins)):
                part, seconds = _median_s(below, first, stop)
                _offer(beam, parents, parent, kind, part, seconds)
    for index in range(len(beam)):
        choice, row = beam[index], rows[index]
        step["local"], step["before_s"], step["type"] = choice["local"], choice["before_s"], choice["type"]
        step["purpose"] = -1
        for column in range(len(row) - STATE):
            row[column] = 0.0
        encode_step(step, types, row)
        row[-STATE:] = outputs[choice["parent"]][:STATE]
