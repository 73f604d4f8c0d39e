"""The ranker of places or categories in Keras: one small network scores every slot, and a softmax compares them."""

from typing import Any

import keras
from keras import layers, ops

_UNITS = 48
_DROPOUT = 0.1


def build_ranker(slot_count: int, features: int, common_features: int) -> Any:
    """A model from an encoder's rows to a chance for each slot."""
    row = keras.Input((slot_count * features + common_features,))
    slots, common = ops.split(row, [slot_count * features], axis=-1)
    slots = ops.reshape(slots, (-1, slot_count, features))
    used = slots[:, :, :1]
    situation = layers.Dropout(_DROPOUT)(layers.Dense(_UNITS, "relu")(common))
    hidden = ops.relu(layers.Dense(_UNITS)(slots) + _for_each_slot(layers.Dense(_UNITS, use_bias=False)(situation)))
    # Each slot is judged beside its strongest rivals, and the situation decides which of its traits matter.
    situation = ops.concatenate([situation, ops.max(hidden * used, axis=1)], axis=-1)
    hidden = hidden * _for_each_slot(2 * layers.Dense(_UNITS, "sigmoid")(situation))
    hidden = ops.relu(layers.Dense(_UNITS // 2)(hidden) + _for_each_slot(layers.Dense(_UNITS // 2)(situation)))
    logits = layers.Dense(1, use_bias=False)(hidden) + (used - 1) * 1e4
    return keras.Model(row, layers.Softmax(dtype="float32")(ops.reshape(logits, (-1, slot_count))))


def ranker_loss(targets: Any, chances: Any) -> Any:
    """The cross-entropy of each row that is an example."""
    slots = ops.cast(targets[:, -1], "int32")
    return ops.sparse_categorical_crossentropy(ops.maximum(slots, 0), chances) * ops.cast(slots >= 0, "float32")


def _for_each_slot(values: Any) -> Any:
    return ops.expand_dims(values, 1)
