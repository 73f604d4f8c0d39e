"""Runs the one-step event LSTM.

Its input row is an encoded event followed by the state. Its output row is the new state, the chance of each duration
bucket for that event, and for each span of buckets the chance of each next type.
"""

from typing import NamedTuple

import numpy as np

from wherenext.bundle import Bundle
from wherenext.bundle.runtime import Matrix
from wherenext.predict.event_encoder import BUCKETS, SPANS, Encoder
from wherenext.timeline.rows import Table

MODEL_NAME = "events"
UNITS = 64
STATE = 2 * UNITS


class Prediction(NamedTuple):
    """What the model expects of an event that has just begun."""

    state: Matrix
    durations: Table
    next_types: Table  # A row for each span.


class EventModel:
    """The event LSTM of a bundle, with its encoder."""

    def __init__(self, bundle: Bundle) -> None:
        self.step = bundle.models[MODEL_NAME]
        self.encoder = Encoder(bundle.event_types, self.step.vocabulary)

    def run(self, steps: Table, state: Matrix | None = None) -> list[Prediction]:
        """Run steps from a state, by default zero, and give the predictions at the last two."""
        rows, step = self.encoder.encode(steps, STATE)[:, np.newaxis], self.step
        states = rows[:, 0, -STATE:]
        outputs: list[Matrix] = []
        if state is not None:
            states[0] = state
        for index, row in enumerate(rows):
            if outputs:
                states[index] = outputs[-1][:STATE]
            outputs.append(step(row)[0])
        return [
            Prediction(row[:STATE], row[STATE : STATE + BUCKETS], row[STATE + BUCKETS :].reshape(SPANS, -1))
            for row in outputs[-2:]
        ]
