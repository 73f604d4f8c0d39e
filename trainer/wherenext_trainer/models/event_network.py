"""The event LSTM in Keras: a dense embedding, an LSTM, and heads for the duration and the next type.

One set of layers serves as a model over whole windows, to train, and as a model of one step, to export.
"""

import math
from typing import Any

import keras
import numpy as np
from keras import layers, ops

from wherenext.predict.event_encoder import (
    BUCKETS,
    COSINES,
    HARMONICS,
    LOG_RANGE,
    SHORTEST_S,
    SINES,
    SPANS,
    TYPES,
    WEEKDAY,
    WINDOW,
    Encoder,
)
from wherenext.predict.event_model import STATE, UNITS
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S

_EMBEDDING, _HIDDEN = 48, 96
_EMBEDDED_HARMONICS = 3
_DURATION_KNOTS, _TYPE_KNOTS = 28, 7
_DROPOUT = 0.1


def _bumps(knots: int, points: int) -> Table:
    """Overlapping bells that spread a few outputs smoothly over many, so that neighbouring buckets learn together."""
    apart = np.arange(knots)[:, np.newaxis] - np.linspace(0, knots - 1, points)
    bells: Table = np.exp(-(apart**2))
    return bells


def _ending_clock() -> Table:
    """The mean cosine and sine of each harmonic of the day over the durations in each bucket."""
    edges = SHORTEST_S * np.exp(np.linspace(0, LOG_RANGE, BUCKETS + 1)) * math.tau / DAY_S
    harmonics = np.arange(1, HARMONICS + 1)[:, np.newaxis]
    means = np.exp(1j * harmonics * (edges[1:] + edges[:-1]) / 2) * np.sinc(harmonics * np.diff(edges) / math.tau)
    return np.concatenate([means.real, -means.imag])


def event_loss(targets: Any, logits: Any) -> Any:
    """The two cross-entropies, summed, for each event that is an example."""
    logits = ops.cast(logits, "float32")
    buckets, following = (ops.cast(targets[..., column], "int32") for column in range(2))
    types = ops.reshape(logits[..., BUCKETS:], (*ops.shape(buckets), SPANS, (logits.shape[-1] - BUCKETS) // SPANS))
    types = ops.sum(types * ops.one_hot(buckets // (BUCKETS // SPANS), SPANS)[..., None], axis=-2)
    entropy = ops.sparse_categorical_crossentropy(buckets, logits[..., :BUCKETS], from_logits=True)
    entropy += ops.sparse_categorical_crossentropy(ops.maximum(following, 0), types, from_logits=True)
    return entropy * ops.cast(following >= 0, "float32")


class EventNetwork:
    """The layers for one encoder's types and purposes."""

    def __init__(self, encoder: Encoder) -> None:
        self.encoder, self._types = encoder, len(encoder.types)
        self._embed, self._lstm = layers.Dense(_EMBEDDING, "relu"), layers.LSTM(UNITS, return_sequences=True)
        self._hidden, self._drop = layers.Dense(_HIDDEN, "relu"), layers.Dropout(_DROPOUT)
        self._lengths, self._clock = (
            layers.Dense(_DURATION_KNOTS),
            layers.Dense(2 * HARMONICS, kernel_initializer="zeros"),
        )
        self._next = layers.Dense((1 + _TYPE_KNOTS) * self._types)
        events = keras.Input((None, encoder.width))
        embedded = self._embedded(events)
        self.windows = keras.Model(events, ops.concatenate(self._heads(events, embedded, self._lstm(embedded)), -1))

    def one_step(self) -> Any:
        """The model that a device runs, laid out as `wherenext.predict.event_model` describes."""
        row, width = keras.Input((self.encoder.width + STATE,)), self.encoder.width
        event, *state = ops.split(row, [width, width + UNITS], axis=-1)
        embedded = self._embedded(event)
        output, state = self._lstm.cell(embedded, state)
        durations, types = self._heads(event, embedded, output)
        types = ops.reshape(ops.softmax(ops.reshape(types, (-1, self._types))), (-1, SPANS * self._types))
        return keras.Model(row, ops.concatenate([*state, ops.softmax(durations), types], axis=-1))

    def whole_window(self, batch: int) -> Any:
        """The stock form, which reads a whole window for each answer. Benchmarks compare with it."""
        events = keras.Input((WINDOW, self.encoder.width), batch)
        embedded, last_only = self._embedded(events), layers.LSTM(UNITS)
        heads = self._heads(events[:, -1], embedded[:, -1], last_only(embedded))
        last_only.set_weights(self._lstm.get_weights())
        return keras.Model(events, ops.concatenate(heads, axis=-1))

    def start_from(self, base: "EventNetwork") -> None:
        """Take another network's weights. Each type starts as the one it counts as there, and a new purpose as none."""
        own, other = self.encoder, base.encoder
        types = [
            other.types.names.index(name) if name in other.types.names else other.types.stands_for.index(standard)
            for name, standard in zip(own.types.names, own.types.stands_for, strict=True)
        ]
        for layer in ("_lstm", "_hidden", "_lengths", "_clock"):
            getattr(self, layer).set_weights(getattr(base, layer).get_weights())
        kernel, bias = base._embed.get_weights()
        first_type = TYPES - WEEKDAY + 2 * _EMBEDDED_HARMONICS
        gap = first_type + len(other.types)
        purposes = [gap + 1 + other.purposes.index(word) if word in other.purposes else -1 for word in own.purposes]
        rows = [*range(first_type), *(first_type + kind for kind in types), gap, *purposes]
        self._embed.set_weights([np.pad(kernel, ((0, 1), (0, 0)))[rows], bias])
        columns = (len(other.types) * np.arange(1 + _TYPE_KNOTS)[:, np.newaxis] + types).ravel()
        self._next.set_weights([weights[..., columns] for weights in base._next.get_weights()])

    def _embedded(self, events: Any) -> Any:
        # The finer harmonics would only let the embedding learn single training days by heart.
        coarse = [events[..., first : first + _EMBEDDED_HARMONICS] for first in (COSINES, SINES)]
        return self._embed(ops.concatenate([*coarse, events[..., WEEKDAY:]], axis=-1))

    def _heads(self, events: Any, embedded: Any, output: Any) -> list[Any]:
        """A bucket's logit adds how likely the event is to last so long and how likely to end at that time of day."""
        hidden = self._drop(self._hidden(self._drop(ops.concatenate([output, embedded], axis=-1))))
        cosines, sines = events[..., COSINES:SINES], events[..., SINES:WEEKDAY]
        real, imaginary = ops.split(self._clock(hidden), 2, axis=-1)
        turned = [real * cosines - imaginary * sines, real * sines + imaginary * cosines]
        to_buckets = np.concatenate([_bumps(_DURATION_KNOTS, BUCKETS), _ending_clock()])
        to_spans = np.kron(np.concatenate([np.ones((1, SPANS)), _bumps(_TYPE_KNOTS, SPANS)]), np.eye(self._types))
        return [
            ops.matmul(ops.concatenate([self._lengths(hidden), *turned], axis=-1), to_buckets.astype(np.float32)),
            ops.matmul(self._next(hidden), to_spans.astype(np.float32)),
        ]
