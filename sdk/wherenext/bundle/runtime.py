"""Runs a TFLite model that has one float input and one float output, each a batch of rows."""

import functools
import importlib
import os
import threading
from collections.abc import Callable
from importlib.util import find_spec
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wherenext.bundle.litert_python import interpreted_session
from wherenext.errors import BundleError

Matrix = NDArray[np.float32]
Session = Callable[[Matrix], Matrix]
Runtime = Callable[[bytes, tuple[int, ...]], Session]

_PACKAGES = ("ai_edge_litert", "tflite_runtime")
_LIBRARY = "libLiteRt.so"  # Android finds a library in the app by its bare name.

_chosen: Runtime | None = None


class Model:
    """A model from a bundle. Engines on several threads can share it.

    Attributes:
        vocabulary: The words that the model takes as input.
        weights: The float16 weights that training can start from.
        settings: The network's shape, and whatever else its input and output need.
    """

    def __init__(
        self, tflite: bytes, vocabulary: tuple[str, ...], weights: NDArray[np.float16], settings: dict[str, Any]
    ) -> None:
        self.tflite, self.vocabulary, self.weights, self.settings = tflite, vocabulary, weights, settings
        self._sessions: dict[int, Session] = {}
        self._lock = threading.Lock()

    def __call__(self, rows: Matrix) -> Matrix:
        with self._lock:
            return (self._sessions.get(len(rows)) or self._open(rows))(rows)

    def _open(self, rows: Matrix) -> Session:
        try:
            session = self._sessions[len(rows)] = current_runtime()(self.tflite, rows.shape)
        except (ValueError, RuntimeError) as error:
            raise BundleError(f"a model in the bundle cannot be run: {' '.join(str(error).split())}") from None
        return session


def use_library(path: str | os.PathLike[str]) -> None:
    """Run models through the C API of this `libLiteRt.so`, whatever is installed. Call it before the first forecast."""
    global _chosen
    _chosen = _library_runtime(os.fspath(path))


def current_runtime() -> Runtime:
    """The library given to `use_library`, else a Python package, else a library that the system can find."""
    return _chosen or _default_runtime()


@functools.cache
def _default_runtime() -> Runtime:
    for package in filter(find_spec, _PACKAGES):
        return functools.partial(interpreted_session, importlib.import_module(f"{package}.interpreter"))
    try:
        return _library_runtime(_LIBRARY)
    except BundleError as error:
        raise BundleError(
            f"no TFLite runtime: install ai-edge-litert or tflite-runtime, or ship {_LIBRARY} with the app ({error})"
        ) from None


@functools.cache
def _library_runtime(path: str) -> Runtime:
    from wherenext.bundle.litert_api import Library
    from wherenext.bundle.litert_c import CompiledSession

    return functools.partial(CompiledSession, Library(path))
