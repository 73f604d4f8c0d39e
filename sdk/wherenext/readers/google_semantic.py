"""Google Takeout's Semantic Location History: a file a month of visits and the trips between them."""

from wherenext.readers.google_records import e7_position, takeout_instant
from wherenext.readers.problems import NO_POSITION, RecordError
from wherenext.readers.recording import Recording
from wherenext.readers.records import Json, optional_metres, trip, visit
from wherenext.readers.times import Instant


def add_object(timeline_object: Json, recording: Recording) -> None:
    if "placeVisit" in timeline_object:
        _add_visit(timeline_object["placeVisit"], recording)
    else:
        _add_trip(timeline_object["activitySegment"], recording)


def _add_visit(place_visit: Json, recording: Recording) -> None:
    """Its `childVisits` lie within it, and are not read."""
    location = place_visit.get("location") or {}
    position = e7_position(location) or e7_position(place_visit, "centerLatE7", "centerLngE7")
    event = visit(*_span(place_visit), position, location.get("placeId"), location.get("semanticType"))
    recording.exported_events.append(event)


def _add_trip(segment: Json, recording: Recording) -> None:
    origin, destination = e7_position(segment.get("startLocation")), e7_position(segment.get("endLocation"))
    event = trip(*_span(segment), origin, destination, segment.get("distance"), segment.get("activityType"))
    for point in (segment.get("simplifiedRawPath") or {}).get("points") or ():
        recording.add(_add_point, point)
    recording.exported_events.append(event)


def _add_point(point: Json, recording: Recording) -> None:
    position = e7_position(point, "latE7", "lngE7")
    if position is None:
        raise RecordError(NO_POSITION)
    time, utc_offset_s = takeout_instant(point, "timestamp")
    recording.path_points.append(time, *position, optional_metres(point.get("accuracyMeters")), utc_offset_s)


def _span(record: Json) -> tuple[Instant, Instant]:
    return takeout_instant(record["duration"], "startTimestamp"), takeout_instant(record["duration"], "endTimestamp")
