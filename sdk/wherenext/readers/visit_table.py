"""Visit tables: one ready-made visit or trip a row, taken as it is."""

import math
import re
import unicodedata
from datetime import tzinfo
from functools import partial
from itertools import accumulate

from wherenext.observations import GivenEvent
from wherenext.readers.problems import BACKWARDS, NoHistoryError, RecordError
from wherenext.readers.recording import People, Recording
from wherenext.readers.sources import TextFile
from wherenext.readers.table import Batch, Header, batches, by_user, dated, degrees, metres
from wherenext.readers.times import TimeColumn, spelled_zone
from wherenext.timeline.clock import zone_at

# A spreadsheet would run such a text as a formula. It is written with an apostrophe in front, which keeps it text.
FORMULA = re.compile(r"'*[=+\-@\t\r]")
_TEXT_COLUMNS = ("mode", "place", "type", "category", "purpose", "mood", "company")
_MISSING = frozenset(("", "NA", "N/A", "#N/A", "NaN", "nan", "NaT", "NULL", "null"))  # As R, Excel and SQL write it.


def read(header: Header, file: TextFile, people: People) -> None:
    if not (file.named or header.has_whereabouts or "type" in header.columns):
        raise NoHistoryError("the table says when, but not where")
    times, zone = TimeColumn(), header.zone_of("start") or (None if "zone" in header.columns else file.tz)
    for batch in batches(file, header, times, people.unnamed):
        for user, rows in by_user(batch):
            if (recording := people.recording(user)) is not None:
                _add(rows, header, times, zone, recording)


def _add(rows: Batch, header: Header, times: TimeColumn, zone: tzinfo | None, recording: Recording) -> None:
    lats, lons = degrees(rows, "lat").tolist(), degrees(rows, "lon").tolist()
    distances_m = metres(rows, "distance_m", header).tolist()
    texts = {column: list(map(_text, rows[column])) for column in _TEXT_COLUMNS if column in rows}
    latest, coming = _nearest_positions(lats, lons), _nearest_positions(lats[::-1], lons[::-1])[::-1]
    starts, ends = dated(rows, "start"), dated(rows, "end") if "end" in rows else [""] * len(lats)
    for row in range(len(lats)):
        if "kind" in rows and rows["kind"][row].strip().lower() == "gap":
            continue
        # A trip starts by the clocks of where the person was, and ends by those of where they arrive.
        edges = (latest[max(row - 1, 0)], coming[row]) if "mode" in texts and texts["mode"][row] else [latest[row]] * 2
        stated = zone or ("zone" in rows and spelled_zone(rows["zone"][row]))
        start_zone, end_zone = (stated or partial(zone_at, *position) for position in edges)
        try:
            start, start_offset_s = times.read(starts[row], start_zone)
            end, end_offset_s = (None, 0) if ends[row].strip() in _MISSING else times.read(ends[row], end_zone)
            if end is not None and end < start and ":" in rows["end"][row][:3]:
                end, end_offset_s = times.read(ends[row], end_zone, days_later=1)
            if end is not None and end < start:
                raise RecordError(BACKWARDS)
        except RecordError as reason:
            recording.skipped[str(reason)] += 1
            continue
        located = math.isfinite(lats[row] + lons[row])
        if not located and any(_text(rows[column][row]) for column in ("lat", "lon") if column in rows):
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
                **{column: cells[row] for column, cells in texts.items()},
            )
        )


def _text(cell: str) -> str | None:
    text = unicodedata.normalize("NFC", cell.strip())
    if text in _MISSING:
        return None
    return text[1:] if text.startswith("'") and FORMULA.match(text) else text


def _nearest_positions(lats: list[float], lons: list[float]) -> list[tuple[float, float]]:
    """Each row's position. A row without one, such as a trip, borrows the last before it, or else the first."""
    positions = [
        (lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 and (lat or lon) else None
        for lat, lon in zip(lats, lons, strict=True)
    ]
    first = next(filter(None, positions), (math.nan, math.nan))
    return list(accumulate(positions, lambda latest, position: position or latest, initial=first))[1:]
