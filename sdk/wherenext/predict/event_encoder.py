"""The event LSTM's inputs and outputs. The trainer encodes with this too, so the two cannot drift apart.

A row of input describes an event as it begins: its type, purpose, weekday and time of day, and how long the event
before it lasted. An event's own duration is never in its row.
"""

import math
from typing import NamedTuple

import numpy as np

from wherenext.bundle.event_types import EventTypes
from wherenext.bundle.runtime import Matrix
from wherenext.jit import helper, scalar_kernel
from wherenext.timeline.events import CHECK_IN
from wherenext.timeline.rows import Record, Table, layout
from wherenext.timeline.settings import DAY_S, weekday_of
from wherenext.timeline.stays import GAP, TRIP

WINDOW = 128

# Durations fall in log-spaced buckets. The next type is predicted for each span of neighbouring buckets, because
# what comes next depends on when: lunch at noon, home at five.
BUCKETS, SPANS = 96, 16
SHORTEST_S, LONGEST_S = 60.0, 7.0 * DAY_S
LOG_RANGE = math.log(LONGEST_S / SHORTEST_S)

HARMONICS = 12  # Of the time of day.
_LENGTH_BUMPS = 8
# The first column of each part of a row. The types follow, then a column for gaps, then the purposes.
COSINES, SINES, WEEKDAY = 0, HARMONICS, 2 * HARMONICS
_BEFORE = WEEKDAY + 7
_HOLE = _BEFORE + _LENGTH_BUMPS
TYPES = _HOLE + 1

# `local` is the start in local time. `before_s` is the length of the event before, NaN if unknown, and `hole_s` the
# unrecorded time since it ended. `purpose` is -1 if there is none that the model knows.
STEP = layout(local="f8", before_s="f8", hole_s="f8", type="i8", purpose="i8")


class Encoder(NamedTuple):
    """Encodes events for a model with these types and purposes."""

    types: EventTypes
    purposes: tuple[str, ...]

    @property
    def width(self) -> int:
        return TYPES + len(self.types) + 1 + len(self.purposes)

    def steps(self, events: Table, words: list[str]) -> Table:
        """A step for each of these events in a row. A gap has the type after the last."""
        steps = np.zeros(len(events), STEP)
        steps["local"] = events["start"] + events["start_offset_s"]
        steps["before_s"][0], steps["before_s"][1:] = math.nan, lengths_s(events[:-1])
        steps["hole_s"][1:] = events["start"][1:] - events["end"][:-1]
        steps["type"] = type_indices(events, words, self.types)
        purposes = events["purpose"].tolist()
        known = {word: self.purposes.index(words[word]) for word in set(purposes) if words[word] in self.purposes}
        steps["purpose"] = [known.get(word, -1) for word in purposes]
        return steps

    def encode(self, steps: Table, spare_columns: int = 0) -> Matrix:
        """The model's input for each step, with room on the right for the LSTM's state."""
        rows = np.zeros((len(steps), self.width + spare_columns), np.float32)
        _encode(steps, len(self.types), rows)
        return rows


def type_indices(events: Table, words: list[str], types: EventTypes) -> Table:
    """Which of a bundle's types each event has, or one past the last for a gap."""
    keys = 3 * events["type"] + events["kind"]
    index_of = np.bincount(keys)
    for key in np.flatnonzero(index_of).tolist():
        index_of[key] = len(types) if key % 3 == GAP else types.index(words[key // 3], trip=key % 3 == TRIP)
    indices: Table = index_of[keys]
    return indices


def lengths_s(events: Table) -> Table:
    """How long each event lasted, or NaN for a check-in."""
    return np.where(events["source"] == CHECK_IN, math.nan, events["end"] - events["start"])


def on_log_scale(seconds: Table) -> Table:
    """Durations from 0 for the shortest bucket's lower edge to just under 1 for the longest's upper edge."""
    scaled: Table = np.log(np.minimum(np.maximum(seconds, SHORTEST_S), LONGEST_S - 1) / SHORTEST_S) / LOG_RANGE
    return scaled


@helper
def seconds_at(scaled: float) -> float:
    """The duration at a point of that scale."""
    return SHORTEST_S * math.exp(scaled * LOG_RANGE)


@helper
def encode_step(step: Record, types: int, row: Matrix) -> None:
    """Write one step into a row of zeros."""
    angle = step["local"] % DAY_S * (2 * math.pi / DAY_S)
    turn, phase = complex(math.cos(angle), math.sin(angle)), complex(1.0, 0.0)
    for harmonic in range(HARMONICS):
        phase *= turn
        row[COSINES + harmonic], row[SINES + harmonic] = phase.real, phase.imag
    row[WEEKDAY + weekday_of(step["local"])] = 1
    if not math.isnan(step["before_s"]):
        scaled = math.log(max(step["before_s"], SHORTEST_S) / SHORTEST_S) / LOG_RANGE
        position = min(scaled, 0.999) * (_LENGTH_BUMPS - 1)
        row[_BEFORE + int(position)], row[_BEFORE + int(position) + 1] = 1 - position % 1, position % 1
    if step["hole_s"] > SHORTEST_S:
        row[_HOLE] = math.log(step["hole_s"] / SHORTEST_S) / LOG_RANGE
    row[TYPES + step["type"]] = 1
    if step["purpose"] >= 0:
        row[TYPES + types + 1 + step["purpose"]] = 1


@scalar_kernel
def _encode(steps: Table, types: int, rows: Matrix) -> None:
    for index in range(len(steps)):
        encode_step(steps[index], types, rows[index])
