"""Runs a model through the `Interpreter` of the package ai-edge-litert, or of tflite-runtime, which it succeeds."""

from collections.abc import Callable
from types import ModuleType

import numpy as np
from numpy.typing import NDArray


def interpreted_session(
    package: ModuleType, tflite: bytes, shape: tuple[int, ...]
) -> Callable[[NDArray[np.float32]], NDArray[np.float32]]:
    """A function that runs the model on one shape of input. `package` is the module that has the `Interpreter`."""
    # The XNNPACK delegate is no faster on models this small, and writes to standard error as it starts.
    resolver = package.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = package.Interpreter(model_content=tflite, experimental_op_resolver_type=resolver, num_threads=1)
    source, result = interpreter.get_input_details()[0]["index"], interpreter.get_output_details()[0]["index"]
    interpreter.resize_tensor_input(source, shape, strict=True)
    interpreter.allocate_tensors()
    set_tensor, invoke, get_tensor = interpreter.set_tensor, interpreter.invoke, interpreter.get_tensor

    def run(rows: NDArray[np.float32]) -> NDArray[np.float32]:
        set_tensor(source, rows)
        invoke()
        output: NDArray[np.float32] = get_tensor(result)
        return output

    return run
