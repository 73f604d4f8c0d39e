"""One invented morning in Montevideo, written in every format."""

import json
from collections.abc import Callable, Sequence
from datetime import UTC, datetime, timedelta, timezone
from functools import reduce
from operator import xor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from wherenext.observations import History

LOCAL = timezone(timedelta(hours=-3))
START = datetime(2023, 11, 17, 7, 30, tzinfo=LOCAL)
HOME, WORK = (-34.9112, -56.1523), (-34.9061, -56.1994)
PLT_HEADER = "Geolife trajectory\nWGS 84\nAltitude is in Feet\nReserved 3\n0,2,255,My Track,0,0,2,8421376\n0\n"

Json = dict[str, Any]


class Point(NamedTuple):
    at: datetime
    lat: float
    lon: float
    accuracy_m: int = 12

    @property
    def utc(self) -> datetime:
        return self.at.astimezone(UTC)

    @property
    def z(self) -> str:
        return f"{self.utc:%Y-%m-%dT%H:%M:%SZ}"

    @property
    def unix(self) -> int:
        return int(self.at.timestamp())


def minute(number: float) -> datetime:
    return START + timedelta(minutes=number)


POINTS = [Point(minute(i), round(HOME[0] + i * 0.00042, 6), round(HOME[1] - i * 0.0039, 6), 8 + i) for i in range(12)]


def write(folder: Path, text: str | bytes, name: str = "data") -> Path:
    path = folder / name
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(text.encode() if isinstance(text, str) else text)
    return path


def assert_fixes(history: History, points: Sequence[Point] = POINTS) -> None:
    fixes = history.fixes[np.argsort(history.fixes.time, kind="stable")]
    assert fixes.time.tolist() == [point.unix for point in points]
    np.testing.assert_allclose(fixes.lat, [point.lat for point in points], rtol=0, atol=1e-6)
    np.testing.assert_allclose(fixes.lon, [point.lon for point in points], rtol=0, atol=1e-6)


def table(header: str, row: Callable[[Point], str], points: Sequence[Point] = POINTS) -> str:
    return header + "\n" + "".join(row(point) + "\n" for point in points)


def plain_csv(points: Sequence[Point] = POINTS) -> str:
    return table("time,lat,lon,accuracy", lambda p: f"{p.at.isoformat()},{p.lat},{p.lon},{p.accuracy_m}", points)


def plt(points: Sequence[Point] = POINTS) -> str:
    rows = (f"{p.lat},{p.lon},0,-777,{p.unix / 86400 + 25569:.10f},{p.utc:%Y-%m-%d,%H:%M:%S}\n" for p in points)
    return PLT_HEADER + "".join(rows)


def e7(position: Sequence[float], lat: str = "latitudeE7", lon: str = "longitudeE7") -> Json:
    return {lat: round(position[0] * 1e7), lon: round(position[1] * 1e7)}


def record(point: Point, **extra: Any) -> Json:
    activity = [{"timestamp": "2001-01-01T00:00:00Z", "activity": [{"type": "STILL"}]}]
    return {**e7(point[1:3]), "accuracy": point.accuracy_m, "activity": activity, "timestamp": point.z, **extra}


def records(items: Sequence[Any]) -> str:
    return json.dumps({"locations": items}, indent=2)


def owntracks(point: Point, **extra: Any) -> Json:
    return {"_type": "location", "lat": point.lat, "lon": point.lon, "tst": point.unix, "acc": point[3], **extra}


def rec(messages: Sequence[Json]) -> str:
    return "".join(f"2023-11-18T00:00:00Z\t{'*':18}\t{json.dumps(message)}\n" for message in messages)


def overland(point: Point, **extra: Any) -> Json:
    properties = {"timestamp": f"{point.at:%Y-%m-%dT%H:%M:%S%z}", "horizontal_accuracy": point.accuracy_m, **extra}
    geometry = {"type": "Point", "coordinates": [point.lon, point.lat]}
    return {"type": "Feature", "geometry": geometry, "properties": properties}


def tpv(point: Point, **extra: Any) -> Json:
    return {"class": "TPV", "mode": 3, "time": point.z, "lat": point.lat, "lon": point.lon, **extra}


def json_lines(items: Sequence[Json]) -> str:
    return "".join(json.dumps(item) + "\n" for item in items)


