"""GeoLife and OziExplorer `.plt` tracks: six header lines, then `lat,lon,0,feet,days,...` in UTC."""

import re
from pathlib import PurePath

import numpy as np

from wherenext.observations import Fixes, Floats
from wherenext.readers.decimals import parse_columns
from wherenext.readers.problems import MALFORMED, UNREADABLE
from wherenext.readers.recording import People, Recording
from wherenext.readers.sources import TextFile, blocks

TRACK_FOLDER = "Trajectory"

_HEADER = re.compile(rb"(\s*+[^\r\n]+\r?\n?){0,6}")
_CELLS = 7
_LAT_LON_DAYS = (0, 1, 4)
_UNIX_EPOCH_DAY = 25_569


def read(file: TextFile, people: People) -> None:
    recording = people.recording(_user(file.path))
    if recording is None:
        return
    for index, block in enumerate(blocks(file.data)):
        header = None if index else _HEADER.match(block)
        rows = block[header.end() :] if header else block
        columns = parse_columns(rows, _CELLS, _LAT_LON_DAYS)
        lat, lon, days = _parse_line_by_line(rows, recording) if columns is None else columns
        # The day count repeats the date and time columns, which OziExplorer may leave out.
        with np.errstate(over="ignore"):
            recording.fixes.extend(Fixes(np.round((days - _UNIX_EPOCH_DAY) * 86_400, 2), lat, lon))


def _user(path: PurePath) -> str | None:
    return path.parts[-3] if path.parts[-2:-1] == (TRACK_FOLDER,) else None


def _parse_line_by_line(rows: bytes, recording: Recording) -> Floats:
    values = []
    for line in filter(bytes.strip, rows.splitlines()):
        cells = line.split(b",")
        try:
            values.append([float(cells[column]) for column in _LAT_LON_DAYS])
        except MALFORMED:
            recording.skipped[UNREADABLE] += 1
    return np.array(values).reshape(-1, 3).T
