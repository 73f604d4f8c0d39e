"""LiteRT's C API against its Python package, on the library that the package holds."""

import gc
import sys
from concurrent.futures import ThreadPoolExecutor
from ctypes.util import find_library
from pathlib import Path

import ai_edge_litert
import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from wherenext import BundleError, load_bundle
from wherenext.bundle import runtime
from wherenext.bundle.litert_api import Library

LIBRARY = Path(ai_edge_litert.__file__).with_name("libLiteRt.so")
MODELS = load_bundle().models

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only the Linux package holds libLiteRt.so")


@pytest.fixture(autouse=True)
def _default_again(monkeypatch):
    monkeypatch.setattr(runtime, "_chosen", None)


def unopened(tflite):
    return runtime.Model(tflite, (), np.empty(0, np.float16), {})


def batches(model, sizes):
    width = Interpreter(model_content=model.tflite).get_input_details()[0]["shape"][1]
    return [2 * np.random.default_rng(seed).random((size, width), np.float32) for seed, size in enumerate(sizes)]


@pytest.mark.parametrize("name", MODELS)
def test_the_c_api_gives_the_packages_very_numbers(name):
    inputs = batches(MODELS[name], [1, 1] if name == "lifestyles" else [1, 1, 5, 1, 5, 64])  # Its loop takes one row.
    expected = list(map(unopened(MODELS[name].tflite), inputs))
    runtime.use_library(LIBRARY)
    assert runtime.current_runtime().func.__name__ == "CompiledSession"
    outputs = list(map(unopened(MODELS[name].tflite), inputs))
    assert not np.array_equal(outputs[0], outputs[1])
    for output, wanted in zip(outputs, expected, strict=True):
        np.testing.assert_array_equal(output, wanted, strict=True)


def test_threads_share_a_model():
    inputs = batches(MODELS["events"], [5] * 200)
    expected = list(map(unopened(MODELS["events"].tflite), inputs))
    runtime.use_library(LIBRARY)
    with ThreadPoolExecutor(4) as threads:
        np.testing.assert_array_equal(list(threads.map(unopened(MODELS["events"].tflite), inputs)), expected)


def test_a_dropped_model_is_freed_in_reverse_order(monkeypatch):
    freed, destroy = [], Library.destroy
    gc.collect()
    monkeypatch.setattr(Library, "destroy", lambda *arguments: (freed.append(arguments[1]), destroy(*arguments)))
    runtime.use_library(LIBRARY)
    model = unopened(MODELS["events"].tflite)
    model(*batches(model, [1]))
    assert freed == []
    del model
    gc.collect()
    assert freed == ["TensorBuffer", "TensorBuffer", "CompiledModel", "Model"]


@pytest.mark.parametrize("through_c", [False, True])
@pytest.mark.parametrize("tflite", [b"not a model" * 9, MODELS["events"].tflite], ids=["junk", "another width"])
def test_a_model_that_cannot_run_says_so(tflite, through_c):
    if through_c:
        runtime.use_library(LIBRARY)
    with pytest.raises(BundleError, match="a model in the bundle cannot be run"):
        unopened(tflite)(np.zeros((1, 3), np.float32))


def test_a_missing_or_different_library_is_refused(tmp_path):
    with pytest.raises(BundleError, match=r"cannot load the LiteRT library: .*absent\.so"):
        runtime.use_library(tmp_path / "absent.so")
    with pytest.raises(BundleError, match=r"is not the library of LiteRT 2\.1\.6 or later"):
        runtime.use_library(find_library("m"))
