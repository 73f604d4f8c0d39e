"""An SQLite file that one writer owns, whose commits survive a power cut, and whose failures name their cause."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from wherenext.errors import StateError

SCHEMA_VERSION = 1
_APPLICATION_ID = int.from_bytes(b"WNXS")
_WAIT_S = 10.0  # For a reader or a commit to finish.
_CAUSES = {
    sqlite3.SQLITE_BUSY: "is locked by another program",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened: it and its folder must exist and be writable",
    sqlite3.SQLITE_FULL: "cannot be written: the disk is full. What was stored before is whole",
    sqlite3.SQLITE_IOERR: "cannot be read or written: the disk is full or failing. What was stored before is whole",
    sqlite3.SQLITE_NOTADB: "is not a wherenext state file, or is damaged. It was left as it is",
    sqlite3.SQLITE_READONLY: "cannot be written: it or its folder is read-only, or it was moved or deleted",
}
DAMAGED = "is damaged. It was left as it is: restore a copy, or move it away to start anew"


class Database:
    """A rollback journal keeps all that is committed in the one file, which a write-ahead log would not."""

    def __init__(self, path: str | os.PathLike[str], *, read_only: bool) -> None:
        self.name, self._path = os.fspath(path), Path(path).resolve()
        self._lock: sqlite3.Connection | None = None
        with self._explained():
            if read_only:
                self._path.stat()
            else:
                _create_private(self._path)
            if not self._path.is_file():
                raise StateError(f"{self.name} is not a file")
            self._connection = _connect(self._path, _WAIT_S)
        try:
            with self._explained():
                self._check_format()
                if not read_only:
                    self._become_writer()
        except StateError:
            self._connection.close()
            raise

    @contextmanager
    def transaction(self, *, write: bool) -> Iterator[sqlite3.Connection]:
        """All or nothing. A write is on the disk when this ends."""
        with self._explained(), self._connection:
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            yield self._connection

    def mark_as_state(self) -> None:
        self._connection.execute(f"PRAGMA application_id = {_APPLICATION_ID}")
        self._connection.execute(f"PRAGMA user_version = {SCHEMA_VERSION}")

    def scrub(self) -> None:
        """Write the file anew. Deleted rows are zeroed anyway, but moving rows between pages leaves copies behind."""
        with self._explained():
            self._connection.execute("VACUUM")

    def close(self) -> None:
        try:
            if self._lock:
                with self._explained():
                    self._connection.execute("PRAGMA journal_mode = DELETE")  # Removes the empty journal.
                    self._lock_path.unlink(missing_ok=True)
        finally:
            self._connection.close()
            if self._lock:
                self._lock.close()

    @property
    def _lock_path(self) -> Path:
        return self._path.with_name(f"{self._path.name}-lock")

    def _check_format(self) -> None:
        with self.transaction(write=False) as connection:
            tables, application, version = (
                connection.execute(query).fetchone()[0]
                for query in ("SELECT count(*) FROM sqlite_master", "PRAGMA application_id", "PRAGMA user_version")
            )
            # SQLite takes a file of one byte for an empty one.
            if application != _APPLICATION_ID and (tables or self._path.stat().st_size):
                raise StateError(f"{self.name} {_CAUSES[sqlite3.SQLITE_NOTADB]}")
            if version > SCHEMA_VERSION:
                raise StateError(
                    f"{self.name} has the newer format {version}, and this wherenext reads up to {SCHEMA_VERSION}: "
                    "upgrade it"
                )
            if connection.execute("PRAGMA quick_check(1)").fetchone()[0] != "ok":
                raise StateError(f"{self.name} {DAMAGED}")

    def _become_writer(self) -> None:
        # A lock on the file itself would keep readers out too. The system frees this one if the process dies.
        _create_private(self._lock_path)
        lock = _connect(self._lock_path, 0.0)
        try:
            lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
        except sqlite3.OperationalError as error:
            lock.close()
            if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                raise
            raise StateError(f"{self.name} is in use by another writer: close that one, or open it read-only") from None
        self._lock = lock
        if self._path.stat().st_mode & 0o077:
            self._path.chmod(0o600)
        self._connection.executescript(
            "PRAGMA page_size = 1024; PRAGMA journal_mode = TRUNCATE; PRAGMA synchronous = FULL; "
            "PRAGMA fullfsync = ON; PRAGMA secure_delete = ON; PRAGMA temp_store = MEMORY"
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except (sqlite3.Error, UnicodeDecodeError) as error:
            cause = _CAUSES.get(getattr(error, "sqlite_errorcode", 0) & 0xFF, DAMAGED)
            raise StateError(f"{self.name} {cause}") from error
        except OSError as error:
            raise StateError(f"cannot open {self.name}: {error.strerror}") from None


def _create_private(path: Path) -> None:
    # Closing a file that exists would free the locks that this process has on it.
    if not path.exists():
        path.touch(0o600)


def _connect(path: Path, wait_s: float) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.as_uri()}?mode=rw", wait_s, isolation_level=None, check_same_thread=False, uri=True)
