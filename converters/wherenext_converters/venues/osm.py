"""Venues from an OpenStreetMap extract: nodes, closed ways and multipolygon relations."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import osmium
import shapely
from osmium.filter import KeyFilter, TagFilter

from wherenext.errors import InputError
from wherenext_converters.venues.collector import Collector
from wherenext_converters.venues.tags import CATEGORY_OF_TAG, OTHER_KEYS, VENUE_KEYS, category_of


def read(path: Path, osm_format: str, venues: Collector) -> None:
    """Add an extract's venues. `osm_format` is osmium's name for the file's format, such as `pbf`."""
    venues.has_osm_data = True
    factory = osmium.geom.WKBFactory()
    unassembled = 0
    try:
        for thing, category in _tagged(osmium.io.File(str(path), osm_format)):
            if thing.is_node():
                if thing.location.valid():
                    venues.add_point(thing.lat, thing.lon, category)
                else:
                    venues.skipped["no position"] += 1
            elif not thing.is_area():
                unassembled += 1  # A way or a relation comes once more, as an area, if it makes one.
            elif thing.num_rings()[0]:
                venues.add_outline(shapely.from_wkb(factory.create_multipolygon(thing)), category)
                unassembled -= 1
    except InputError:
        raise
    except (RuntimeError, ValueError, osmium.InvalidLocationError) as error:
        raise InputError(f"it cannot be read as OpenStreetMap data: {error}") from None
    venues.skipped["outline that is open, broken or partly outside the extract"] += max(0, unassembled)


def _tagged(file: osmium.io.File) -> Iterator[tuple[Any, str]]:
    """Each venue with its category.

    Osmium's filters, which run in C++, cannot ask for "these keys or those tags". Two passes are quicker than
    handing every road and tree to Python.
    """
    rare_tags = TagFilter(*(tag for tag in CATEGORY_OF_TAG if tag[0] in OTHER_KEYS))
    for wanted, is_first in ((KeyFilter(*VENUE_KEYS), True), (rare_tags, False)):
        for thing in osmium.FileProcessor(file).with_areas(wanted).with_filter(wanted):
            tags = dict(thing.tags)
            if (is_first or tags.keys().isdisjoint(VENUE_KEYS)) and (category := category_of(tags)):
                yield thing, category
