"""The part of LiteRT's C API that runs a model. The declarations follow the headers under `litert/c` in its source."""

import ctypes
from ctypes import POINTER, byref, c_bool, c_char_p, c_int, c_int32, c_int64, c_size_t, c_uint8, c_uint32, c_void_p
from typing import Any

from wherenext.errors import BundleError

ALIGNMENT_BYTES = 64
FLOAT32 = 1
CPU = 1

_MAX_RANK = 8
_INTEGER, _ERRORS_ONLY = 2, 3
_TAG_ACCELERATORS, _TAG_LOG_SEVERITY = 24, 25


class Layout(ctypes.Structure):
    """`LiteRtLayout`. Its first byte has the rank in seven bits, and then a flag for strides."""

    _fields_ = (("rank", c_uint8), ("dimensions", c_int32 * _MAX_RANK), ("strides", c_uint32 * _MAX_RANK))


class TensorType(ctypes.Structure):
    """`LiteRtRankedTensorType`."""

    _fields_ = (("element_type", c_int), ("layout", Layout))


class _Value(ctypes.Structure):
    _fields_ = (("type", c_int), ("integer", c_int64))


class _Option(ctypes.Structure):
    _fields_ = (("tag", c_int), ("value", _Value))


_NEW = POINTER(c_void_p)
_PARAMETERS: dict[str, tuple[Any, ...]] = {
    "CreateEnvironment": (c_int, POINTER(_Option), _NEW),
    "CreateOptions": (_NEW,),
    "SetOptionsHardwareAccelerators": (c_void_p, c_int),
    "CreateOpaqueOptions": (c_char_p, c_char_p, c_void_p, _NEW),
    "AddOpaqueOptions": (c_void_p, c_void_p),
    "CreateModelFromBuffer": (c_void_p, c_char_p, c_size_t, _NEW),
    "CreateCompiledModel": (c_void_p, c_void_p, c_void_p, _NEW),
    "CompiledModelResizeInputTensor": (c_void_p, c_size_t, c_size_t, POINTER(c_int), c_size_t),
    "GetCompiledModelOutputTensorLayouts": (c_void_p, c_size_t, c_size_t, POINTER(Layout), c_bool),
    "CreateTensorBufferFromHostMemory": (POINTER(TensorType), c_void_p, c_size_t, c_void_p, _NEW),
    "DestroyModel": (c_void_p,),
    "DestroyCompiledModel": (c_void_p,),
    "DestroyTensorBuffer": (c_void_p,),
}
_KEEP = ctypes.CFUNCTYPE(None, c_void_p)(lambda payload: None)  # The options below are ours, so nothing frees them.
_CPU_OPTIONS = b'kernel_mode = "builtin"\nnum_threads = 1\n'  # The Python package's kernels, for the same answers.


class Library:
    """A loaded `libLiteRt.so`, with the environment and the options that its models share. It is never unloaded.

    Attributes:
        run: `LiteRtRunCompiledModel`. Checking argument types would add a microsecond, so pass it ctypes values only.
    """

    def __init__(self, path: str) -> None:
        try:
            self._library = ctypes.CDLL(path)
        except OSError as error:
            raise BundleError(f"cannot load the LiteRT library: {error}") from None
        # No version is exported. This function came when the one that reads a model got its first parameter.
        if not all(hasattr(self._library, f"LiteRt{name}") for name in ("CreateModelFromFd", *_PARAMETERS)):
            raise BundleError(f"{path} is not the library of LiteRT 2.1.6 or later")
        for name, parameters in _PARAMETERS.items():
            getattr(self._library, f"LiteRt{name}").argtypes = parameters
        self.run = self._library.LiteRtRunCompiledModel
        # By default it would look for GPU and NPU libraries, and log each one that it misses.
        asked = _Option(_TAG_ACCELERATORS, (_INTEGER, CPU)), _Option(_TAG_LOG_SEVERITY, (_INTEGER, _ERRORS_ONLY))
        self.environment = self.create("Environment", len(asked), (_Option * len(asked))(*asked))
        self.options = self.create("Options")
        self.call("SetOptionsHardwareAccelerators", self.options, CPU)
        for key in (b"cpu_options", b"xnnpack"):  # Older libraries know them by the second name.
            self.call("AddOpaqueOptions", self.options, self.create("OpaqueOptions", key, _CPU_OPTIONS, _KEEP))

    def call(self, name: str, *arguments: Any) -> None:
        """Call the function `LiteRt<name>`."""
        if status := getattr(self._library, f"LiteRt{name}")(*arguments):
            raise RuntimeError(f"LiteRt{name} failed with status {status}")

    def create(self, name: str, *arguments: Any) -> c_void_p:
        """The handle that `LiteRtCreate<name>` makes."""
        self.call(f"Create{name}", *arguments, byref(handle := c_void_p()))
        return handle

    def destroy(self, name: str, handle: c_void_p) -> None:
        getattr(self._library, f"LiteRtDestroy{name}")(handle)
