"""Holds millions of fixes in little memory while they are read."""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from wherenext.observations import Fixes, Ints

CHUNK_FIXES = 1 << 15
# Years of history would not fit a phone at full precision, and float32 is still right to a metre.
FULL_PRECISION_FIXES = 2_000_000


def chunks(length: int) -> Iterator[slice]:
    """Slices that cover `length` rows, so that no step needs a temporary as large as a column."""
    return (slice(start, start + CHUNK_FIXES) for start in range(0, length, CHUNK_FIXES))


class FixColumns:
    """Growing columns. `array` grows in place where NumPy would copy; an unused column stays empty."""

    def __init__(self) -> None:
        self._time, self._lat, self._lon = array("d"), array("d"), array("d")
        self._accuracy_m, self._utc_offset_s, self._device = array("f"), array("i"), array("B")
        self._pending: list[float] = []

    def __len__(self) -> int:
        return len(self._time) + len(self._pending) // 6

    def append(
        self, time: float, lat: float, lon: float, accuracy_m: float = 0.0, utc_offset_s: int = 0, device: int = 0
    ) -> None:
        self._pending += time, lat, lon, accuracy_m, utc_offset_s, device
        if len(self._pending) >= CHUNK_FIXES:
            self._flush()

    def extend(self, fixes: Fixes, devices: Ints | None = None) -> None:
        self._flush()
        self._store(fixes.time, fixes.lat, fixes.lon, fixes.accuracy_m, fixes.utc_offset_s, devices)

    def fixes(self) -> Fixes:
        """A writable view of the columns, which cannot grow while it exists."""
        self._flush()
        accuracy_m = _view(self._accuracy_m) if self._accuracy_m else None
        utc_offset_s = _view(self._utc_offset_s) if self._utc_offset_s else None
        return Fixes(_view(self._time), _view(self._lat), _view(self._lon), accuracy_m, utc_offset_s)

    def take_devices(self) -> Ints:
        """Hand over each fix's device number, which is not needed afterwards. Empty if none has one."""
        self._flush()
        devices, self._device = self._device, array("B")
        return _view(devices)

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        """Drop the other fixes, in place."""
        for column in (self._time, self._lat, self._lon, self._accuracy_m, self._utc_offset_s, self._device):
            kept = 0
            for rows in chunks(len(column)):
                values = _view(column)[rows][wanted[rows]]
                _view(column)[kept : kept + len(values)] = values
                kept += len(values)
            del column[kept:]

    def _flush(self) -> None:
        if self._pending:
            columns = np.array(self._pending, dtype=float).reshape(-1, 6).T
            self._pending.clear()
            self._store(*columns)

    def _store(self, time: ArrayLike, lat: ArrayLike, lon: ArrayLike, *optional: NDArray[Any] | None) -> None:
        before = len(self._time)
        _append(self._time, time)
        _append(self._lat, lat)
        _append(self._lon, lon)
        columns: tuple[array[Any], ...] = (self._accuracy_m, self._utc_offset_s, self._device)
        for column, values in zip(columns, optional, strict=True):
            if values is not None and values.any():
                _pad(column, before)
                _append(column, values)
            elif column:
                _pad(column, len(self._time))
        if before <= FULL_PRECISION_FIXES < len(self._time):
            self._lat = array("f", self._lat)
            self._lon = array("f", self._lon)


def _view(column: "array[Any]") -> NDArray[Any]:
    return np.frombuffer(column, dtype=column.typecode)


def _append(column: "array[Any]", values: ArrayLike) -> None:
    with np.errstate(over="ignore"):  # What is too large for float32 is as useless as infinity.
        column.frombytes(np.asarray(values, dtype=column.typecode).tobytes())


def _pad(column: "array[Any]", length: int) -> None:
    """Zero means unknown in every optional column."""
    column.frombytes(bytes(column.itemsize * (length - len(column))))
