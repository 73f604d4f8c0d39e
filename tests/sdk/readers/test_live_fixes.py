"""A receiver's output, read as it arrives."""

import tracemalloc
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from sdk.readers.samples import HOME, POINTS, Point, gga, json_lines, rmc, sentence, tpv, write
from wherenext.readers import read
from wherenext.readers.live_fixes import MAX_LINE_CHARS, LiveFixes

MIDNIGHT = datetime(2023, 12, 1, tzinfo=UTC)
NMEA = "".join(gga(point) + sentence("GPGSV,1,1,00") + rmc(point) for point in POINTS)
GPSD = json_lines([report for point in POINTS for report in (tpv(point), {"class": "SKY"}, tpv(point, eph=7))])


def everything(*pieces, **options):
    reader = LiveFixes(**options)
    fixes = [fix for piece in pieces for fix in reader.feed(piece.encode() if isinstance(piece, str) else piece)]
    return fixes + reader.pause(), reader.skipped


def times(*pieces, **options):
    return [fix.time for fix in everything(*pieces, **options)[0]]


def unix(points):
    return [point.unix for point in points]


def early(point):
    return point._replace(at=point.at - timedelta(weeks=1024))


@pytest.mark.parametrize("text", [NMEA, GPSD, NMEA.replace("\n", "")], ids=["nmea", "gpsd", "returns only"])
@pytest.mark.parametrize("size", [1, 7, 100_000])
def test_pieces_of_any_size_give_the_fixes_of_the_file(tmp_path, text, size):
    fixes, skipped = everything(*(text[start : start + size] for start in range(0, len(text), size)))
    whole = read(write(tmp_path, text)).fixes
    np.testing.assert_array_equal([fix[:3] for fix in fixes], np.column_stack([whole.time, whole.lat, whole.lon]))
    assert ({fix.accuracy_m for fix in fixes}, skipped) == ({7 if text is GPSD else None}, {})


@pytest.mark.parametrize("line", [rmc, lambda point: json_lines([tpv(point)])])
def test_a_fix_comes_with_the_next_instant_or_a_pause_and_only_once(line):
    reader, (first, second) = LiveFixes(), POINTS[:2]
    assert reader.feed(line(first).encode()) == []
    assert [fix.time for fix in reader.feed(line(second).encode())] == [first.unix]
    assert [fix.time for fix in reader.pause()] == [second.unix]
    assert reader.feed(line(second).encode()) + reader.pause() == []


def test_a_pause_within_a_line_loses_nothing():
    reader, line = LiveFixes(), rmc(POINTS[0]).encode()
    assert len(reader.feed(line[:30]) + reader.pause() + reader.feed(line[30:]) + reader.pause()) == 1


def test_gpsds_greeting_may_come_before_nmea():
    assert everything(json_lines([{"class": "VERSION"}, {"class": "WATCH"}]), NMEA) == everything(NMEA)


def test_a_torn_line_costs_only_itself():
    reports = [json_lines([tpv(point)]) for point in POINTS[:3]]
    fixes, skipped = everything(reports[0][:40], "\n", reports[1][:40], reports[2], rmc(POINTS[3])[:30], rmc(POINTS[4]))
    assert sorted(fix.time for fix in fixes) == unix([POINTS[2], POINTS[4]])
    assert skipped == {"unreadable record": 1, "torn sentence or wrong checksum": 1}


def test_what_the_receiver_did_not_measure_is_left_out():
    reports = [{"class": "TPV", "mode": 1}, tpv(POINTS[0]), tpv(POINTS[0], status=5), tpv(POINTS[1], lat="north")]
    fixes, skipped = everything(json_lines(reports), rmc(POINTS[2]), gga(POINTS[2], 6), rmc(POINTS[3], "V"))
    assert (fixes, skipped) == ([], {"receiver had no fix": 4, "unreadable record": 1})


@pytest.mark.parametrize(
    "endless", [b"\xb5\x62" * MAX_LINE_CHARS, rmc(POINTS[0]).encode() * 100], ids=["junk", "stuck"]
)
def test_endless_input_leaves_memory_flat(endless):
    reader = LiveFixes()
    fixes = reader.feed(endless)
    tracemalloc.start()
    for _ in range(50):
        fixes += reader.feed(endless)
    held, _ = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert held < 2 * MAX_LINE_CHARS
    assert (fixes + reader.feed(rmc(POINTS[1]).encode()) + reader.pause())[-1].time == POINTS[1].unix


def test_gga_is_dated_across_midnight_but_not_across_a_long_silence():
    points = [Point(MIDNIGHT + timedelta(seconds=second), *HOME) for second in (-30, -20, -10, 10, 9000, 9010)]
    fixes, skipped = everything(gga(points[0]), rmc(points[1]), *map(gga, points[2:]))
    assert [fix.time for fix in fixes] == unix(points[1:4])
    assert skipped == {"no date in the log (GGA without RMC)": 3}


def test_week_rollover_is_repaired_on_evidence_or_on_request():
    slipped, today = [rmc(early(point)) for point in POINTS], Point(datetime.now(UTC), *HOME)
    assert times(*slipped) == unix(map(early, POINTS))
    assert times(*slipped, week_rollover=True) == times(rmc(POINTS[0]), *slipped[1:]) == unix(POINTS)
    assert times(*slipped, last_time=POINTS[0].unix - 600) == unix(POINTS)
    assert times(rmc(early(today))) == times(rmc(today), week_rollover=True) == [today.unix]


@given(st.sampled_from([NMEA, GPSD]), st.integers(0, 400), st.integers(0, 30), st.binary(max_size=30))
def test_damage_never_stops_later_fixes(text, start, length, junk):
    data = text.encode()
    assert times(data[:start], junk, data[start + length :])[-6:] == unix(POINTS[-6:])


def test_a_deeply_nested_line_is_skipped():
    assert everything('{"class":"TPV","x":' + "[" * 50_000 + "\n", GPSD)[1] == {"unreadable record": 1}
