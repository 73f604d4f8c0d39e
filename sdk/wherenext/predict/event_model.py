"""Runs the one-step event LSTM.

Its input row is an encoded event followed by the state. Its output row is the new state, the chance of each duration
bucket for that event, and for each span of buckets the chance of each next type.
"""

from collections.abc import Sequence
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

    @staticmethod
    def of(output: Matrix) -> "Prediction":
        return Prediction(output[:STATE], output[STATE : STATE + BUCKETS], output[STATE + BUCKETS :].reshape(SPANS, -1))


class EventModel:
    """The event LSTM of a bundle, with its encoder."""

    def __init__(self, bundle: Bundle) -> None:
        self.step = bundle.models[MODEL_NAME]
        self.encoder = Encoder(bundle.event_types, self.step.vocabulary)

    def run(self, steps: Table, earlier: Sequence[Matrix] = ()) -> list[Matrix]:
        """The output at each step, run from a zero state. `earlier` has those of the first steps, if they are known."""
        outputs = list(earlier)
        for row in self.encoder.encode(steps[len(outputs) :], STATE)[:, np.newaxis]:
            if outputs:
                row[0, -STATE:] = outputs[-1][:STATE]
            outputs.append(self.step(row)[0])
        return outputs
