"""Finds the files behind paths, folders, archives and standard input, and opens each as text."""

import gzip
import io
import lzma
import stat
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from dataclasses import dataclass
from datetime import tzinfo
from functools import partial
from itertools import chain
from pathlib import Path, PurePath
from typing import IO, Any, AnyStr

from wherenext.errors import InputError
from wherenext.readers.limits import MAX_RECORD_CHARS, check_record_size, check_unpacked_size

STDIN = "-"
HEAD_BYTES = 64 << 10
BLOCK_CHARS = 256 << 10

_ENCODING = "utf-8-sig"
_GZIP_MAGIC = b"\x1f\x8b"
_ZIP_MAGIC = b"PK\x03\x04"
_ZIP_ENCRYPTED_FLAG = 1
_DAMAGED = (EOFError, NotImplementedError, UnicodeError, lzma.LZMAError, zipfile.BadZipFile, zlib.error)


@dataclass(frozen=True, slots=True)
class Source:
    """One file, wherever it is kept. `named` is false for one found in a folder or an archive."""

    name: str
    path: PurePath
    size_bytes: int | None
    named: bool
    open: Callable[[], AbstractContextManager[IO[bytes]]]


@dataclass(frozen=True, slots=True)
class TextFile:
    """An open source. `head` previews `data`, and `tz` is the caller's zone for times without one."""

    path: PurePath
    head: str
    data: IO[bytes]
    tz: tzinfo | None
    named: bool

    def text(self) -> IO[str]:
        # Receivers mix binary messages into their logs, so a stray byte costs a record, not the file.
        return io.TextIOWrapper(self.data, encoding=_ENCODING, errors="replace")

    def lines(self) -> Iterator[str]:
        return chain.from_iterable(map(io.StringIO, blocks(self.text())))


def blocks(stream: IO[AnyStr]) -> Iterator[AnyStr]:
    """A stream in large pieces that end at the end of a line."""
    while block := stream.read(BLOCK_CHARS):
        rest_of_line = stream.readline(MAX_RECORD_CHARS + 1)
        check_record_size(len(rest_of_line))
        yield block + rest_of_line


@contextmanager
def naming(name: str) -> Iterator[None]:
    """Turn whatever goes wrong with a file into an `InputError` that names it."""
    try:
        yield
    except InputError as error:
        raise type(error)(" ".join(f"{name}: {error}".splitlines())) from None
    except (*_DAMAGED, gzip.BadGzipFile) as error:
        raise InputError(f"{name}: the archive is damaged or cut short ({error})") from None
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or str(error)).lower()}") from None


def find_sources(name: str, archives: ExitStack, *, named: bool = True) -> list[Source]:
    """The files at or under `name`, in a fixed order. Archives stay open until `archives` closes."""
    if name == STDIN:
        return [Source("standard input", PurePath(), None, named, lambda: nullcontext(sys.stdin.buffer))]
    path = Path(name)
    with naming(name):
        status = path.stat()
        if not stat.S_ISDIR(status.st_mode):
            # A pipe has no size, and cannot be looked into without using it up.
            size_bytes = status.st_size if stat.S_ISREG(status.st_mode) else None
            # Office documents are zip files too, so within a folder the name decides.
            if size_bytes and (named or path.suffix.lower() == ".zip") and _starts_with(path, _ZIP_MAGIC):
                return _members(path, size_bytes, archives)
            return [Source(name, path.absolute(), size_bytes, named, lambda: path.open("rb"))]
        children = entries(path)
    return [source for child in children for source in find_sources(str(child), archives, named=False)]


def entries(folder: Path) -> list[Path]:
    """A folder's files and sub-folders, less hidden ones and links that lead back up."""
    visible = sorted((path for path in folder.iterdir() if not _is_hidden(path.name)), key=str)
    above = {parent.resolve() for parent in (folder, *folder.parents)}
    return [path for path in visible if path.is_file() or (path.is_dir() and path.resolve() not in above)]


def unpacked_size(source: Source) -> int | None:
    """The size of a source's text. A gzip file states it in its last four bytes, modulo 4 GiB."""
    if not source.size_bytes or source.path.suffix != ".gz":
        return source.size_bytes
    with naming(source.name), source.open() as packed:
        packed.seek(max(0, source.size_bytes - 4))
        return max(source.size_bytes, int.from_bytes(packed.read(4), "little"))


@contextmanager
def open_text(source: Source, tz: tzinfo | None, on_read: Callable[[int], None]) -> Iterator[TextFile]:
    """Open a source, unpacking it if need be. `on_read` is told how many stored bytes have been read so far."""
    with source.open() as stored:
        packed = _Meter(stored, on_read)
        data = io.BufferedReader(packed, HEAD_BYTES)
        if data.peek().startswith(_GZIP_MAGIC):
            unpacked = _Meter(gzip.GzipFile(fileobj=data), lambda size: check_unpacked_size(size, packed.bytes_read))
            data = io.BufferedReader(unpacked, HEAD_BYTES)
        yield TextFile(source.path, data.peek().decode(_ENCODING, "replace"), data, tz, source.named)


def _is_hidden(name: str) -> bool:
    return name.startswith(".") or name == "__MACOSX"


def _starts_with(path: Path, magic: bytes) -> bool:
    with path.open("rb", buffering=0) as file:
        return file.read(len(magic)) == magic


def _members(path: Path, size_bytes: int, archives: ExitStack) -> list[Source]:
    archive = archives.enter_context(zipfile.ZipFile(path))
    members = sorted(archive.infolist(), key=lambda member: member.filename)
    # zipfile never yields more than a member declares, so the declared sizes can be trusted here.
    check_unpacked_size(sum(member.file_size for member in members), size_bytes)
    if any(member.flag_bits & _ZIP_ENCRYPTED_FLAG for member in members):
        raise InputError("the archive is encrypted; unpack it first")
    return [
        Source(f"{path}/{inner}", path / inner, member.file_size, False, partial(archive.open, member))
        for member in members
        if member.file_size and not any(map(_is_hidden, (inner := PurePath(member.filename)).parts))
    ]


class _Meter(io.RawIOBase):
    """Passes a stream through, and reports the running count of its bytes."""

    def __init__(self, stream: IO[bytes] | gzip.GzipFile, on_read: Callable[[int], None]) -> None:
        self.bytes_read = 0
        self._stream = stream
        self._on_read = on_read

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        data = self._stream.read(len(buffer))
        buffer[: len(data)] = data
        self.bytes_read += len(data)
        self._on_read(self.bytes_read)
        return len(data)
