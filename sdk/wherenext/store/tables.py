"""Mirrors arrays and lists of texts in SQL tables, writing only the rows that have changed.

Each row has a digest of its content and position. That shows a change in memory, and damage on the disk, for which
SQLite has no checksum.
"""

import sqlite3
import zlib
from collections.abc import Sequence
from typing import Any

import numpy as np

from wherenext.timeline.rows import Rows, Table

_MIXER = np.uint64(0x9E3779B97F4A7C15)
_SQL_TYPES = {"f": "REAL", "i": "INTEGER", "b": "INTEGER", "O": "BLOB"}
TEXTS = np.dtype([("utf8", object)])


class Mirror:
    """One table. Its columns are the fields of `dtype`, and a NaN is a NULL."""

    def __init__(self, name: str, dtype: np.dtype[Any]) -> None:
        self._name, self._dtype, self._fields = name, dtype, dtype.names or ()
        self._digests = Rows(np.dtype(np.int64))
        self._pending: tuple[int, Table] | None = None

    def __len__(self) -> int:
        return len(self._digests)

    def create(self, connection: sqlite3.Connection) -> None:
        columns = ", ".join(f'"{field}" {_SQL_TYPES[self._dtype[field].kind]}' for field in self._fields)
        connection.execute(f"CREATE TABLE {self._name} (position INTEGER PRIMARY KEY, {columns}, digest INTEGER)")

    def read(self, connection: sqlite3.Connection, count: int) -> Table:
        """The rows. Raises `ValueError` unless there are so many, each as it was written."""
        columns = ", ".join(f'"{field}"' for field in self._fields)
        found = connection.execute(f"SELECT {columns}, digest FROM {self._name} ORDER BY position")
        stored = np.fromiter(found, [*((field, self._dtype[field]) for field in self._fields), ("digest", "i8")])
        rows: Table = stored[list(self._fields)].astype(self._dtype)
        if len(rows) != count or not np.array_equal(_digests(rows, 0), stored["digest"]):
            raise ValueError(self._name)
        self._digests.replace(stored["digest"].copy())
        return rows

    def write(self, connection: sqlite3.Connection, rows: Table, first: int = 0) -> None:
        """Make these the table's rows from position `first` on. Call `committed` once the transaction is."""
        digests, known = _digests(rows, first), self._digests.view[first : first + len(rows)]
        changed = np.append(np.flatnonzero(digests[: len(known)] != known), np.arange(len(known), len(rows)))
        if len(changed):
            values = zip((first + changed).tolist(), rows[changed].tolist(), digests[changed].tolist(), strict=True)
            connection.executemany(
                f"REPLACE INTO {self._name} VALUES ({', '.join('?' * (len(self._fields) + 2))})",
                ((position, *row, digest) for position, row, digest in values),
            )
        if first + len(rows) < len(self):
            connection.execute(f"DELETE FROM {self._name} WHERE position >= ?", (first + len(rows),))
        self._pending = first, digests

    def committed(self) -> None:
        if self._pending:
            (self._digests.count, digests), self._pending = self._pending, None
            self._digests.extend(digests)


def text_rows(texts: Sequence[str]) -> Table:
    """Any Python string can be stored so, also one with half of a surrogate pair."""
    return np.array([(text.encode(errors="surrogatepass"),) for text in texts], TEXTS)


def texts_in(rows: Table) -> list[str]:
    return [text.decode(errors="surrogatepass") for text in rows["utf8"]]


def _digests(rows: Table, first: int) -> Table:
    fields = rows.dtype.names or ()
    values = np.empty((len(fields) + 1, len(rows)))
    values[0] = np.arange(first + 1, first + 1 + len(rows))
    for column, field in zip(values[1:], fields, strict=True):
        column[:] = list(map(zlib.crc32, rows[field])) if rows.dtype == TEXTS else rows[field]
    # SQLite keeps neither the bits of a NaN nor the sign of a zero.
    values += 0.0
    values[np.isnan(values)] = -np.inf
    bits = values.view(np.uint64)
    bits += np.arange(len(bits), dtype=np.uint64)[:, np.newaxis] * _MIXER
    for _ in range(2):
        bits ^= bits >> np.uint64(32)
        bits *= _MIXER
    digests: Table = bits.sum(axis=0).view(np.int64)
    return digests
