"""Runs each person's preprocessing on this machine's cores, or on a Dask cluster."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

import joblib

from wherenext.errors import InputError

Result = TypeVar("Result")
_CONNECT_S = 15


@contextmanager
def workers(jobs: int | None = None, dask: str | None = None) -> Iterator[None]:
    """Within this, `in_parallel` uses so many cores, by default all, or the scheduler at the address `dask`."""
    if dask is None:
        with joblib.parallel_config("loky", n_jobs=jobs or -1, max_nbytes=None, idle_worker_timeout=20):
            yield
        return
    from distributed import Client

    connect: Any = Client
    try:
        client = connect(dask, timeout=_CONNECT_S)
    except (OSError, ValueError) as error:
        raise InputError(f"cannot reach a Dask scheduler at {dask}: {error}") from None
    with client, joblib.parallel_config("dask", n_jobs=-1):
        yield


def in_parallel(function: Callable[..., Result], calls: Iterable[tuple[Any, ...]]) -> Iterator[Result]:
    """The function's result for each tuple of arguments, in order. Only a few calls are taken up ahead of need."""
    yield from joblib.Parallel(return_as="generator")(joblib.delayed(function)(*arguments) for arguments in calls)
