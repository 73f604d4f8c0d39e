"""Holds millions of fixes in little memory while they are read."""

from array import array
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from wherenext.observations import Fixes, Ints

CHUNK_FIXES = 1 << 15
# Years of history would not fit a phone at full precision, and float32 is still right to a metre.
FULL_PRECISION_FIXES = 2_000_000

_FIELDS = 6


def chunks(length: int) -> Iterator[slice]:
    """Slices that cover `length` rows, so that no step needs a temporary as large as a column."""
    return (slice(start, start + CHUNK_FIXES) for start in range(0, length, CHUNK_FIXES))


class FixColumns:
    """Fixes as growing columns. In the optional ones zero means unknown, and one that is all zero stays empty."""

    def __init__(self) -> None:
        self._time, self._lat, self._lon = _Column(np.float64), _Column(np.float64), _Column(np.float64)
        self._accuracy_m, self._utc_offset_s, self._device = _Column(np.float32), _Column(np.int32), _Column(np.uint8)
        self._pending: list[float] = []

    def __len__(self) -> int:
        return len(self._time) + len(self._pending) // _FIELDS

    def append(
        self, time: float, lat: float, lon: float, accuracy_m: float = 0.0, utc_offset_s: int = 0, device: int = 0
    ) -> None:
        self._pending += time, lat, lon, accuracy_m, utc_offset_s, device
        if len(self._pending) >= CHUNK_FIXES:
            self._flush()

    def extend(self, fixes: Fixes, devices: Ints | None = None) -> None:
        self._flush()
        before = len(self._time)
        self._time.extend(fixes.time)
        self._lat.extend(fixes.lat)
        self._lon.extend(fixes.lon)
        optional = (
            (self._accuracy_m, fixes.accuracy_m),
            (self._utc_offset_s, fixes.utc_offset_s),
            (self._device, devices),
        )
        for column, values in optional:
            if values is not None and values.any():
                column.pad_to(before)
                column.extend(values)
            elif column:
                column.pad_to(len(self._time))
        if before <= FULL_PRECISION_FIXES < len(self._time):
            self._lat.rewrite(np.float32)
            self._lon.rewrite(np.float32)

    def fixes(self) -> Fixes:
        """A writable view of the columns, which cannot change their length while it exists."""
        self._flush()
        accuracy_m = self._accuracy_m.view() if self._accuracy_m else None
        utc_offset_s = self._utc_offset_s.view() if self._utc_offset_s else None
        return Fixes(self._time.view(), self._lat.view(), self._lon.view(), accuracy_m, utc_offset_s)

    def take_devices(self) -> Ints:
        """Hand over each fix's device number, which is not needed afterwards. Empty if none has one."""
        self._flush()
        devices, self._device = self._device, _Column(np.uint8)
        return devices.view()

    def keep(self, wanted: NDArray[np.bool_]) -> None:
        """Drop the other fixes."""
        for column in (self._time, self._lat, self._lon, self._accuracy_m, self._utc_offset_s, self._device):
            column.rewrite(column.dtype, wanted)

    def _flush(self) -> None:
        if self._pending:
            *columns, devices = np.array(self._pending, dtype=float).reshape(-1, _FIELDS).T
            self._pending.clear()
            self.extend(Fixes(*columns), devices)


class _Column:
    """Numbers in an `array` of bytes, which grows and shrinks in place where NumPy would copy."""

    def __init__(self, dtype: DTypeLike) -> None:
        self.dtype: np.dtype[Any] = np.dtype(dtype)
        self._bytes = array("B")

    def __len__(self) -> int:
        return len(self._bytes) // self.dtype.itemsize

    def view(self) -> NDArray[Any]:
        return np.frombuffer(self._bytes, dtype=self.dtype)

    def extend(self, values: NDArray[Any]) -> None:
        self._bytes.frombytes(_packed(values, self.dtype))

    def pad_to(self, length: int) -> None:
        self._bytes.frombytes(bytes(self.dtype.itemsize * (length - len(self))))

    def rewrite(self, dtype: DTypeLike, wanted: NDArray[np.bool_] | None = None) -> None:
        """Keep the wanted values, or all, as a type that is no wider than the present one."""
        end = 0
        for rows in chunks(len(self)):
            packed = _packed(self.view()[rows] if wanted is None else self.view()[rows][wanted[rows]], dtype)
            memoryview(self._bytes)[end : end + len(packed)] = packed
            end += len(packed)
        del self._bytes[end:]
        self.dtype = np.dtype(dtype)


def _packed(values: NDArray[Any], dtype: DTypeLike) -> bytes:
    with np.errstate(over="ignore"):  # What is too large for float32 is as useless as infinity.
        return values.astype(dtype, copy=False).tobytes()
