"""Finds the venues near a position.

This is a few NumPy calls and no kernel, so that it is as quick on a device without Numba.
"""

import math
from bisect import bisect_left
from typing import NamedTuple

import numpy as np

from wherenext.errors import InputError
from wherenext.timeline.grid import DEGREE_M
from wherenext.timeline.rows import Table
from wherenext.venues.choice import likeliest
from wherenext.venues.layout import AREAS_M2, CORNERS_M, RADII_M, REACH_M, RECTANGLE, TURNS, band_of
from wherenext.venues.plane import to_plane

_FLAT_BELOW_LAT = 75.0  # Nearer the poles, meridians converge too fast to take degrees for a flat grid.
_UNTURNS_M = (DEGREE_M * TURNS.conj()).astype(np.complex64)
_SPANS_DEG = tuple(enumerate((radius_m + REACH_M) / DEGREE_M for radius_m in RADII_M))
_BYTES = RECTANGLE.itemsize
_ZERO, _REACH_M = np.array(0, np.float32), np.array(REACH_M, np.float32)  # NumPy converts a float at every call.


class Nearby(NamedTuple):
    """Venues as columns, in no order.

    Attributes:
        categories: Indices into `Venues.categories`.
        distances_m: To the venue's outline, so 0 inside it.
        areas_m2: 0 for a point.
    """

    categories: Table
    distances_m: Table
    areas_m2: Table


class Venues:
    """A venue table, from `load_venues`. It is read-only, so any number of engines and threads can share one.

    Attributes:
        categories: The category paths of its venues.
        attribution: The credit that the map data asks for, to be shown wherever its categories are.
    """

    def __init__(
        self,
        categories: tuple[str, ...],
        attribution: str,
        count: int,
        bands: memoryview,
        starts: memoryview,
        rectangles: memoryview,
    ) -> None:
        self.categories = categories
        self.attribution = attribution
        self._count, self._indices = count, np.arange(len(categories))
        self._bands, self._starts, self._rectangles = bands, starts, rectangles
        self._lons = rectangles.cast("f")[:: _BYTES // 4]

    def __len__(self) -> int:
        return self._count

    def near(self, lat: float, lon: float) -> Nearby:
        """The venues within 100 m of a position, each once."""
        if not (abs(lat) <= 90 and abs(lon) <= 180):
            raise InputError(f"lat {lat}, lon {lon} is not on the globe")
        lat, lon = float(lat), float(lon)
        runs, wraps = self._runs(lat, lon)
        rectangles = np.frombuffer(b"".join(runs), RECTANGLE)
        distances_m = _distances_m(rectangles, lat, lon, flat=not wraps and abs(lat) < _FLAT_BELOW_LAT)
        found = _in_reach(distances_m, rectangles["outline"])
        rectangles = rectangles.take(found)
        # No checksum covers the rectangles, as that would mean reading them all. So a category may be any number.
        categories = self._indices.take(rectangles["category"], mode="clip")
        return Nearby(categories, distances_m.take(found), AREAS_M2.take(rectangles["area"]))

    def categorise(self, lat: float, lon: float, local_starts: Table, lengths_s: Table) -> tuple[str, float] | None:
        """The likeliest category of a place, with its probability. `None` if it is likelier not on the map.

        `local_starts` are the starts of stays there, in Unix seconds plus the UTC offset. A length that is not
        known is NaN.
        """
        categories, distances_m, areas_m2 = self.near(lat, lon)
        names = [self.categories[category] for category in categories.tolist()]
        return likeliest(names, distances_m, areas_m2, local_starts, lengths_s)

    def _runs(self, lat: float, lon: float) -> tuple[list[memoryview], bool]:
        """The stretches of the file that can be in reach, and whether any lie across the antimeridian."""
        bands, starts, lons, rectangles = self._bands, self._starts, self._lons, self._rectangles
        runs, wraps = [], False
        widening = 1 / math.cos(math.radians(min(90.0, abs(lat) + _SPANS_DEG[-1][1])))
        for size_class, span in _SPANS_DEG:
            west, east = lon - span * widening, lon + span * widening
            stretches = [(west, east)]
            if west <= -180 or east >= 180:
                stretches, wraps = _around(west, east), True
            northern = band_of(lat + span, size_class)
            at = bisect_left(bands, northern - 1)
            while at < len(bands) and bands[at] <= northern:
                for west, east in stretches:
                    stop = starts[at + 1]
                    first = bisect_left(lons, west, starts[at], stop)
                    runs.append(rectangles[first * _BYTES : bisect_left(lons, east, first, stop) * _BYTES])
                at += 1
        return runs, wraps


def _around(west: float, east: float) -> list[tuple[float, float]]:
    if east - west >= 360:
        return [(-math.inf, math.inf)]
    return [(-math.inf, (east + 180) % 360 - 180), (180 - (180 - west) % 360, math.inf)]


def _distances_m(rectangles: Table, lat: float, lon: float, *, flat: bool) -> Table:
    if flat:
        offsets = rectangles["centre"] - complex(lon, lat)
        east = offsets.real
        east *= math.cos(math.radians(lat))
    else:
        offsets = (to_plane(np.array(complex(lon, lat)), rectangles["centre"]) / DEGREE_M).astype(np.complex64)
    offsets *= _UNTURNS_M.take(rectangles["turn"])
    along_and_across = offsets.view(np.float32)
    np.abs(along_and_across, out=along_and_across)
    offsets -= CORNERS_M.take(rectangles["halves"])
    np.maximum(along_and_across, _ZERO, out=along_and_across)
    distances_m: Table = np.abs(offsets)
    return distances_m


def _in_reach(distances_m: Table, outlines: Table) -> Table:
    """The rows within reach, with only the nearest of each outline's."""
    in_reach = distances_m <= _REACH_M
    parts = np.logical_and(in_reach, outlines).nonzero()[0]
    if len(parts) > 1:
        nearest: dict[int, int] = {}
        outline_of, kept = outlines.data, in_reach.data  # Python indexes these several times faster than arrays.
        for row in parts.take(distances_m.take(parts).argsort()).tolist():
            kept[row] = nearest.setdefault(outline_of[row], row) == row
    rows: Table = in_reach.nonzero()[0]
    return rows
