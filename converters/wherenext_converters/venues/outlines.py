"""Covers outlines with a few turned rectangles each, which a device can measure distances to without any geometry.

An outline whose smallest rectangle reaches too far beyond it is cut in two across its length, and so on.
"""

import numpy as np
import shapely

from wherenext.timeline.rows import Table
from wherenext.venues.layout import AREAS_M2, HALVES_M, RADII_M, RECTANGLE, TURNS
from wherenext.venues.plane import to_globe, to_plane

MAX_SPAN_M = 200_000.0
MIN_SLACK_M = 35.0  # How far a rectangle may reach beyond its outline. A place's centre is no better known.
SLACK_SHARE = 0.03  # The same for a large outline, as a share of the root of its area.
ENOUGH_RECTANGLES = 128  # An outline with this many is not cut again to fit better, so it ends with at most twice that.

_MAX_RADIUS_M = 0.9 * RADII_M[-1]  # Leaves room for rounding up.
_CORNERS = np.array([(-1, -1), (1, -1), (1, 1), (-1, 1)])


def cover(outlines: Table) -> tuple[Table, Table]:
    """Rectangles over polygons and multipolygons in degrees, and for each the index of its outline.

    A polygon that spans more than `MAX_SPAN_M` gets none.
    """
    polygons, origins, owners = _flattened(outlines)
    if not len(polygons):
        return np.zeros(0, RECTANGLE), owners
    areas_m2 = shapely.area(polygons)
    corners, sources = _cut(polygons, owners, np.maximum(MIN_SLACK_M, SLACK_SHARE * np.sqrt(areas_m2)))
    rectangles = _encoded(corners, origins[sources])
    rectangles["area"] = np.searchsorted(AREAS_M2[:-1], np.bincount(owners, areas_m2))[owners[sources]]
    return rectangles, owners[sources]


def _points(shapes: Table) -> tuple[Table, Table, Table]:
    """The shapes' vertices as complex numbers, the shape of each, and where each shape's begin."""
    xy, shape_of = shapely.get_coordinates(shapes, return_index=True)
    return xy[:, 0] + 1j * xy[:, 1], shape_of, np.searchsorted(shape_of, np.arange(len(shapes)))


def _xy(points: Table) -> Table:
    return np.stack([points.real, points.imag], axis=-1)


def _flattened(outlines: Table) -> tuple[Table, Table, Table]:
    """Each polygon in metres from its first vertex, that vertex, and the index of its outline."""
    polygons, owners = shapely.get_parts(outlines, return_index=True)
    filled = ~shapely.is_empty(polygons)
    polygons, owners = polygons[filled], owners[filled]
    points, polygon_of, firsts = _points(polygons)
    offsets_m = to_plane(points, points[firsts][polygon_of])
    small = np.maximum.reduceat(np.abs(offsets_m), firsts) <= MAX_SPAN_M
    polygons = shapely.set_coordinates(polygons, _xy(offsets_m))
    return shapely.make_valid(polygons[small]), points[firsts][small], owners[small]


def _cut(polygons: Table, owners: Table, slacks_m: Table) -> tuple[Table, Table]:
    """The four corners of each rectangle, and the index of its polygon."""
    parts, sources = polygons, np.arange(len(polygons))
    counts = np.bincount(owners)
    allowed = np.full(len(polygons), None)  # Each polygon with its slack around it, made only where it is needed.
    done_corners, done_sources = [], []
    while len(parts):
        corners = _enclosing(parts)
        boxes = np.asarray(shapely.polygons(_xy(corners)))
        # Even in a corner, a point farther than the slack from the outline takes a quarter circle of free room.
        loose = shapely.area(boxes) - shapely.area(parts) > np.pi / 4 * slacks_m[sources] ** 2
        loose &= counts[owners[sources]] < ENOUGH_RECTANGLES
        new = np.unique(sources[loose & shapely.is_missing(allowed[sources])])
        allowed[new] = shapely.buffer(polygons[new], slacks_m[new], quad_segs=2)
        shapely.prepare(allowed[new])
        loose[loose] = ~shapely.covers(allowed[sources[loose]], boxes[loose])
        cut = loose | (np.abs(corners[:, 2] - corners[:, 0]) > 2 * _MAX_RADIUS_M)
        done_corners.append(corners[~cut])
        done_sources.append(sources[~cut])
        counts += np.bincount(owners[sources[cut]], minlength=len(counts))
        parts = shapely.intersection(np.tile(parts[cut], 2), shapely.polygons(_xy(_halved(corners[cut]))))
        filled = ~shapely.is_empty(parts)
        parts, sources = parts[filled], np.tile(sources[cut], 2)[filled]
    return np.concatenate(done_corners), np.concatenate(done_sources)


def _enclosing(shapes: Table) -> Table:
    """The corners of each shape's smallest rectangle, a long side first.

    Shapely gives only the direction, since its rectangle of a shape without area has no four corners.
    """
    envelopes, _, firsts = _points(shapely.oriented_envelope(shapes))
    turns = np.exp(1j * np.angle(envelopes.take(firsts + 1, mode="clip") - envelopes[firsts]))
    points, shape_of, firsts = _points(shapes)
    xy = _xy(points / turns[shape_of])
    low, high = np.minimum.reduceat(xy, firsts) - 0.01, np.maximum.reduceat(xy, firsts) + 0.01
    corners: Table = np.where(_CORNERS < 0, low[:, None], high[:, None]) @ np.array([1, 1j]) * turns[:, None]
    upright = np.diff(high - low).ravel() > 0
    corners[upright] = np.roll(corners[upright], -1, axis=1)
    return corners


def _halved(corners: Table) -> Table:
    """The first halves of these rectangles, then the second halves."""
    a, b, c, d = corners.T
    ab, cd = (a + b) / 2, (c + d) / 2
    return np.concatenate([np.stack([a, ab, cd, d], axis=1), np.stack([ab, b, c, cd], axis=1)])


def _encoded(corners_m: Table, origins: Table) -> Table:
    """Rectangles as the file holds them. Their sizes are taken last, so that no rounding uncovers a corner."""
    rectangles = np.zeros(len(corners_m), RECTANGLE)
    rectangles["centre"] = to_globe(corners_m.mean(axis=1), origins)
    corners_m = to_plane(to_globe(corners_m, origins[:, None]), rectangles["centre"][:, None])
    rectangles["turn"] = np.rint(np.angle(corners_m[:, 1] - corners_m[:, 0]) / np.pi * len(TURNS)) % len(TURNS)
    halves_m = np.abs(_xy(corners_m / TURNS[rectangles["turn"], None])).max(axis=1)
    rectangles["halves"] = np.searchsorted(HALVES_M, halves_m) @ (1, len(HALVES_M))
    return rectangles