def trkpt(point: Point) -> str:
    return f'<trkpt lat="{point.lat}" lon="{point.lon}"><ele>31</ele><time>{point.z}</time></trkpt>\n'


def gpx(track: str, before: str = "", version: str = "1.1") -> str:
    root = f'<gpx version="{version}" xmlns="http://www.topografix.com/GPX/{version.replace(".", "/")}">'
    return f'<?xml version="1.0"?>\n{root}{before}<trk><trkseg>\n{track}</trkseg></trk></gpx>\n'


def sentence(body: str) -> str:
    return f"${body}*{reduce(xor, body.encode(), 0):02X}\r\n"


def _degrees_and_minutes(point: Point) -> str:
    lat, lon = divmod(abs(point.lat) * 60, 60), divmod(abs(point.lon) * 60, 60)
    return f"{lat[0]:02.0f}{lat[1]:08.5f},S,{lon[0]:03.0f}{lon[1]:08.5f},W"


def rmc(point: Point, status: str = "A") -> str:
    return sentence(f"GNRMC,{point.utc:%H%M%S}.00,{status},{_degrees_and_minutes(point)},0.1,,{point.utc:%d%m%y},,")


def gga(point: Point, quality: int = 1) -> str:
    return sentence(f"GPGGA,{point.utc:%H%M%S}.00,{_degrees_and_minutes(point)},{quality},08,1.1,31.0,M,9.0,M,,")


def span(start_min: float, end_min: float) -> Json:
    return {"startTime": minute(start_min).isoformat(), "endTime": minute(end_min).isoformat()}


def android_position(position: Sequence[float]) -> str:
    return f"{position[0]}°, {position[1]}°"


def android_visit(start_min: float, end_min: float, position: Sequence[float], label: str, place: str) -> Json:
    best = {"placeId": place, "semanticType": label, "placeLocation": {"latLng": android_position(position)}}
    return {**span(start_min, end_min), "visit": {"hierarchyLevel": 0, "topCandidate": best}}


def android_trip(start_min: float, end_min: float, activity: str, distance_m: float | None = 4600.0) -> Json:
    ends = {"start": {"latLng": android_position(HOME)}, "end": {"latLng": android_position(WORK)}}
    details = {**ends, "distanceMeters": distance_m, "topCandidate": {"type": activity}}
    return {**span(start_min, end_min), "activity": details}


def android_path(points: Sequence[Point]) -> Json:
    path = [{"point": android_position(point[1:3]), "time": point.at.isoformat()} for point in points]
    return {**span(-30, 90), "timelinePath": path}


def android(segments: Sequence[Json], raw: Sequence[Point] = ()) -> str:
    positions = [{"LatLng": android_position(p[1:3]), "accuracyMeters": p[3], "timestamp": str(p.at)} for p in raw]
    signals = [{"wifiScan": {"deliveryTime": str(START)}}, *({"position": position} for position in positions)]
    return json.dumps({"semanticSegments": segments, "rawSignals": signals}, ensure_ascii=False)


def ios() -> str:
    def geo(position: Sequence[float]) -> str:
        return f"geo:{position[0]},{position[1]}"

    def visit(position: Sequence[float], label: str, place: str) -> Json:
        best = {"placeID": place, "semanticType": label, "placeLocation": geo(position)}
        return {"visit": {"hierarchyLevel": "0", "topCandidate": best}}

    path = [{"point": geo(p[1:3]), "durationMinutesOffsetFromStartTime": str(30 + i)} for i, p in enumerate(POINTS)]
    trip = {"start": geo(HOME), "end": geo(WORK), "distanceMeters": "4600.0", "topCandidate": {"type": "in bus"}}
    return json.dumps(
        [
            {**span(12, 240), **visit(WORK, "Work", "office")},
            {**span(-90, 0), **visit(HOME, "Home", "flat")},
            {**span(0, 12), "activity": trip},
            {**span(-90, 240), "timelineMemory": {"distanceFromOriginKms": "4"}},
            {"startTime": "2023-11-17T10:00:00.000Z", "endTime": "2023-11-17T12:00:00.000Z", "timelinePath": path},
        ]
    )


