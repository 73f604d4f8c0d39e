"""Visit tables: one ready-made visit or trip a row, taken as it is."""

import math
import re
import unicodedata
from collections.abc import Iterator
from datetime import UTC, tzinfo
from functools import partial

from wherenext.observations import GivenEvent
from wherenext.readers.problems import BACKWARDS, RecordError
from wherenext.readers.recording import People, Recording
from wherenext.readers.sources import TextFile
from wherenext.readers.table import Batch, Header, batches, by_user, degrees, metres
from wherenext.readers.times import TimeColumn
from wherenext.timeline.clock import zone_at

# A spreadsheet would run such a text as a formula. It is written with an apostrophe in front, which keeps it text.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_TEXT_COLUMNS = ("mode", "place", "type", "category", "purpose", "mood", "company")


def read(header: Header, file: TextFile, people: People) -> None:
    times = TimeColumn()
    zone = UTC if header.is_utc("start") else file.tz
    for batch in batches(file, header, times, people.unnamed):
        for user, rows in by_user(batch):
            if (recording := people.recording(user)) is not None:
                _add(rows, header, times, zone, recording)


def _add(rows: Batch, header: Header, times: TimeColumn, zone: tzinfo | None, recording: Recording) -> None:
    lats, lons = degrees(rows, "lat").tolist(), degrees(rows, "lon").tolist()
    distances_m = metres(rows, "distance_m", header).tolist()
    texts = {column: rows[column] for column in _TEXT_COLUMNS if column in rows}
    for row, nearest in enumerate(_nearest_positions(lats, lons)):
        if "kind" in rows and rows["kind"][row].strip().lower() == "gap":
            continue
        row_zone = zone or partial(zone_at, *nearest)
        end_cell = rows["end"][row].strip() if "end" in rows else ""
        try:
            start, start_offset_s = times.read(rows["start"][row], row_zone)
            end, end_offset_s = times.read(end_cell, row_zone) if end_cell else (None, 0)
            if end is not None and end < start:
                raise RecordError(BACKWARDS)
        except RecordError as reason:
            recording.skipped[str(reason)] += 1
            continue
        located = math.isfinite(lats[row] + lons[row])
        if not located and any(rows[column][row].strip() for column in ("lat", "lon") if column in rows):
            recording.skipped["unreadable position of an event that was kept"] += 1
        recording.table_events.append(
            GivenEvent(
                start,
                end,
                start_offset_s,
                end_offset_s,
                lat=lats[row] if located else None,
                lon=lons[row] if located else None,
                distance_m=distances_m[row] if 0 <= distances_m[row] < math.inf else None,
                **{column: _text(cells[row]) for column, cells in texts.items()},
            )
        )


def _text(cell: str) -> str | None:
    text = unicodedata.normalize("NFC", cell.strip())
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text or None


def _nearest_positions(lats: list[float], lons: list[float]) -> Iterator[tuple[float, float]]:
    """Each row's position. A row without one, such as a trip, borrows the last before it, or else the first."""
    positions = [
        (lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon) else None
        for lat, lon in zip(lats, lons, strict=True)
    ]
    latest = next(filter(None, positions), (math.nan, math.nan))
    for position in positions:
        latest = position or latest
        yield latest
