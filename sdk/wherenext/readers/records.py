"""What the JSON formats have in common: optional numbers, and the visits and trips that exports make."""

import math
from typing import Any

from wherenext.observations import GivenEvent
from wherenext.readers.problems import BACKWARDS, RecordError
from wherenext.readers.times import Instant
from wherenext.timeline.grid import distance_m
from wherenext.timeline.words import standard_type

Json = dict[str, Any]
Position = tuple[float, float]

# Door-to-door speeds that each mode stays below. Anything faster is a train or a plane.
_TOP_SPEEDS_MPS = (("walk", 2.2), ("bike", 5.0), ("car", 40.0))


def optional_metres(value: Any) -> float:
    """A length that may be missing, text or nonsense without spoiling its record. Zero is unknown."""
    try:
        return float(value) if value is not None and 0 < float(value) < math.inf else 0.0
    except (OverflowError, TypeError, ValueError):
        return 0.0


def visit(start: Instant, end: Instant, position: Position | None, place: Any = None, label: Any = None) -> GivenEvent:
    """`label` is the export's own, such as `TYPE_HOME`, `INFERRED_WORK` or `Home`."""
    last_word = str(label).lower().replace("_", " ").strip().rpartition(" ")[2]
    return _event(start, end, position)._replace(
        place=str(place) if place else None, type=last_word if last_word in ("home", "work") else None
    )


def trip(
    start: Instant, end: Instant, origin: Position | None, destination: Position | None, distance: Any, activity: Any
) -> GivenEvent:
    event = _event(start, end, destination)
    length_m = optional_metres(distance) or _straight_line_m(origin, destination)
    mode = standard_type(str(activity), trip=True) or _mode_at((length_m or 0.0) / (end.time - start.time))
    return event._replace(mode=mode, distance_m=length_m)


def _event(start: Instant, end: Instant, position: Position | None) -> GivenEvent:
    if end.time <= start.time:
        raise RecordError(BACKWARDS)
    lat, lon = position if position and _is_on_earth(position) else (None, None)
    return GivenEvent(start.time, end.time, start.utc_offset_s, end.utc_offset_s, lat=lat, lon=lon)


def _is_on_earth(position: Position) -> bool:
    return abs(position[0]) <= 90 and abs(position[1]) <= 180 and any(position)


def _straight_line_m(origin: Position | None, destination: Position | None) -> float | None:
    if not (origin and destination and _is_on_earth(origin) and _is_on_earth(destination)):
        return None
    return distance_m(*origin, *destination)


def _mode_at(speed_mps: float) -> str:
    return next((mode for mode, top_mps in _TOP_SPEEDS_MPS if speed_mps < top_mps), "transit")
