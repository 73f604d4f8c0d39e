"""Google Takeout's `Records.json`, once `Location History.json`: raw fixes from every device on the account."""

from typing import Any

from wherenext.readers.problems import NO_POSITION, RecordError
from wherenext.readers.recording import Recording
from wherenext.readers.records import Json, Position, optional_metres
from wherenext.readers.times import Instant, iso_instant, unix_seconds

_LARGEST_E7 = 1_800_000_000


def add_record(record: Json, recording: Recording) -> None:
    position = e7_position(record)
    if position is None:
        raise RecordError(NO_POSITION)
    time, utc_offset_s = takeout_instant(record, "timestamp")
    device = recording.device(record.get("deviceTag"), is_phone=record.get("formFactor", "PHONE") == "PHONE")
    recording.fixes.append(time, *position, optional_metres(record.get("accuracy")), utc_offset_s, device)


def e7_position(record: Json | None, lat_key: str = "latitudeE7", lon_key: str = "longitudeE7") -> Position | None:
    if not record or record.get(lat_key) is None or record.get(lon_key) is None:
        return None
    return _degrees(record[lat_key]), _degrees(record[lon_key])


def takeout_instant(record: Json, key: str) -> Instant:
    """The ISO time at `key`, or the milliseconds that Takeout wrote under `key` + `Ms` until 2022."""
    if key not in record and (milliseconds := record.get(key + "Ms")):
        return Instant(unix_seconds(float(milliseconds)), 0)
    return iso_instant(record.get(key))


def _degrees(e7: Any) -> float:
    """Some exports wrote negative values as unsigned 32-bit numbers."""
    value = float(e7)
    return (value - 2**32 if value > _LARGEST_E7 else value) / 1e7
