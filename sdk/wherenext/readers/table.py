"""CSV as people save it: finds the header and the delimiter, and hands over the cells in batches."""

import csv
import math
import re
import unicodedata
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, tzinfo
from itertools import islice, pairwise
from operator import itemgetter

import numpy as np

from wherenext.errors import InputError
from wherenext.observations import Floats
from wherenext.readers.recording import Recording
from wherenext.readers.sources import TextFile
from wherenext.readers.times import TimeColumn, spelled_zone

MAX_TITLE_LINES = 50
BATCH_ROWS = 512  # More would set off the garbage collector, which then costs as much as the parsing.

# Each column's spellings, best first, in lower case and without spaces, punctuation or bracketed units.
SPELLINGS = {
    "time": "time trackedat timestamp datetime timeutc utctime timestamputc datetimeutc utc localtime timestampms"
    " timems unixtime epoch recordedat fixtime gpstime locationtimestamp tst ts",
    "date": "date dateutc utcdate localdate day",
    "local_timestamp": "timeoffset",
    "zone": "timezone tz tzid utcoffset tzoffset",
    "lat": "lat latitude latdeg latitudedeg gpslat gpslatitude locationlat locationlatitude",
    "lon": "lon longitude lng long londeg longitudedeg gpslon gpslongitude locationlong locationlongitude",
    "lat_side": "ns latns latdir latitudedirection latituderef gpslatituderef",
    "lon_side": "ew lonew londir longitudedirection longituderef gpslongituderef",
    "accuracy": "accuracy accuracym horizontalaccuracy horizontalaccuracym acc hacc",
    "user": "user userid uid username person personid participant participantid subject subjectid respondent"
    " respondentid individual individualid",
    "device": "device deviceid devicetag",
    "start": "start startedat starttime arrival arrivaltime",
    "end": "end finishedat endedat endtime departure departuretime",
    "place": "place placeid",
    "distance_m": "distancem",
    **{name: name for name in ("kind", "type", "category", "mode", "purpose", "mood", "company")},
}

_DELIMITERS = ",;\t|"
_TIME_COLUMNS = ("time", "date", "start", "end")
_DIGIT = re.compile(r"\d")
_BRACKETED = re.compile(r"\([^()]*\)|\[[^][]*\]")
_DECORATED_NUMBER = re.compile(r"([NSEW]?)([-+]?[\d.]+)(?:°|m)?([NSEW]?)")
_ZONE_IN_TITLE = re.compile(r"(?:utc|gmt) ?[-+][\d:.]+|(?<=[(\[])\w+/[\w/]+|utc|gmt", re.IGNORECASE)
_TIME_WITH_ZONE = re.compile(r"\d{10}(\d{3})*([.,]\d+)?|.{6,}:\d\d([.,]\d+)? ?(Z|[-+]\d\d:?\d\d)")
_ROW_TIME = re.compile(r"\d:\d\d|\d{5}")

Batch = dict[str, Sequence[str]]


@dataclass(frozen=True, slots=True)
class Header:
    line_number: int
    delimiter: str
    titles: list[str]
    columns: dict[str, int]

    @property
    def has_fixes(self) -> bool:
        return {"lat", "lon"} <= self.columns.keys() and bool({"time", "date"} & self.columns.keys())

    @property
    def has_visits(self) -> bool:
        if "start" not in self.columns:
            return False
        if _plain(self.title("start")) == "start":
            return True
        # Logs of sleep, calls or steps have a "Start time" too, so that spelling needs more evidence.
        return not self.has_fixes and self.has_whereabouts

    @property
    def has_whereabouts(self) -> bool:
        return bool({"place", "lat", "category", "mode"} & self.columns.keys())

    def title(self, column: str) -> str:
        return self.titles[self.columns[column]] if column in self.columns else ""

    def zone_of(self, column: str) -> tzinfo | None:
        """The zone that a column's title states. trackintel's `tracked_at` is UTC by convention."""
        stated = map(spelled_zone, _ZONE_IN_TITLE.findall(self.title(column)))
        return next(filter(None, stated), UTC if _plain(self.title(column)) == "trackedat" else None)


def candidate_headers(head: str) -> Iterator[Header]:
    """Every way to read one of the first lines as a header with some known column."""
    lines = head.split("\n", MAX_TITLE_LINES + 1)[: MAX_TITLE_LINES + 1]
    for line_number, (line, below) in enumerate(pairwise([*lines, ""][: MAX_TITLE_LINES + 1])):
        for delimiter in _DELIMITERS:
            titles = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            plain = [_plain(title) for title in titles]
            columns = {
                column: plain.index(spelling)
                for column, spellings in SPELLINGS.items()
                for spelling in reversed(spellings.split())
                if spelling in plain
            }
            if "time" in columns:
                # Of several times, one that needs no zone is the best.
                cells = dict(zip(plain, next(csv.reader([below], delimiter=delimiter), []), strict=False))
                sure = (name for name in SPELLINGS["time"].split() if _TIME_WITH_ZONE.fullmatch(cells.get(name, "")))
                columns["time"] = next(map(plain.index, sure), columns["time"])
            if columns:
                yield Header(line_number, delimiter, titles, columns)


