"""Runs a model through LiteRT's shared library. An Android app has that library, but no Python package for it."""

import math
import weakref
from contextlib import ExitStack
from ctypes import byref, c_int, c_size_t, c_void_p

import numpy as np
from numpy.typing import NDArray

from wherenext.bundle.litert_api import ALIGNMENT_BYTES, FLOAT32, Layout, Library, TensorType
from wherenext.errors import BundleError

_SPARE_BYTES = 128  # Vector kernels may read past the end of a tensor.


class CompiledSession:
    """A model compiled for one shape of input. LiteRT reads and writes NumPy's memory, so a run is one foreign call."""

    def __init__(self, library: Library, tflite: bytes, shape: tuple[int, ...]) -> None:
        self._library, self._tflite, self._owned = library, tflite, ExitStack()  # LiteRT does not copy the model.
        weakref.finalize(self, self._owned.close).atexit = False  # At exit, another thread may be running it.
        model = self._own("Model", library.create("ModelFromBuffer", library.environment, tflite, len(tflite)))
        compiled = self._own(
            "CompiledModel", library.create("CompiledModel", library.environment, model, library.options)
        )
        library.call("CompiledModelResizeInputTensor", compiled, 0, 0, (c_int * len(shape))(*shape), len(shape))
        library.call("GetCompiledModelOutputTensorLayouts", compiled, 0, 1, output := Layout(), True)
        self._source, source = self._tensor(shape)
        # A model that works out shapes as it runs still states a batch of one here.
        self._result, result = self._tensor((shape[0], *output.dimensions[1 : output.rank]))
        self._arguments = compiled, c_size_t(0), c_size_t(1), byref(source), c_size_t(1), byref(result)

    def __call__(self, rows: NDArray[np.float32]) -> NDArray[np.float32]:
        self._source[...] = rows
        if status := self._library.run(*self._arguments):
            raise BundleError(f"a model in the bundle cannot be run: LiteRT failed with status {status}")
        return self._result.copy()

    def _own(self, kind: str, handle: c_void_p) -> c_void_p:
        self._owned.callback(self._library.destroy, kind, handle)
        return handle

    def _tensor(self, shape: tuple[int, ...]) -> tuple[NDArray[np.float32], c_void_p]:
        size = 4 * math.prod(shape)
        memory = np.zeros(ALIGNMENT_BYTES + size + _SPARE_BYTES, np.uint8)
        array = memory[-memory.ctypes.data % ALIGNMENT_BYTES :][:size].view(np.float32).reshape(shape)
        kind = TensorType(FLOAT32, Layout(len(shape), shape))
        buffer = self._library.create("TensorBufferFromHostMemory", kind, array.ctypes.data, size + _SPARE_BYTES, None)
        return array, self._own("TensorBuffer", buffer)
