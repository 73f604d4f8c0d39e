"""NMEA and gpsd logs, and the week rollover that receivers suffer from."""

from datetime import UTC, datetime, timedelta

import pytest

from sdk.readers.samples import HOME, POINTS, Point, assert_fixes, gga, json_lines, plt, rmc, sentence, tpv, write
from wherenext.errors import InputError
from wherenext.readers import read

MIDNIGHT = datetime(2023, 12, 1, tzinfo=UTC)
AROUND_MIDNIGHT = [Point(MIDNIGHT + timedelta(seconds=second), *HOME) for second in (-20, -10, 0, 10)]


def early(point):
    return point._replace(at=point.at - timedelta(weeks=1024))


def test_nmea_drops_torn_void_and_estimated_sentences(tmp_path):
    cold = Point(datetime(1980, 1, 6, tzinfo=UTC), -89.9, -1)
    noise = "8,M,,*4F\n" + rmc(cold, "V") + gga(POINTS[3], 6) + rmc(POINTS[4])[:30] + gga(cold).replace("08,", "09,")
    history = read(write(tmp_path, b"\xb5\x62\x00\xff" + (noise + "".join(map(rmc, POINTS))).encode()))
    assert_fixes(history)
    assert history.skipped == {"receiver had no fix": 2, "torn sentence or wrong checksum": 2}


@pytest.mark.parametrize("dated", [(0,), (3,), (0, 3), (1, 2)])
def test_gga_takes_its_date_from_its_neighbours_across_midnight(tmp_path, dated):
    text = "".join(gga(point) + (rmc(point) if row in dated else "") for row, point in enumerate(AROUND_MIDNIGHT))
    assert_fixes(read(write(tmp_path, text)), AROUND_MIDNIGHT)


def test_gga_after_days_switched_off_belongs_to_the_later_date(tmp_path):
    later = [point._replace(at=point.at + timedelta(days=3, hours=2)) for point in POINTS[2:4]]
    text = rmc(POINTS[0]) + gga(POINTS[1]) + gga(later[0]) + rmc(later[1])
    assert_fixes(read(write(tmp_path, text)), POINTS[:2] + later)


def test_zda_dates_a_log_without_rmc(tmp_path):
    text = sentence(f"GPZDA,{POINTS[0].utc:%H%M%S.00,%d,%m,%Y},00,00") + "".join(map(gga, POINTS))
    assert_fixes(read(write(tmp_path, text)))


def test_a_log_without_dates_is_refused(tmp_path):
    with pytest.raises(InputError, match="no date in the log"):
        read(write(tmp_path, "".join(map(gga, POINTS))))


@pytest.mark.parametrize("slipped", [range(6, 12), range(6), range(4, 8)])
def test_a_week_rollover_inside_a_log_is_repaired(tmp_path, slipped):
    text = "".join(rmc(early(point) if row in slipped else point) for row, point in enumerate(POINTS))
    assert_fixes(read(write(tmp_path, text)))


def test_a_log_that_is_early_throughout_is_moved_only_on_request(tmp_path, caplog):
    points = [early(point) for point in POINTS]
    path = write(tmp_path, "".join(map(rmc, points)))
    assert_fixes(read(path, week_rollover=True))
    assert_fixes(read(write(tmp_path, plt(points), "old.plt")), points)
    assert not caplog.text
    assert_fixes(read(path), points)
    assert "--week-rollover" in caplog.text


def test_gpsd_merges_repeats_and_drops_reports_without_a_fix(tmp_path):
    first, second = POINTS[:2]
    reports = [{"class": "TPV", "mode": 1}, tpv(first), {"class": "SKY"}, tpv(first, epx=3, epy=4)]
    reports += [tpv(second, status=8), {"class": "TPV", "mode": 2, "lat": 1, "lon": 2}]
    history = read(write(tmp_path, 'on":3}\n' + json_lines(reports)))
    assert_fixes(history, [first])
    assert history.fixes.accuracy_m.tolist() == [5]
    assert history.skipped == {"receiver had no fix": 2, "no time": 1, "unreadable record": 1}
