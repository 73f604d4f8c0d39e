"""Invented trips for the tests of legs and modes, written as stretches of steady speed."""

import math
from typing import NamedTuple

import numpy as np

from wherenext.timeline.cleaning import POINT, clean, new_cleaner
from wherenext.timeline.grid import DEGREE_M
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import Settings
from wherenext.timeline.stays import SEGMENT, TRIP

START = 1_700_000_000.0


class Stretch(NamedTuple):
    duration_s: float
    speed_m_s: float
    heading: float = 0.0  # Degrees anticlockwise from east.
    seen: bool = True


def walk(duration_s: float) -> list[Stretch]:
    return [Stretch(duration_s, 1.3)]


def cycle() -> list[Stretch]:
    return [Stretch(240, 4.5), Stretch(30, 0), Stretch(200, 5.0, 90), Stretch(180, 4.0)]


def drive() -> list[Stretch]:
    return [Stretch(120, 9), Stretch(30, 0), Stretch(240, 15, 90), Stretch(40, 0), Stretch(180, 12)]


def bus() -> list[Stretch]:
    return [Stretch(45, 10), Stretch(40, 0)] * 9 + [Stretch(45, 10)]


def points_of(
    stretches: list[Stretch],
    interval_s: float = 5,
    *,
    jitter_m: float = 0,
    origin: tuple[float, float] = (48.0, 11.0),
) -> Table:
    """The clean points of a phone that takes a fix this often, and one at the very end."""
    duration_s, speed_m_s, heading, seen = (np.array(column) for column in zip(*stretches, strict=True))
    knot_times = np.append(0, np.cumsum(duration_s))
    knots_m = np.append(0, np.cumsum(duration_s * speed_m_s * np.exp(1j * np.radians(heading))))
    times = np.append(np.arange(0, knot_times[-1], interval_s), knot_times[-1])
    times = times[seen[np.searchsorted(knot_times[1:], times)] | (times == 0) | (times == knot_times[-1])]
    east_m, north_m = np.random.default_rng(0).normal(0, jitter_m, (2, len(times)))
    path_m = np.interp(times, knot_times, knots_m) + east_m + 1j * north_m

    lat, lon = origin
    points = np.zeros(len(times), POINT)
    points["time"], points["lat"] = START + times, lat + path_m.imag / DEGREE_M
    points["lon"] = (lon + path_m.real / (DEGREE_M * math.cos(math.radians(lat))) + 180) % 360 - 180
    return points[: clean(points, 0, len(points), new_cleaner()[0], Settings().record())]


def trip_over(points: Table) -> Table:
    """A table of one segment: the trip from the first of these points to the last."""
    segments = np.zeros(1, SEGMENT)
    segments["kind"], segments["last"] = TRIP, len(points) - 1
    segments["start"], segments["end"] = points["time"][[0, -1]]
    return segments
