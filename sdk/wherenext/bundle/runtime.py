"""Runs a TFLite model that has one float input and one float output, each a batch of rows."""

import threading
from typing import Any

import numpy as np
from numpy.typing import NDArray

from wherenext.errors import BundleError

Matrix = NDArray[np.float32]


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
        self._sessions: dict[int, tuple[Any, int, int]] = {}
        self._lock = threading.Lock()

    def __call__(self, rows: Matrix) -> Matrix:
        with self._lock:
            interpreter, source, result = self._sessions.get(len(rows)) or self._open(rows)
            interpreter.set_tensor(source, rows)
            interpreter.invoke()
            output: Matrix = interpreter.get_tensor(result)
        return output

    def _open(self, rows: Matrix) -> tuple[Any, int, int]:
        from ai_edge_litert.interpreter import Interpreter, OpResolverType

        # The XNNPACK delegate is no faster on models this small, and writes to standard error as it starts.
        resolver = OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
        try:
            interpreter = Interpreter(model_content=self.tflite, experimental_op_resolver_type=resolver, num_threads=1)
            source, result = interpreter.get_input_details()[0]["index"], interpreter.get_output_details()[0]["index"]
            interpreter.resize_tensor_input(source, rows.shape, strict=True)
            interpreter.allocate_tensors()
        except (ValueError, RuntimeError) as error:
            raise BundleError(f"a model in the bundle cannot be run: {' '.join(str(error).split())}") from None
        self._sessions[len(rows)] = interpreter, source, result
        return interpreter, source, result