def semantic(*, legacy: bool = False) -> str:
    def stamp(key: str, at: datetime) -> Json:
        return {key + "Ms": str(int(at.timestamp() * 1000))} if legacy else {key: Point(at, 0, 0).z}

    def duration(start_min: float, end_min: float) -> Json:
        return {"duration": stamp("startTimestamp", minute(start_min)) | stamp("endTimestamp", minute(end_min))}

    points = [e7(point[1:3], "latE7", "lngE7") | stamp("timestamp", point.at) for point in POINTS]
    trip = {"startLocation": e7(HOME), "endLocation": e7(WORK), "distance": 4600, "activityType": "IN_BUS"}
    home = {"location": e7(HOME) | {"placeId": "flat", "semanticType": "TYPE_HOME"}}
    work = {"location": {"placeId": "office", "semanticType": "TYPE_WORK"}} | e7(WORK, "centerLatE7", "centerLngE7")
    objects = [
        {"placeVisit": home | duration(-90, 0)},
        {"activitySegment": trip | duration(0, 12) | {"simplifiedRawPath": {"points": points}}},
        {"placeVisit": work | duration(12, 240) | {"childVisits": [home | duration(20, 50)]}},
    ]
    return json.dumps({"timelineObjects": objects}, indent=1)


SEGMENTS = [
    android_visit(-90, 0, HOME, "INFERRED_HOME", "flat"),
    android_trip(0, 12, "IN_BUS"),
    android_visit(12, 240, WORK, "WORK", "office"),
]

VISIT_TABLE = f"""start,end,place,type,mode,lat,lon,distance_m
{minute(-90)},{minute(0)},flat,home,,{HOME[0]},{HOME[1]},
{minute(0)},{minute(12)},,,transit,{WORK[0]},{WORK[1]},4600
{minute(12)},{minute(240)},office,work,,{WORK[0]},{WORK[1]},
"""

# Each holds exactly POINTS.
FIX_FILES = {
    "csv": plain_csv(),
    "gpslogger": table(
        "time,lat,lon,elevation,accuracy,provider,timestamp_ms,time_offset,starttimestamp_ms",
        lambda p: f"{p.z},{p.lat},{p.lon},,{p.accuracy_m},gps,{p.unix}000,{p.at.isoformat()},1",
    ),
    "trackintel": table(
        "id;user_id;tracked_at;accuracy;longitude;latitude", lambda p: f"0;7;{p.utc};{p.accuracy_m};{p.lon};{p.lat}"
    ),
    "scikit-mobility": table("lat,lng,datetime,uid", lambda p: f"{p.lat},{p.lon},{p.utc:%Y-%m-%d %H:%M:%S},007"),
    "geolife": plt(),
    "records": records([record(point) for point in POINTS]),
    "records-legacy": records([e7(p[1:3]) | {"timestampMs": f"{p.unix}000"} for p in reversed(POINTS)]),
    "semantic": semantic(),
    "semantic-legacy": semantic(legacy=True),
    "android": android([*SEGMENTS, android_path(POINTS)], raw=POINTS),
    "android-no-raw": android([*SEGMENTS, android_path(POINTS)]),
    "ios": ios(),
    "gpx-1.0": gpx("".join(map(trkpt, POINTS)), "<time>2020-01-01T00:00:00Z</time>", "1.0"),
    "gpx-1.1": gpx("".join(map(trkpt, POINTS)), trkpt(Point(minute(-5), *WORK)).replace("trkpt", "wpt")),
    "owntracks-rec": rec([owntracks(point) for point in POINTS]),
    "owntracks-lines": json_lines([owntracks(point) for point in POINTS]),
    "owntracks-api": json.dumps({"count": 12, "data": [owntracks(point) for point in POINTS]}),
    "overland": records([overland(point) for point in POINTS]),
    "overland-batches": json_lines([{"locations": [overland(point)], "current": overland(point)} for point in POINTS]),
    "nmea": "".join(gga(point) + sentence("GPGSA,A,3,,,,,,,,,,,,,1.9,1.1,1.5") + rmc(point) for point in POINTS),
    "gpsd": json_lines([{"class": "VERSION"}, *(tpv(point, eph=point.accuracy_m) for point in POINTS)]),
}

# Each holds the same two visits and the bus ride between them.
EVENT_FILES = {
    "visit-table": VISIT_TABLE,
    **{name: FIX_FILES[name] for name in ("semantic", "semantic-legacy", "android", "android-no-raw", "ios")},
}
