"""What OwnTracks, Overland and GPX loggers write besides fixes."""

import pytest

from sdk.readers.samples import (
    POINTS,
    WORK,
    Point,
    assert_fixes,
    gpx,
    json_lines,
    minute,
    overland,
    owntracks,
    rec,
    records,
    trkpt,
    write,
)
from wherenext.errors import InputError
from wherenext.readers import read

ELSEWHERE = Point(minute(3.5), *WORK)
TRACK = "".join(map(trkpt, POINTS))


def test_owntracks_reads_only_fresh_locations(tmp_path):
    others = [owntracks(ELSEWHERE, _type=kind) for kind in ("waypoint", "transition", "lwt", "encrypted")]
    history = read(write(tmp_path, rec([*others, owntracks(ELSEWHERE, t="p"), *map(owntracks, POINTS)])))
    assert_fixes(history)
    assert history.skipped == {"encrypted message": 1, "ping that repeats an old position": 1}


def test_owntracks_users_come_from_the_recorders_folders(tmp_path):
    write(tmp_path, rec([*map(owntracks, POINTS)]), "rec/ana/phone/2023-11.rec")
    write(tmp_path, rec([owntracks(ELSEWHERE)]), "rec/bruno/phone/2023-11.rec")
    assert_fixes(read(tmp_path, user="ana"))


def test_owntracks_users_come_from_topics(tmp_path):
    messages = [owntracks(ELSEWHERE, topic=f"owntracks/{user}/phone") for user in ("ana", "bruno")]
    with pytest.raises(InputError, match=r"2 people \(ana, bruno\)"):
        read(write(tmp_path, json_lines(messages)))


def test_overland_events_are_not_fixes_and_only_whole_visits_count(tmp_path):
    arrived = {"action": "visit", "arrival_date": minute(12).isoformat()}
    events = [
        overland(ELSEWHERE, action="will_terminate") | {"geometry": None},
        overland(ELSEWHERE, **arrived, departure_date=None),
        overland(ELSEWHERE, **arrived, departure_date=minute(240).isoformat()),
    ]
    history = read(write(tmp_path, records([*events, *map(overland, POINTS)])))
    assert_fixes(history)
    assert [(event.end - event.start, event.lat, event.lon) for event in history.events] == [(228 * 60, *WORK)]


def test_gpx_ignores_times_in_extensions_and_counts_points_without_one(tmp_path):
    extended = TRACK.replace("</trkpt>", "<extensions><x:time>2020-01-01T00:00:00Z</x:time></extensions></trkpt>")
    history = read(write(tmp_path, gpx(extended + '</trkseg><trkseg/><trkseg><trkpt lat="1" lon="2"/>')))
    assert_fixes(history)
    assert history.skipped == {"no time": 1}


def test_gpx_from_a_logger_that_was_killed(tmp_path):
    history = read(write(tmp_path, gpx(TRACK).partition("</trkseg>")[0] + '<trkpt lat="-34'))
    assert_fixes(history)
    assert history.skipped == {"file cut short": 1}


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (gpx('<trkpt lat="1" lon="2"/>'), "no time"),
        (gpx("", '<rte><rtept lat="1" lon="2"/></rte>'), "no track points with times"),
        (gpx(TRACK + "</wpt>"), "XML is invalid.*line 15"),
    ],
)
def test_gpx_refusals(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path, text))
