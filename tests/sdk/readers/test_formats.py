"""The same morning comes out of every format, whatever the file is called and however it was saved."""

import gzip
from zoneinfo import ZoneInfo

import pytest

from sdk.readers.samples import EVENT_FILES, FIX_FILES, HOME, POINTS, WORK, assert_fixes, minute, write
from wherenext.readers import read

SAVED = {
    "plain": str.encode,
    "windows": lambda text: text.replace("\r", "").replace("\n", "\r\n").encode("utf-8-sig"),
    "old-mac": lambda text: text.replace("\r", "").replace("\n", "\r").encode(),
    "padded": lambda text: f"\n\n{text}\n\n".encode(),
    "gzip": lambda text: gzip.compress(text.encode()),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize("name", FIX_FILES)
def test_fixes(tmp_path, name, saved):
    history = read(write(tmp_path, SAVED[saved](FIX_FILES[name])))
    assert_fixes(history)
    assert not history.skipped


@pytest.mark.parametrize("name", EVENT_FILES)
def test_visits_and_trips(tmp_path, name):
    events = read(write(tmp_path, EVENT_FILES[name])).events
    edges = [minute(number).timestamp() for number in (-90, 0, 12, 240)]
    assert [(e.start, e.end, e.type, e.mode, e.place, (e.lat, e.lon), e.distance_m) for e in events] == [
        (edges[0], edges[1], "home", None, "flat", HOME, None),
        (edges[1], edges[2], None, "transit", None, WORK, 4600),
        (edges[2], edges[3], "work", None, "office", WORK, None),
    ]


@pytest.mark.parametrize("name", ["csv", "gpslogger", "records", "android", "owntracks-rec", "overland", "gpsd"])
def test_accuracy_is_kept(tmp_path, name):
    assert read(write(tmp_path, FIX_FILES[name])).fixes.accuracy_m.tolist() == [p.accuracy_m for p in POINTS]


@pytest.mark.parametrize("name", ["csv", "gpslogger", "android", "android-no-raw", "overland"])
def test_local_offset_is_kept(tmp_path, name):
    assert set(read(write(tmp_path, FIX_FILES[name])).fixes.utc_offset_s) == {-3 * 3600}


@pytest.mark.parametrize("name", ["geolife", "nmea", "gpx-1.1", "trackintel"])
def test_formats_that_define_utc_ignore_the_callers_zone(tmp_path, name):
    text = FIX_FILES[name].replace("+00:00", "").replace("Z<", "<")
    history = read(write(tmp_path, text), tz=ZoneInfo("Asia/Kolkata"))
    assert_fixes(history)
    assert history.fixes.utc_offset_s is None
