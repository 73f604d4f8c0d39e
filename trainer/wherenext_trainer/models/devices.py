"""Chooses what Keras trains on."""

import keras


def use_devices(*, mixed_precision: bool) -> list[str]:
    """Train on every GPU or virtual CPU device that JAX shows, or on TensorFlow's first. Returns their names."""
    if mixed_precision:
        keras.mixed_precision.set_global_policy("mixed_bfloat16")
    devices: list[str] = keras.distribution.list_devices()
    devices = [device for device in devices if not device.startswith("cpu")] or devices
    # Batches are multiples of eight, and must divide evenly.
    usable = next(count for count in (8, 4, 2, 1) if count <= len(devices))
    if usable == 1 or keras.backend.backend() != "jax":
        return devices[:1]
    keras.distribution.set_distribution(keras.distribution.DataParallel(devices=devices[:usable]))
    return devices[:usable]
