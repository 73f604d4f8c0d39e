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


def check_backend() -> None:
    """Refuse at once what `choose_backend` could not work with."""
    backend = os.environ.get("KERAS_BACKEND") or ("tensorflow" if find_spec("tensorflow") else "jax")
    if backend not in ("tensorflow", "jax"):
        raise InputError(f"KERAS_BACKEND is {backend!r}: training runs on tensorflow or jax")
    require("keras", backend, "joblib", "msgspec")


def choose_backend(*, large: bool) -> str:
    """The one that KERAS_BACKEND names, else the one with a GPU, else the faster. Call it before Keras is imported.

    On a CPU, JAX takes about half as long for a step and three times as long to compile, so it is for `large` jobs.
    """
    wants_jax = find_spec("jax_plugins") is not None if shutil.which("nvidia-smi") else large
    uses_jax = not find_spec("tensorflow") or (wants_jax and find_spec("jax"))
    backend = os.environ["KERAS_BACKEND"] = os.environ.get("KERAS_BACKEND") or ("jax" if uses_jax else "tensorflow")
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
