import json

import pytest

from sdk.readers import samples
from sdk.readers.samples import HOME, POINTS, SEGMENTS, WORK, Point, android, android_visit, assert_fixes, minute, write
from wherenext import Engine
from wherenext.errors import InputError
from wherenext.readers import read


def minutes(history):
    start = minute(0).timestamp()
    return [((event.start - start) / 60, (event.end - start) / 60) for event in history.events]


def test_records_with_unsigned_or_missing_coordinates(tmp_path):
    items = [samples.record(point) for point in POINTS]
    for item in items:
        item["latitudeE7"] += 2**32
        item["longitudeE7"] += 2**32
    history = read(write(tmp_path, samples.records([*items, {"timestamp": POINTS[0].z}, 7])))
    assert_fixes(history)
    assert history.skipped == {"no position": 1, "unreadable record": 1}


def test_nested_and_repeated_visits_count_once(tmp_path):
    inner = [android_visit(12, 240, WORK, "UNKNOWN", "floor"), android_visit(60, 90, WORK, "UNKNOWN", "canteen")]
    history = read(write(tmp_path, android([*inner, *SEGMENTS])))
    assert [event.place for event in history.events] == ["flat", None, "office"]
    assert history.skipped == {"nested or repeated visit or trip": 2}


def test_two_exports_of_one_day_count_once(tmp_path):
    rounded = [android_visit(-89, 0.5, HOME, "HOME", "flat"), samples.android_trip(0.5, 11, "IN_BUS")]
    rounded.append(android_visit(11, 241, WORK, "WORK", "office"))
    history = read([write(tmp_path, samples.semantic(), "old"), write(tmp_path, android(rounded), "new")])
    assert minutes(history) == [(-90, 0), (0, 11), (11, 241)]


def test_path_points_that_share_a_minute_are_spread_in_file_order(tmp_path):
    points = [Point(minute(number), -34.9 + row / 100, -56.1) for row, number in enumerate((0, 1, 1, 1, 2))]
    fixes = read(write(tmp_path, android([samples.android_path(points)]))).fixes
    assert (fixes.time - minute(0).timestamp()).tolist() == [0, 60, 80, 100, 120]
    assert fixes.lat.tolist() == [point.lat for point in points]


def test_path_points_fill_only_the_time_without_raw_fixes(tmp_path):
    raw = [point._replace(at=minute(row + 0.5)) for row, point in enumerate(POINTS[:5])]
    assert_fixes(read(write(tmp_path, android([samples.android_path(POINTS)], raw))), raw + POINTS[6:])


def test_the_offset_of_the_place_comes_before_that_of_the_export(tmp_path):
    offsets = {"startTimeTimezoneUtcOffsetMinutes": -180, "endTimeTimezoneUtcOffsetMinutes": -300}
    (event,) = read(write(tmp_path, android([SEGMENTS[1] | offsets]))).events
    assert (event.start_offset_s, event.end_offset_s, event.end) == (-10_800, -18_000, minute(12).timestamp())


@pytest.mark.parametrize(
    ("activity", "distance_m", "mode"),
    [
        ("WALKING", 4600, "walk"),
        ("cycling", 100, "bike"),
        ("MOTORCYCLING", 100, "car"),
        ("in passenger vehicle", 100, "car"),
        ("FLYING", 100, "transit"),
        ("IN_FERRY", 100, "transit"),
        ("UNKNOWN_ACTIVITY_TYPE", 900, "walk"),
        ("UNKNOWN_ACTIVITY_TYPE", 2800, "bike"),
        ("UNKNOWN_ACTIVITY_TYPE", None, "car"),
        ("unknown", 90_000, "transit"),
    ],
)
def test_modes(tmp_path, activity, distance_m, mode):
    assert read(write(tmp_path, android([samples.android_trip(0, 12, activity, distance_m)]))).events[0].mode == mode


@pytest.mark.parametrize("text", ['{"historyEnabled": true, "deviceSettings": []}', '{"timelineEdits": [{}]}'])
def test_a_takeout_without_history_points_to_the_phone(tmp_path, text):
    write(tmp_path, "<html></html>", "Takeout/archive_browser.html")
    write(tmp_path, text, "Takeout/Cronología/Ajustes.json")
    with pytest.raises(InputError, match="export the Timeline"):
        read(tmp_path)


def test_fixes_that_were_exported_in_another_zone_take_their_places(tmp_path):
    segment = {
        "startTime": "2024-06-07T01:00:00+02:00",
        "endTime": "2024-06-07T04:00:00+02:00",
        "startTimeTimezoneUtcOffsetMinutes": 540,
        "endTimeTimezoneUtcOffsetMinutes": 540,
        "visit": {"topCandidate": {"placeLocation": {"latLng": "35.68°, 139.76°"}}},
    }
    times = (f"2024-06-07T04:{minute}:00+02:00" for minute in (10, 20, 30, 40))
    signals = [{"position": {"LatLng": "35.70°, 139.76°", "timestamp": time}} for time in times]
    engine = Engine()
    engine.add_file(write(tmp_path, json.dumps({"semanticSegments": [segment], "rawSignals": signals})))
    assert [f"{event.end:%z}" for event in engine.timeline()] == ["+0900"] * 3
