"""Times in seconds, and positions on a flat map in metres."""

import math
from datetime import datetime, tzinfo

MINUTE_S = 60
HOUR_S = 3600
DAY_S = 86_400
DEGREE_M = 111_195.0

Point = complex
"""Metres east (real) and north (imaginary), so that `abs(a - b)` is a distance."""


def shifted(lat: float, lon: float, by: Point) -> tuple[float, float]:
    """The latitude and longitude that lie `by` from the given ones."""
    return lat + by.imag / DEGREE_M, lon + by.real / (DEGREE_M * math.cos(math.radians(lat)))


def utc_offset_s(time: float, zone: tzinfo) -> int:
    offset = datetime.fromtimestamp(time, zone).utcoffset()
    return int(offset.total_seconds()) if offset else 0
