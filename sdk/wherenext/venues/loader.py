"""Maps a venue file into memory. Only its card and its directory are read."""

import json
import mmap
import os
import zlib
from pathlib import Path

import numpy as np

from wherenext.errors import WherenextError
from wherenext.venues.layout import FORMAT_VERSION, HEADER, IDENTIFIER, RECTANGLE
from wherenext.venues.table import Venues


class VenueError(WherenextError):
    """A venue table cannot be read or written."""


def load_venues(path: str | os.PathLike[str]) -> Venues:
    """Open a table that `wherenext-trainer venues` made. It stays mapped for as long as the result is in use."""
    if not isinstance(path, str | os.PathLike):
        raise VenueError(f"a venue table is named by a string or a path, not by {path!r:.40}")
    try:
        with Path(path).open("rb") as file:
            _check_header(file.read(HEADER.size))
            return _parse(memoryview(mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)))
    except OSError as error:
        raise VenueError(f"cannot read the venue table {path}: {error.strerror}") from None
    except VenueError as error:
        raise VenueError(f"{path} {error}") from None


def _check_header(header: bytes) -> None:
    if not header:
        raise VenueError("is empty, not a venue table")
    if not header.startswith(IDENTIFIER):
        raise VenueError("is not a venue table: make one from map data with `wherenext-trainer venues`")
    if len(header) < HEADER.size:
        raise VenueError("is truncated: its header cannot be read")
    if (version := HEADER.unpack(header)[1]) > FORMAT_VERSION:
        raise VenueError(f"has the newer format {version}, and this wherenext reads up to {FORMAT_VERSION}: upgrade it")


def _parse(data: memoryview) -> Venues:
    *_, card_bytes, band_count, rectangle_count, checksum = HEADER.unpack_from(data)
    bands_at = HEADER.size + card_bytes
    starts_at = bands_at + 4 * band_count
    rectangles_at = starts_at + 4 * (band_count + 1)
    size = rectangles_at + RECTANGLE.itemsize * rectangle_count
    if len(data) < size:
        raise VenueError(f"is truncated: it has {len(data):,} of its {size:,} bytes")
    bands, starts = data[bands_at:starts_at].cast("I"), data[starts_at:rectangles_at].cast("I")
    if zlib.crc32(data[HEADER.size : rectangles_at]) != checksum or np.max(starts) != rectangle_count:
        raise VenueError("is damaged or was altered: its checksum does not match")
    try:
        card = json.loads(bytes(data[HEADER.size : bands_at]))
        categories, attribution, count = tuple(map(str, card["categories"])), card["attribution"], int(card["venues"])
    except (KeyError, TypeError, ValueError):
        raise VenueError("is damaged: its card cannot be read") from None
    if not categories:
        raise VenueError("is damaged: its card names no category")
    return Venues(categories, str(attribution), count, bands, starts, data[rectangles_at:size])
