"""Venues from a CSV table: a position, and a category or OpenStreetMap tags, on each row."""

from dataclasses import replace

from wherenext.errors import InputError
from wherenext.readers.recording import Recording
from wherenext.readers.sources import TextFile
from wherenext.readers.table import Header, batches, candidate_headers, degrees
from wherenext.readers.times import TimeColumn
from wherenext_converters.venues.collector import NO_CATEGORY, Collector
from wherenext_converters.venues.tags import KEYS, OTHER_KEYS, VENUE_KEYS

_POSITION = ("lat", "lon", "lat_side", "lon_side")


def read(file: TextFile, venues: Collector) -> None:
    header, skips = _header(file.head), Recording()
    keys = [column for column in header.columns if column not in _POSITION]
    for batch in batches(file, header, TimeColumn(), skips):
        lats, lons = degrees(batch, "lat").tolist(), degrees(batch, "lon").tolist()
        for lat, lon, *cells in zip(lats, lons, *(batch[key] for key in keys), strict=True):
            if (category := venues.category(dict(zip(keys, cells, strict=True)))) is None:
                venues.skipped[NO_CATEGORY] += 1
            else:
                venues.add_point(lat, lon, category)
    venues.skipped.update(skips.skipped)


def _header(head: str) -> Header:
    """The table's header, with only the columns that say where a venue is and what it is."""
    headers = [] if "\0" in head else candidate_headers(head.replace("\r\n", "\n").replace("\r", "\n"))
    header = next((header for header in headers if {"lat", "lon"} <= header.columns.keys()), None)
    if header is None:
        raise InputError("it is not OpenStreetMap data, GeoJSON or a UTF-8 table with a header like lat,lon,category")
    columns = {column: index for column, index in header.columns.items() if column in (*_POSITION, "category")}
    columns |= {key: index for index, title in enumerate(header.titles) if (key := title.strip().lower()) in KEYS}
    if columns.keys().isdisjoint(("category", *VENUE_KEYS, *OTHER_KEYS)):
        raise InputError("the table has no category column, and none for an OpenStreetMap key such as amenity or shop")
    return replace(header, columns=columns)
