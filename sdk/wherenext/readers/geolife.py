"""GeoLife and OziExplorer `.plt` tracks: six header lines, then `lat,lon,0,feet,days,...` in UTC."""

from collections.abc import Iterator
from pathlib import PurePath

import numpy as np

from wherenext.observations import Fixes, Floats
from wherenext.readers.problems import UNREADABLE
from wherenext.readers.recording import People
from wherenext.readers.sources import TextFile

TRACK_FOLDER = "Trajectory"

_HEADER_LINES = 6
_LAT_LON_DAYS = (0, 1, 4)
_UNIX_EPOCH_DAY = 25_569


def read(file: TextFile, people: People) -> None:
    recording = people.recording(_user(file.path))
    if recording is None:
        return
    for index, block in enumerate(file.blocks()):
        lines = list(filter(None, block.split("\n")))[0 if index else _HEADER_LINES :]
        for part in _parse(lines):
            if part is None:
                recording.skipped[UNREADABLE] += 1
                continue
            lat, lon, days = part
            # The day count repeats the date and time columns, which OziExplorer may leave out.
            with np.errstate(over="ignore"):
                recording.fixes.extend(Fixes(np.round((days - _UNIX_EPOCH_DAY) * 86_400, 3), lat, lon))


def _user(path: PurePath) -> str | None:
    return path.parent.parent.name if path.parent.name == TRACK_FOLDER else None


def _parse(lines: list[str]) -> Iterator[Floats | None]:
    """Columns for each run of good lines and `None` for each bad line, found by halving."""
    if not lines:
        return
    try:
        yield np.loadtxt(lines, delimiter=",", usecols=_LAT_LON_DAYS, comments=None, ndmin=2, unpack=True)
    except ValueError:
        if len(lines) == 1:
            yield None
        else:
            yield from _parse(lines[: len(lines) // 2])
            yield from _parse(lines[len(lines) // 2 :])
