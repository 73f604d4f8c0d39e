"""Distances on the globe, and a grid whose cells have the same size in metres at every latitude."""

import math

from wherenext.jit import helper
from wherenext.timeline.rows import Table

EARTH_RADIUS_M = 6_371_009.0
DEGREE_M = EARTH_RADIUS_M * math.pi / 180
_RADIAN = math.pi / 180


@helper
def east_of(lon: float, origin_lon: float) -> float:
    """Degrees east of a meridian, the short way round."""
    east = lon - origin_lon
    if east > 180:
        return east - 360
    return east + 360 if east < -180 else east


@helper
def _cosine(lat: float) -> float:
    # Within 3e-5 up to the poles. It is several times faster than math.cos, and every fix needs a few.
    x = lat * lat * (_RADIAN * _RADIAN)
    return 1 + x * (-1 / 2 + x * (1 / 24 + x * (-1 / 720 + x * (1 / 40320))))


@helper
def distance_m(lat_a: float, lon_a: float, lat_b: float, lon_b: float) -> float:
    """The distance over the ground: on a plane up to a degree apart, along the great circle beyond."""
    north, east = lat_b - lat_a, east_of(lon_b, lon_a)
    if abs(north) + abs(east) > 1:
        return _great_circle_m(lat_a, lat_b, east)
    east *= _cosine((lat_a + lat_b) / 2)
    return DEGREE_M * math.sqrt(north * north + east * east)


@helper
def _great_circle_m(lat_a: float, lat_b: float, east: float) -> float:
    along = math.sin((lat_b - lat_a) * _RADIAN / 2) ** 2
    across = math.cos(lat_a * _RADIAN) * math.cos(lat_b * _RADIAN) * math.sin(east * _RADIAN / 2) ** 2
    return 2 * EARTH_RADIUS_M * math.asin(min(1.0, math.sqrt(along + across)))


def offsets_m(lats: Table, lons: Table, lat: float, lon: float) -> Table:
    """Where positions lie from one position, as east + i north in metres. It is rough over hundreds of kilometres."""
    offsets: Table = ((lons - lon + 180) % 360 - 180) * (DEGREE_M * _cosine(lat)) + 1j * DEGREE_M * (lats - lat)
    return offsets


@helper
def grid_row(lat: float, cell_m: float) -> int:
    """The band of latitude, counted from the south pole."""
    return int((lat + 90) * DEGREE_M / cell_m)


@helper
def columns_in(row: int, cell_m: float) -> int:
    """How many cells go round a band. Each is at least `cell_m` wide, also on its side nearer the pole."""
    south = row * cell_m / DEGREE_M - 90
    poleward = min(90.0, max(abs(south), abs(south + cell_m / DEGREE_M)))
    return max(1, int(360 * DEGREE_M * math.cos(poleward * _RADIAN) / cell_m))


@helper
def grid_column(lon: float, columns: int) -> int:
    """The cell within a band of so many columns, counted east from the antimeridian."""
    return int((lon + 180) / 360 * columns) % columns
