"""A map without tiles: each stop in its true direction from the most visited one, on a logarithmic scale.

Points are complex numbers, with the middle at 0 and north up the negative imaginary axis, as SVG has it.
"""

import cmath
import math
from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from wherenext.cli.pages.flows import Flow, Stop
from wherenext.timeline.grid import distance_m

RADIUS = 172.0
_NEAR_M = 300.0  # Within this, the scale is about linear.
_RINGS_KM = (0.5, 2, 10, 50, 250, 1000, 5000)
_MAX_ARROWS = 20


class Sketch(NamedTuple):
    """A centre and a radius for each stop; a path and a width for each flow. Without `rings`, it is no map."""

    dots: list[tuple[complex, float]]
    arrows: list[tuple[str, float, Flow]]
    rings: list[tuple[float, str]]

    @property
    def clearing(self) -> complex:
        """The direction in which the labels of the rings stay furthest from any dot."""

        def room(way: complex) -> float:
            return min(abs(ring * way - centre) - radius for ring, _ in self.rings for centre, radius in self.dots)

        return max((cmath.rect(1, math.tau * step / 24) for step in range(24)), key=room)


def sketch_of(stops: Sequence[Stop], flows: Sequence[Flow]) -> Sketch:
    """Unless every stop has a position, they lie on a circle around the first."""
    radii = [11 + 11 * math.sqrt(stop.visits / stops[0].visits) for stop in stops]
    positions = [stop.position for stop in stops if stop.position]
    if len(positions) == len(stops) > 1:
        centres, rings = _by_position(positions)
    else:
        turns = (index / (len(stops) - 1) - 0.25 for index in range(len(stops) - 1))
        centres, rings = [0j, *(cmath.rect(0.92 * RADIUS, math.tau * turn) for turn in turns)], []
    dots = list(zip(_apart(centres, radii), radii, strict=True))
    arrows = [
        (_arrow(dots[flow.origin], dots[flow.destination]), round(1 + 5 * flow.moves / flows[0].moves, 1), flow)
        for flow in flows[:_MAX_ARROWS]
    ]
    return Sketch(dots, arrows[::-1], rings)


def _by_position(positions: list[tuple[float, float]]) -> tuple[list[complex], list[tuple[float, str]]]:
    distances_m = [distance_m(*positions[0], *position) for position in positions]
    scale = RADIUS / math.log1p(max(*distances_m, 1000.0) / _NEAR_M)
    centres = [
        cmath.rect(scale * math.log1p(far_m / _NEAR_M), _bearing(positions[0], position) - math.pi / 2)
        for far_m, position in zip(distances_m, positions, strict=True)
    ]
    rings = [(scale * math.log1p(1000 * km / _NEAR_M), f"{km:,g} km") for km in _RINGS_KM]
    return centres, [(radius, text) for radius, text in rings if 40 <= radius <= RADIUS + 12]


def _bearing(origin: tuple[float, float], target: tuple[float, float]) -> float:
    """Clockwise from north, along the great circle."""
    lat, to_lat, east = map(math.radians, (origin[0], target[0], target[1] - origin[1]))
    north = math.cos(lat) * math.sin(to_lat) - math.sin(lat) * math.cos(to_lat) * math.cos(east)
    return math.atan2(math.sin(east) * math.cos(to_lat), north)


def _apart(centres: list[complex], radii: list[float]) -> list[complex]:
    """Push dots off each other, within the frame. The first stays in the middle."""
    centres = [centre + cmath.rect(0.01 * index, 2.4 * index) for index, centre in enumerate(centres)]
    for _ in range(120):
        for one, other in combinations(range(len(centres)), 2):
            way = centres[other] - centres[one]
            if (overlap := radii[one] + radii[other] + 12 - abs(way)) > 0:
                push = cmath.rect(overlap / 2, cmath.phase(way))
                centres[one] -= push * bool(one)
                centres[other] += push
        centres = [centre * RADIUS / max(RADIUS, abs(centre)) for centre in centres]
    return centres


def _arrow(origin: tuple[complex, float], target: tuple[complex, float]) -> str:
    """A curve from rim to rim. It bends to one side, so the way back does not cover it."""
    bend = (origin[0] + target[0]) / 2 + 0.16j * (target[0] - origin[0])
    start, end = (
        centre + cmath.rect(radius + room, cmath.phase(bend - centre))
        for (centre, radius), room in ((origin, 0), (target, 8))
    )
    bend = (start + end) / 2 + 0.14j * (end - start)
    return "M{} Q{} {}".format(*(f"{point.real:.1f},{point.imag:.1f}" for point in (start, bend, end)))
