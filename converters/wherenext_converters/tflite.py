"""Keras models to TFLite with int8 weights and builtin ops only."""

import tempfile
from typing import Any

import tensorflow as tf


def to_tflite(model: Any, *, quantize: bool = True) -> bytes:
    """Convert a Keras model that maps rows to rows. Activations stay float: full int8 breaks recurrent models."""
    archive = tf.Module()
    archive.weights = [variable.value for variable in model.variables]
    archive.run = tf.function(model, input_signature=[tf.TensorSpec(model.input_shape, tf.float32)])
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(archive, folder, signatures=archive.run)
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        converter.optimizations = [tf.lite.Optimize.DEFAULT] if quantize else []
        # tflite-runtime 2.14, which older boards have, cannot load dense layers with a scale for each channel.
        converter._experimental_disable_per_channel_quantization_for_dense_layers = True
        return bytes(converter.convert())
