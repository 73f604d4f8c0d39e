"""Overland's batches of GeoJSON features."""

from wherenext.readers.problems import NO_POSITION, RecordError
from wherenext.readers.recording import Recording
from wherenext.readers.records import Json, optional_metres, visit
from wherenext.readers.times import iso_instant


def add_feature(feature: Json, recording: Recording) -> None:
    properties = feature["properties"]
    is_whole_visit = properties.get("arrival_date") and properties.get("departure_date")
    if (properties.get("action") or properties.get("type") == "trip") and not is_whole_visit:
        return  # An event in the app: its time is when it was reported, not when the position was true.
    if not feature.get("geometry"):
        raise RecordError(NO_POSITION)
    lon, lat = map(float, feature["geometry"]["coordinates"][:2])
    if is_whole_visit:
        arrival, departure = iso_instant(properties["arrival_date"]), iso_instant(properties["departure_date"])
        recording.exported_events.append(visit(arrival, departure, (lat, lon)))
        return
    time, utc_offset_s = iso_instant(properties.get("timestamp"))
    accuracy_m = optional_metres(properties.get("horizontal_accuracy"))
    device = recording.device(name) if (name := properties.get("device_id")) else 0
    recording.fixes.append(time, lat, lon, accuracy_m, utc_offset_s, device)
