"""Starts Keras quietly, on the backend that this machine has."""

import os
import shutil
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from wherenext.errors import InputError
from wherenext_trainer.commands.options import require


def choose_backend() -> str:
    """The one that KERAS_BACKEND names, else JAX, which is faster. Call it before Keras is imported."""
    gpu_without_jax = shutil.which("nvidia-smi") and not find_spec("jax_plugins")
    prefers_tensorflow = find_spec("tensorflow") and (gpu_without_jax or not find_spec("jax"))
    backend = os.environ.setdefault("KERAS_BACKEND", "tensorflow" if prefers_tensorflow else "jax")
    if backend not in ("tensorflow", "jax"):
        raise InputError(f"KERAS_BACKEND is {backend!r}: training runs on tensorflow or jax")
    require("keras", backend, "joblib", "msgspec")
    return backend


@contextmanager
def native_logs_hidden() -> Iterator[None]:
    """TensorFlow's C++ side writes screens of notices whatever its log level. Python's own stream stays visible."""
    stream, saved = sys.stderr, os.dup(2)
    with tempfile.TemporaryFile() as log, os.fdopen(saved, "w", buffering=1) as sys.stderr:
        os.dup2(log.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            sys.stderr = stream
