"""The paper's six networks from one builder. Each maps a day's 24 tokens to a chance for each lifestyle."""

from typing import Any, NamedTuple

import keras
from keras import layers, ops

from wherenext.bundle.runtime import Model
from wherenext.predict.day_tokens import TO_COME
from wherenext_trainer.lifestyles.settings import LifestyleSettings, Network
from wherenext_trainer.models.fitting import with_weights


class Shape(NamedTuple):
    """What a bundle keeps of the settings, to build its network again."""

    network: Network
    embedding: int
    filters: int
    kernel_size: int
    pool_size: int
    units: int
    dropout: float

    @staticmethod
    def of(settings: LifestyleSettings) -> "Shape":
        return Shape(*(getattr(settings, field) for field in Shape._fields))


def build_network(shape: Shape, lifestyles: int, *, batch: int | None = None) -> Any:
    """Embedding, dropout, then a convolution with pooling, a recurrent layer or both, each with dropout."""
    row = keras.Input((24,), batch)
    steps = layers.Embedding(TO_COME + 1, shape.embedding)(ops.cast(row, "int32"))
    # Pooling blurs when a pattern occurs, so each step is told its hour. Dropout is by channel, which is quicker.
    steps = layers.SpatialDropout1D(shape.dropout)(HourOfDay()(steps))
    if shape.network.startswith("C"):
        steps = layers.Conv1D(shape.filters, shape.kernel_size, padding="same", activation="relu")(steps)
        steps = layers.SpatialDropout1D(shape.dropout)(layers.MaxPooling1D(shape.pool_size, padding="same")(steps))
    if shape.network == "CNN":
        summary = layers.Dense(shape.units, "relu")(layers.Flatten()(steps))
    else:
        recurrent = (layers.SimpleRNN if shape.network == "RNN" else layers.LSTM)(shape.units)
        both_ways = shape.network.endswith("BLSTM")
        summary = layers.Dropout(shape.dropout)((layers.Bidirectional(recurrent) if both_ways else recurrent)(steps))
    return keras.Model(row, layers.Softmax(dtype="float32")(layers.Dense(lifestyles)(summary)))


def device_network(model: Model) -> Any:
    """A bundle's network with its float weights. TFLite has builtin loops only for a fixed batch, here one day."""
    network = build_network(Shape(**model.settings["shape"]), len(model.settings["lifestyles"]), batch=1)
    return with_weights(network, model.weights)


class HourOfDay(layers.Layer):  # type: ignore[misc]
    """Adds a learnt vector for each hour."""

    def build(self, input_shape: tuple[int, ...]) -> None:
        self.hours = self.add_weight(input_shape[1:], "zeros", name="hours")

    def call(self, steps: Any) -> Any:
        return steps + self.hours
