"""The Timeline that Google Maps exports on a phone. Android and iOS spell the same segments differently."""

from itertools import groupby

from wherenext.readers.problems import MALFORMED, NO_POSITION, UNREADABLE, RecordError
from wherenext.readers.recording import Recording
from wherenext.readers.records import Json, Position, optional_metres, trip, visit
from wherenext.readers.times import Instant, iso_instant

_LARGEST_OFFSET_MIN = 18 * 60


def add_segment(segment: Json, recording: Recording) -> None:
    if "startTimeTimezoneUtcOffsetMinutes" in segment:
        recording.offsets_mislead |= _edge(segment, "startTime") != iso_instant(segment["startTime"])
    if "visit" in segment:
        best = segment["visit"].get("topCandidate") or {}
        position, place = _position(best.get("placeLocation")), best.get("placeId") or best.get("placeID")
        recording.exported_events.append(visit(*_span(segment), position, place, best.get("semanticType")))
    elif "activity" in segment:
        activity = segment["activity"]
        origin, destination = _position(activity.get("start")), _position(activity.get("end"))
        name = (activity.get("topCandidate") or {}).get("type")
        event = trip(*_span(segment), origin, destination, activity.get("distanceMeters"), name)
        recording.exported_events.append(event)
    if "timelinePath" in segment:
        _add_path(segment["timelinePath"], iso_instant(segment["startTime"]), recording)


def add_position(signal: Json, recording: Recording) -> None:
    """One of Android's `rawSignals`, which cover about the last month."""
    position = _position(signal.get("LatLng") or signal.get("latLng"))
    if position is None:
        raise RecordError(NO_POSITION)
    time, utc_offset_s = iso_instant(signal.get("timestamp"))
    recording.fixes.append(time, *position, optional_metres(signal.get("accuracyMeters")), utc_offset_s)


def _add_path(path: list[Json], start: Instant, recording: Recording) -> None:
    """Times are whole minutes, so the points that share one are spread over it in the file's order."""
    points = []
    for point in path:
        try:
            points.append((_point_instant(point, start), _parse_position(point["point"])))
        except (*MALFORMED, RecordError):
            recording.skipped[UNREADABLE] += 1
    points.sort(key=lambda point: point[0].time)
    for (time, utc_offset_s), group in groupby(points, key=lambda point: point[0]):
        positions = [position for _, position in group]
        for index, position in enumerate(positions):
            recording.path_points.append(time + 60 * index / len(positions), *position, utc_offset_s=utc_offset_s)


def _point_instant(point: Json, start: Instant) -> Instant:
    if "time" in point:
        return iso_instant(point["time"])
    return Instant(start.time + 60 * int(point["durationMinutesOffsetFromStartTime"]), start.utc_offset_s)


def _span(segment: Json) -> tuple[Instant, Instant]:
    return _edge(segment, "startTime"), _edge(segment, "endTime")


def _edge(segment: Json, key: str) -> Instant:
    """Android writes times in the zone of the export, and the zone of the place beside them."""
    instant = iso_instant(segment.get(key))
    minutes = int(segment.get(key + "TimezoneUtcOffsetMinutes") or 0)
    has_own = key + "TimezoneUtcOffsetMinutes" in segment and abs(minutes) <= _LARGEST_OFFSET_MIN
    return Instant(instant.time, 60 * minutes) if has_own else instant


def _position(value: Json | str | None) -> Position | None:
    text = value.get("latLng") if isinstance(value, dict) else value
    return _parse_position(text) if text else None


def _parse_position(text: str) -> Position:
    """From Android's `52.45°, 13.31°` or iOS's `geo:52.45,13.31`."""
    lat, lon = (part.strip(" °\N{REPLACEMENT CHARACTER}") for part in text.removeprefix("geo:").split(","))
    return float(lat), float(lon)
