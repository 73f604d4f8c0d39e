"""Lets a kernel that runs as plain Python read and write its arrays as Python's own numbers.

A NumPy scalar is made anew at every access and is slow to compute with, so this is several times faster.
"""

from collections.abc import Callable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray


class _Records(dict[int, Any]):
    """A table's rows as dicts, each made when it is first used."""

    def __init__(self, table: NDArray[Any]) -> None:
        self._table, self._fields = table, table.dtype.names or ()
        self._shaped = [field for field in self._fields if table.dtype[field].shape]

    def __missing__(self, index: int) -> dict[str, Any]:
        if index < 0:
            return self[index + len(self)]  # type: ignore[no-any-return]
        row = dict(zip(self._fields, self._table.item(index)))  # noqa: B905
        for field in self._shaped:
            row[field] = row[field].tolist()
        return self.setdefault(index, row)  # type: ignore[no-any-return]

    def __setitem__(self, index: int, row: dict[str, Any]) -> None:
        self[index].update(row)

    def __len__(self) -> int:
        return len(self._table)

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getitem__, range(len(self)))

    def write_back(self) -> None:
        if self._table.flags.writeable and (indices := list(self.keys())):
            self._table[indices] = [tuple(row.values()) for row in self.values()]


def call_unboxed(function: Callable[..., Any], *arguments: Any) -> Any:
    """Call a kernel that indexes one axis at a time, slices no table, and is given no array twice."""
    tables: list[_Records] = []

    def unboxed(value: Any) -> Any:
        if not isinstance(value, np.ndarray):
            return value
        if value.ndim > 1:
            return [unboxed(row) for row in value]
        if value.dtype.names is None:
            return value.data
        tables.append(_Records(value))
        return tables[-1]

    result = function(*map(unboxed, arguments))
    for table in tables:
        table.write_back()
    return result
