"""The place ranker in Keras: the same small network scores every slot, and a softmax compares them."""

from typing import Any

import keras
from keras import layers, ops

from wherenext.predict.place_encoder import COMMON, FEATURES, SLOTS, WIDTH

_UNITS = 48
_DROPOUT = 0.1


def build_ranker() -> Any:
    """A model from the encoder's rows to a chance for each slot."""
    row = keras.Input((WIDTH,))
    slots, common = ops.split(row, [WIDTH - COMMON], axis=-1)
    slots = ops.reshape(slots, (-1, SLOTS, FEATURES))
    used = slots[:, :, :1]
    situation = layers.Dropout(_DROPOUT)(layers.Dense(_UNITS, "relu")(common))
    hidden = ops.relu(layers.Dense(_UNITS)(slots) + _for_each_slot(layers.Dense(_UNITS, use_bias=False)(situation)))
    # Each place is judged beside its strongest rivals, and the situation decides which of its traits matter.
    situation = ops.concatenate([situation, ops.max(hidden * used, axis=1)], axis=-1)
    hidden = hidden * _for_each_slot(2 * layers.Dense(_UNITS, "sigmoid")(situation))
    hidden = ops.relu(layers.Dense(_UNITS // 2)(hidden) + _for_each_slot(layers.Dense(_UNITS // 2)(situation)))
    logits = layers.Dense(1, use_bias=False)(hidden) + (used - 1) * 1e4
    return keras.Model(row, layers.Softmax()(ops.reshape(logits, (-1, SLOTS))))


def _for_each_slot(values: Any) -> Any:
    return ops.expand_dims(values, 1)
