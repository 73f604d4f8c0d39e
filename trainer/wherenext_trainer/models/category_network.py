"""The multi-channel CNN in Keras: embeddings, a convolution over time, pooling, dropout and a dense layer."""

from typing import Any, NamedTuple

import keras
import numpy as np
from keras import layers, ops

from wherenext.bundle.runtime import Model
from wherenext.predict.category_cnn import COLUMNS, LABELS, STEPS, Vocabulary
from wherenext.timeline.rows import Table
from wherenext_trainer.models.fitting import with_weights

# The channel that each column of the input belongs to, and the width of its embedding.
CHANNELS = {
    "low": ("category", 20),
    "high": ("category", 6),
    "purpose": ("purpose", 6),
    "mood": ("mood", 3),
    "company": ("company", 3),
    "hour_of_week": ("hour", 4),
    "hour_of_day": ("hour", 6),
}
_FILTERS, _HIDDEN, _DROPOUT = 48, 64, 0.25
_CHANNEL_DROPOUT, _LABEL_DROPOUT = 0.15, 0.05


class Shape(NamedTuple):
    """What validation chooses."""

    channels: tuple[str, ...]
    kernel_sizes: tuple[int, ...] = (6,)
    separable: bool = False

    @staticmethod
    def of(model: Model) -> "Shape":
        return Shape(
            tuple(model.settings["channels"]), tuple(model.settings["kernel_sizes"]), model.settings["separable"]
        )

    def __str__(self) -> str:
        kernels = "+".join(map(str, self.kernel_sizes))
        return f"{'+'.join(self.channels)}, kernels {kernels}{', separable' * self.separable}"


def build_cnn(vocabulary: Vocabulary, shape: Shape) -> Any:
    """A model from windows to the chances at the low level and then at the high one."""
    row = keras.Input((STEPS * len(COLUMNS),))
    # A channel that is left out always reads as missing, so that the other weights keep their shapes.
    used = np.array([CHANNELS[column][0] in shape.channels for column in COLUMNS], np.float32)
    indices = ops.split(ops.cast(ops.reshape(row, (-1, STEPS, len(COLUMNS))) * used, "int32"), len(COLUMNS), axis=-1)
    embedded = [
        layers.Embedding(vocabulary.size(column), CHANNELS[column][1], name=column)(ops.squeeze(index, -1))
        for column, index in zip(COLUMNS, indices, strict=True)
    ]
    steps, pooled = ops.concatenate(embedded, axis=-1), []
    kind, convolution = ("separable", layers.SeparableConv1D) if shape.separable else ("plain", layers.Conv1D)
    for size in shape.kernel_sizes:
        filters = _FILTERS // len(shape.kernel_sizes)
        # Each kernel ends on the last step, and as many steps before it as the pools can pair up.
        reach = steps[:, (STEPS - size + 1) % 2 :]
        maps = convolution(filters, size, activation="relu", name=f"{kind}-{size}-{filters}")(reach)
        pooled.append(layers.Flatten()(layers.MaxPooling1D(2)(maps)))
    features = layers.Dropout(_DROPOUT)(ops.concatenate(pooled, axis=-1))
    hidden = layers.Dense(_HIDDEN, "relu", name=f"hidden-{kind}-{'-'.join(map(str, shape.kernel_sizes))}")(features)
    levels = [
        layers.Softmax(dtype="float32")(layers.Dense(vocabulary.size(level), name=f"next-{level}")(hidden))
        for level in ("low", "high")
    ]
    return keras.Model(row, ops.concatenate(levels, axis=-1))


def cnn_of(model: Model) -> Any:
    """The float network of a bundle's CNN."""
    return with_weights(build_cnn(Vocabulary.of(model), Shape.of(model)), model.weights)


def start_from(cnn: Any, base: Any) -> None:
    """Take the weights of each layer that a base has too. The base's words must be the first of each vocabulary."""
    known = {layer.name: layer.get_weights() for layer in base.layers}
    for layer in cnn.layers:
        if (own := layer.get_weights()) and layer.name in known:
            for weights, theirs in zip(own, known[layer.name], strict=True):
                weights[tuple(map(slice, theirs.shape))] = theirs
            layer.set_weights(own)


def with_missing_labels(windows: Table, random: np.random.Generator) -> Table:
    """Most devices know no purpose, mood or company, or not for every visit, so training hides some."""
    steps = windows.reshape(len(windows), STEPS, len(COLUMNS))
    hidden = (random.random(steps[:, :1].shape) < _CHANNEL_DROPOUT) | (random.random(steps.shape) < _LABEL_DROPOUT)
    return np.where(hidden & np.isin(COLUMNS, LABELS), 0, steps).reshape(windows.shape)
