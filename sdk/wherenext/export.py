"""Writes a timeline in the formats that other tools read."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from datetime import UTC, datetime
from typing import Any, TextIO
from xml.etree import ElementTree

from wherenext.readers.visit_table import FORMULA
from wherenext.results import Event, jsonable

_VISIT_COLUMNS = (
    "start", "end", "place", "type", "category", "mode", "lat", "lon", "purpose", "mood", "company", "distance_m",
)  # fmt: skip
_NOT_IN_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def write_visits(events: Sequence[Event], file: TextIO) -> None:
    """A visit table, which wherenext and its trainer read back. Gaps are left out."""
    rows = []
    for event in events:
        row = event._asdict() | {"end": None if event.check_in else event.end}
        if event.kind == "trip":
            row |= {"mode": event.type, "type": None}
        if event.kind != "gap":
            rows.append([row.get(column) for column in _VISIT_COLUMNS])
    _write_csv(_VISIT_COLUMNS, rows, file)


def write_trackintel(events: Sequence[Event], file: TextIO) -> None:
    """The stays that have a position, for trackintel's `read_staypoints_csv`."""
    rows = (
        [event.id, 0, _uniform(event.start), _uniform(event.end), f"POINT ({event.lon} {event.lat})", event.place,
         event.type]
        for event in _located_stays(events)
    )  # fmt: skip
    _write_csv(("id", "user_id", "started_at", "finished_at", "geom", "location_id", "purpose"), rows, file)


def write_geojson(events: Sequence[Event], file: TextIO) -> None:
    """A feature for each event: a point for a stay, and a line through the ends of its legs for a trip."""
    features = []
    for event in events:
        geometry: dict[str, Any] | None = None
        if event.legs:
            geometry = {"type": "LineString", "coordinates": [[lon, lat] for _, lat, lon in _route(event)]}
        elif event.kind == "stay" and event.lat is not None:
            geometry = {"type": "Point", "coordinates": [event.lon, event.lat]}
        features.append({"type": "Feature", "id": event.id, "geometry": geometry, "properties": jsonable(event)})
    json.dump({"type": "FeatureCollection", "features": features}, file)
    file.write("\n")


def write_gpx(events: Sequence[Event], file: TextIO) -> None:
    """GPX 1.1, with a waypoint for each stay and a track through the ends of each trip's legs."""
    root = ElementTree.Element("gpx", version="1.1", creator="wherenext", xmlns="http://www.topografix.com/GPX/1/1")
    for stay in _located_stays(events):
        waypoint = _add_point(root, "wpt", stay.start, stay.lat, stay.lon)
        _add_texts(waypoint, name=stay.place, desc=f"until {stay.end.isoformat(timespec='seconds')}", type=stay.type)
    for trip in (event for event in events if event.legs):
        track = ElementTree.SubElement(root, "trk")
        _add_texts(track, type=trip.type)
        segment = ElementTree.SubElement(track, "trkseg")
        for point in _route(trip):
            _add_point(segment, "trkpt", *point)
    ElementTree.indent(root)
    file.write(f'<?xml version="1.0" encoding="UTF-8"?>\n{ElementTree.tostring(root, "unicode")}\n')


WRITERS = {"geojson": write_geojson, "gpx": write_gpx, "visits": write_visits, "trackintel": write_trackintel}


def _located_stays(events: Sequence[Event]) -> list[Event]:
    return [event for event in events if event.kind == "stay" and event.lat is not None]


def _uniform(time: datetime) -> str:
    """pandas reads a column of times only if all have one offset and one precision."""
    return time.astimezone(UTC).isoformat(timespec="milliseconds")


def _route(trip: Event) -> list[tuple[datetime, float, float]]:
    first = trip.legs[0]
    return [(trip.start, first.start_lat, first.start_lon), *((leg.end, leg.end_lat, leg.end_lon) for leg in trip.legs)]


def _write_csv(header: Sequence[str], rows: Iterable[list[Any]], file: TextIO) -> None:
    writer = csv.writer(file)
    writer.writerow(header)
    writer.writerows([_cell(value) for value in row] for row in rows)


def _cell(value: Any) -> Any:
    return f"'{value}" if isinstance(value, str) and FORMULA.match(value) else jsonable(value)


def _add_point(
    parent: ElementTree.Element, tag: str, time: datetime, lat: float | None, lon: float | None
) -> ElementTree.Element:
    point = ElementTree.SubElement(parent, tag, lat=f"{lat:.6f}", lon=f"{lon:.6f}")
    _add_texts(point, time=f"{time.astimezone(UTC):%Y-%m-%dT%H:%M:%SZ}")
    return point


def _add_texts(parent: ElementTree.Element, **texts: str | None) -> None:
    for tag, text in texts.items():
        ElementTree.SubElement(parent, tag).text = _NOT_IN_XML.sub(" ", text or "")