def batches(file: TextFile, header: Header, times: TimeColumn, skips: Recording) -> Iterator[Batch]:
    """The known columns, some rows at a time. Rows wait until it is known whether day or month comes first."""
    unused = ("time",) if header.has_visits else ("start", "end")
    getters = {column: itemgetter(index) for column, index in header.columns.items() if column not in unused}
    waiting = []
    for rows in _rows(file, header, skips):
        batch: Batch = {column: list(map(cell_of, rows)) for column, cell_of in getters.items()}
        waiting.append(batch)
        if times.settle_date_order("\n".join("\n".join(batch.get(column, ())) for column in _TIME_COLUMNS)):
            yield from waiting
            waiting.clear()
    times.refuse_ambiguous_dates()


def by_user(batch: Batch) -> Iterator[tuple[str | None, Batch]]:
    for name, own in _split(batch):
        # A footer such as "Total" fills the first column too, but it has no time and is not a person.
        is_person = any(_DIGIT.search(cell) for column in _TIME_COLUMNS for cell in own.get(column, ()))
        yield name if is_person else None, own


def _split(batch: Batch) -> Iterator[tuple[str, Batch]]:
    names = batch.get("user", [""])
    if len(set(names)) == 1:
        yield names[0].strip(), batch
        return
    rows_of: dict[str, list[int]] = {}
    for row, name in enumerate(names):
        rows_of.setdefault(name.strip(), []).append(row)
    for name, rows in rows_of.items():
        yield name, {column: [cells[row] for row in rows] for column, cells in batch.items()}


def degrees(batch: Batch, column: str) -> Floats:
    """A column of angles, NaN where there is none. Angles have no thousands, so a comma is a decimal comma."""
    angles = _numbers(batch, column, decimal_comma=True)
    if sides := batch.get(f"{column}_side"):
        return np.where([side.lstrip()[:1].upper() in ("S", "W") for side in sides], -np.abs(angles), angles)
    return angles


def dated(batch: Batch, column: str) -> Sequence[str]:
    """A column of times. Those that are only a time of day get the `date` column's in front."""
    if "date" not in batch:
        return batch[column]
    return [
        f"{date} {cell}" if ":" in cell[:3] else cell for date, cell in zip(batch["date"], batch[column], strict=True)
    ]


def metres(batch: Batch, column: str, header: Header) -> Floats:
    """A column of lengths, NaN where there is none. The positions show whether 1,500 is 1.5 or 1500."""
    lats = "".join(batch.get("lat", ()))
    return _numbers(batch, column, decimal_comma="," in lats or ("." not in lats and header.delimiter == ";"))


def _numbers(batch: Batch, column: str, *, decimal_comma: bool) -> Floats:
    cells = batch.get(column)
    if cells is None:
        return np.full(len(next(iter(batch.values()))), np.nan)
    try:
        return np.fromiter(map(float, cells), float)
    except ValueError:
        return np.array([_number(cell, decimal_comma) if cell else math.nan for cell in cells])


def _number(cell: str, decimal_comma: bool) -> float:
    text = unicodedata.normalize("NFKC", cell)
    text = text.replace(".", "").replace(",", ".") if decimal_comma and "," in text else text.replace(",", "")
    text = "".join(text.split()).replace("\N{MINUS SIGN}", "-").replace("'", "")
    try:
        if match := _DECORATED_NUMBER.fullmatch(text):
            return -abs(float(match[2])) if match[1] + match[3] in ("S", "W") else float(match[2])
        return float(text)
    except ValueError:
        return math.nan


def _plain(title: str) -> str:
    return re.sub(r"[^a-z0-9]", "", _BRACKETED.sub("", title.lower()))


def _rows(file: TextFile, header: Header, skips: Recording) -> Iterator[list[list[str]]]:
    """Batches of rows at least as wide as the header, less blank rows and repeats of the header."""
    width = len(header.titles)
    lines = islice(file.lines(), header.line_number + 1, None)
    reader = csv.reader(lines, delimiter=header.delimiter, skipinitialspace=True)
    lines_read = 0
    try:
        while rows := list(islice(reader, BATCH_ROWS)):
            if reader.line_num - lines_read > len(rows):
                _check_quotes(rows, header, header.line_number + 2 + lines_read)
            lines_read = reader.line_num
            rows = list(filter(header.titles.__ne__, filter(any, rows)))
            widths = set(map(len, rows))
            if max(widths, default=0) > width:
                # A filled cell beyond the last title means that some cell was split, and nobody knows which.
                aligned = [row for row in rows if not "".join(row[width:]).strip()]
                skips.skipped["more cells than the header"] += len(rows) - len(aligned)
                rows = aligned
            if min(widths, default=width) < width:
                rows = [row + [""] * (width - len(row)) for row in rows]
            if rows:
                yield rows
    except csv.Error:
        line_number = header.line_number + 1 + reader.line_num
        raise InputError(
            f"by line {line_number} a cell is longer than the limit of {csv.field_size_limit():,} characters;"
            " is a quote left open?"
        ) from None


def _check_quotes(rows: list[list[str]], header: Header, line_number: int) -> None:
    """A quoted cell may have several lines, but not ones that look like rows of the table."""
    for row in rows:
        for line in (line for cell in row for line in cell.split("\n")[1:]):
            if line.count(header.delimiter) >= len(header.columns) - 1 and _ROW_TIME.search(line):
                raise InputError(f"a quote is left open on line {line_number}, so that later rows became one cell")
        line_number += 1 + "".join(row).count("\n")
