"""Reads map files of any known format, and writes their venues as one table."""

import os
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from wherenext.errors import InputError
from wherenext.readers.sources import Source, naming, open_text
from wherenext.venues import VenueError
from wherenext.venues.layout import IDENTIFIER
from wherenext_converters.atomic import write_atomically
from wherenext_converters.venues import geojson, osm, table
from wherenext_converters.venues.collector import Collector
from wherenext_converters.venues.tags import ATTRIBUTION
from wherenext_converters.venues.writer import to_bytes

SUFFIX = ".wnv"

_JSON = re.compile(r"\s*(\{|\[\s*[{\]])")
_OSM_XML = re.compile(r"\s*<(?s:.*?<)??osm[\s>]")


@dataclass(frozen=True, slots=True)
class Summary:
    """What went into a table. `skipped` counts the other records by the reason."""

    points: int
    outlines: int
    categories: int
    skipped: Counter[str]
    attribution: str


def compile_venues(sources: Sequence[Path], out: Path, attribution: str = "") -> Summary:
    """Write the venues of OpenStreetMap extracts, GeoJSON files and CSV tables to `out`, whole or not at all.

    `attribution` is the credit for the data. OpenStreetMap's is added wherever its files or its tags are used.
    """
    if not sources:
        raise InputError("no file was named")
    venues = Collector()
    try:
        _check_out(out)
        for path in dict.fromkeys(sources):
            with naming(str(path)):
                _add_file(path, venues)
        credit = "; ".join(filter(None, (attribution.strip(), ATTRIBUTION * venues.has_osm_data)))
        count = venues.points + venues.outlines
        write_atomically(out, to_bytes(venues.rectangles.view, venues.categories, count, credit))
    except OSError as error:
        raise VenueError(f"cannot write {out}: {error.strerror}") from None
    return Summary(venues.points, venues.outlines, len(venues.categories), +venues.skipped, credit)


def _check_out(out: Path) -> None:
    if (out.exists() and not out.is_file()) or not (out.parent.is_dir() and os.access(out.parent, os.W_OK)):
        raise VenueError(f"cannot write {out}: it must be a file in a folder that exists and can be written to")
    if out.exists():
        with out.open("rb") as file:
            if file.read(len(IDENTIFIER)) not in (b"", IDENTIFIER):
                raise VenueError(f"{out} exists and is not a venue table: name a new file, such as venues{SUFFIX}")


def _add_file(path: Path, venues: Collector) -> None:
    points, outlines, swapped, skipped = venues.points, venues.outlines, venues.swapped, venues.skipped.copy()
    _read(path, venues)
    venues.flush()
    # Rows that happen to stay on the globe when swapped are just as wrong, so the file is not taken in part.
    if venues.swapped - swapped > (venues.points - points) / 10:
        raise InputError("latitudes are beyond 90 degrees; lat and lon seem to be swapped")
    if (venues.points, venues.outlines) == (points, outlines):
        reasons = ", ".join(f"{reason} ({count:,})" for reason, count in (venues.skipped - skipped).most_common(3))
        raise InputError(f"no venue is usable: {reasons}" if reasons else "it holds no venues")


def _read(path: Path, venues: Collector) -> None:
    with open_text(Source(str(path), path, None, True, lambda: path.open("rb")), None, lambda _: None) as file:
        if not file.head.strip():
            raise InputError("the file is empty")
        if file.head.startswith("PK\x03\x04"):
            raise InputError("it is a zip archive or a workbook; unpack it, or save it as CSV")
        if osm_format := _osm_format(path, file.head):
            osm.read(path, osm_format, venues)
        elif _JSON.match(file.head):
            geojson.read(file, venues)
        else:
            table.read(file, venues)


def _osm_format(path: Path, head: str) -> str | None:
    if "OSMHeader" in head[:16]:
        return "pbf"
    if path.name.endswith(".osm.bz2"):
        return "osm.bz2"
    if _OSM_XML.match(head):
        return "osm.gz" if path.suffix == ".gz" else "osm"
    return None
