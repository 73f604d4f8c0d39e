"""Venues from the features of a GeoJSON file."""

from typing import Any

from shapely.errors import ShapelyError
from shapely.geometry import shape

from wherenext.errors import InputError
from wherenext.readers.json_stream import CutShortError, array_items
from wherenext.readers.problems import MALFORMED, UNREADABLE
from wherenext.readers.sources import TextFile
from wherenext_converters.venues.collector import NO_CATEGORY, Collector


def read(file: TextFile, venues: Collector) -> None:
    features = 0
    try:
        for key, feature in array_items(file.text()):
            if key in ("features", None):
                features += 1
                _try_to_add(feature, venues)
    except CutShortError:
        raise InputError("the file is cut short") from None
    if not features:
        raise InputError("it has no features; GeoJSON must be a FeatureCollection")


def _try_to_add(feature: Any, venues: Collector) -> None:
    try:
        _add(feature["geometry"], feature["properties"] or {}, venues)
    except InputError:
        raise
    except (*MALFORMED, ShapelyError):
        venues.skipped[UNREADABLE] += 1


def _add(geometry: Any, properties: dict[str, Any], venues: Collector) -> None:
    if isinstance(tags := properties.get("tags"), dict):
        properties = tags | properties
    texts = {key.lower(): str(value) for key, value in properties.items() if isinstance(value, str | int)}
    if (category := venues.category(texts)) is None:
        venues.skipped[NO_CATEGORY] += 1
    elif not (geometry and geometry.get("coordinates")):
        venues.skipped["no position"] += 1
    elif geometry["type"] in ("Polygon", "MultiPolygon"):
        venues.add_outline(shape(geometry), category)
    elif geometry["type"] in ("Point", "MultiPoint"):
        for lon, lat, *_ in [geometry["coordinates"]] if geometry["type"] == "Point" else geometry["coordinates"]:
            venues.add_point(float(lat), float(lon), category)
    else:
        venues.skipped["neither a point nor a polygon"] += 1
