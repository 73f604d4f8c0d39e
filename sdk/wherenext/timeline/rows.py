"""NumPy rows with named fields: what kernels read, write and keep their state in."""

import functools
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Table: TypeAlias = NDArray[Any]
Record: TypeAlias = Any  # One row of a Table. NumPy's stubs cannot type its fields.


def layout(**fields: str | np.dtype[Any] | tuple[str, int | tuple[int, ...]]) -> np.dtype[Any]:
    """The type of a row with these fields."""
    return np.dtype(list(fields.items()), align=True)


def join(tables: list[Table]) -> Table:
    """Concatenate tables of one layout."""
    return np.concatenate([as_bytes(table) for table in tables]).view(tables[0].dtype)


def as_bytes(table: Table) -> Table:
    """A view whose rows have no fields. NumPy copies those whole, and others field by field, ten times slower."""
    return table.view(_opaque(table.itemsize))


@functools.cache
def _opaque(size: int) -> np.dtype[Any]:
    return np.dtype(f"V{size}")


class Rows:
    """A table that grows at its end in constant time a row. Kernels fill `buffer` past `count`."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self.buffer: Table = np.zeros(16, dtype)
        self.count = 0

    def __len__(self) -> int:
        return self.count

    @property
    def view(self) -> Table:
        return self.buffer[: self.count]

    def reserve(self, extra: int) -> None:
        if self.count + extra > len(self.buffer):
            grown = np.zeros(max(self.count + extra, 2 * len(self.buffer)), self.buffer.dtype)
            as_bytes(grown)[: self.count] = as_bytes(self.view)
            self.buffer = grown

    def append(self, row: tuple[Any, ...]) -> None:
        self.reserve(1)
        self.buffer[self.count] = row
        self.count += 1

    def extend(self, rows: Table) -> None:
        self.reserve(len(rows))
        as_bytes(self.buffer)[self.count : self.count + len(rows)] = as_bytes(rows)
        self.count += len(rows)

    def replace(self, rows: Table) -> None:
        self.count = 0
        self.extend(rows)
