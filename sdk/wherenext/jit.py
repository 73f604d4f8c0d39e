"""Runs the same kernel source compiled by Numba where that is installed, and as plain Python elsewhere.

Numba is imported when the first kernel runs, so importing wherenext stays quick.
"""

import contextlib
import functools
import importlib.util
import logging
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar, cast

from wherenext.unboxing import call_unboxed

Function = TypeVar("Function", bound=Callable[..., Any])

_log = logging.getLogger(__name__)
_unregistered: list[Callable[..., Any]] = []
_AVAILABLE = os.environ.get("WHERENEXT_NUMBA") != "0" and importlib.util.find_spec("numba") is not None
_enabled = _AVAILABLE


def use_numba(enabled: bool) -> None:
    """Switch compiled kernels on or off. A small job is done plain before Numba would have loaded."""
    global _enabled
    _enabled = enabled and _AVAILABLE


def helper(function: Function) -> Function:
    """Let kernels call this function. Called from Python, it stays plain."""
    _unregistered.append(function)
    return function


def kernel(function: Function) -> Function:
    """Compile this function on first use. Only Python code calls a kernel."""
    return _either(function, function)


def scalar_kernel(function: Function) -> Function:
    """The same for a kernel that keeps to the rules of `call_unboxed`, which makes it faster without Numba."""
    return _either(function, functools.partial(call_unboxed, function))


def _either(function: Function, plain: Callable[..., Any]) -> Function:
    compiled = None

    @functools.wraps(function)
    def run(*arguments: Any) -> Any:
        nonlocal compiled
        if not _enabled:
            return plain(*arguments)
        if compiled is None:
            compiled = _compile(function)
        return compiled(*arguments)

    return cast(Function, run)


def _compile(function: Callable[..., Any]) -> Any:
    import numba
    from numba.extending import register_jitable

    options = {"no_cfunc_wrapper": True}  # Nothing is called from C, and the wrappers are a fifth of the compile time.
    while _unregistered:
        register_jitable(**options, forceinline=True)(_unregistered.pop())
    _announce_compiling()
    # With no home, Numba would take "~" for the name of a folder, and make one wherever the program was started.
    if "NUMBA_CACHE_DIR" in os.environ or os.access(Path(__file__).parent, os.W_OK) or os.path.expanduser("~") != "~":  # noqa: PTH111
        with contextlib.suppress(RuntimeError):
            return numba.njit(function, cache=True, **options)
    _log.info("No folder can be written to, so %s is compiled again in every process.", function.__name__)
    return numba.njit(function, **options)


@functools.cache
def _announce_compiling() -> None:
    """Have the first kernel that is not in Numba's cache say why it takes so long."""
    from numba.core import event

    class Notice(event.Listener):  # type: ignore[misc]
        given = False

        def on_start(self, compiling: Any) -> None:
            if not self.given and compiling.data["dispatcher"].py_func.__module__.startswith("wherenext."):
                self.given = True
                _log.warning("wherenext is compiling its kernels, which takes some seconds on a first run.")

        def on_end(self, _: Any) -> None:
            pass

    event.register("numba:compile", Notice())
