from datetime import UTC, datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pytest

from sdk.readers.samples import HOME, POINTS, Point, assert_fixes, plain_csv, table, write
from wherenext.errors import InputError
from wherenext.readers import read

CLEAN = plain_csv()
HEADER, ROWS = CLEAN.split("\n", 1)
MONTEVIDEO = ZoneInfo("America/Montevideo")

AS_SAVED = {
    "semicolons and decimal commas": CLEAN.replace(",", ";").replace(".", ","),
    "quoted decimal commas": table(HEADER, lambda p: f'{p.z},"{p.lat}@","{p.lon}@",{p[3]}'.replace(".", ",")).replace(
        "@", ""
    ),
    "tabs": CLEAN.replace(",", "\t"),
    "spaces": CLEAN.replace(",", " , "),
    "title rows": "sep=,\nMy track, start\n,,,\n" + CLEAN,
    "blank rows": CLEAN.replace("\n", "\n\n,,,\n"),
    "capitals and units": "Time Stamp,Latitude (°),LONG,Horizontal Accuracy [m]\n" + ROWS,
    "stray trailing comma": HEADER + "\n" + ROWS.replace("\n", ",\n"),
    "two files joined": plain_csv(POINTS[:5]) + plain_csv(POINTS[5:]),
    "hemispheres": table(HEADER, lambda p: f"{p.z},{-p.lat}° S,W{-p.lon},{p.accuracy_m} m"),
    "typeset minus": CLEAN.replace(",-", ",\N{MINUS SIGN}"),
    "date and time apart": table("Date,Time,lat,lon,acc", lambda p: f"{p.utc:%d.%m.%Y,%H:%M},{p.lat},{p.lon},{p[3]}"),
}


@pytest.mark.parametrize("name", AS_SAVED)
def test_a_table_as_people_save_it(tmp_path, name):
    history = read(write(tmp_path, AS_SAVED[name]))
    assert_fixes(history)
    assert history.fixes.accuracy_m.tolist() == [point.accuracy_m for point in POINTS]
    assert not history.skipped


@pytest.mark.parametrize(
    "spelling",
    [
        "{unix}",
        "{unix}.0",
        "{unix}000",
        "{unix}000000000",
        "{unix:,}",
        "{serial:.7f}",
        "{at:%Y%m%d%H%M%S}",
        "{at:%Y%m%dT%H%M%S}",
        "{at:%Y-%m-%d %H:%M:%S}",
        "{at:%Y/%m/%d %H:%M}",
        "{at:%d/%m/%Y %H:%M:%S}",
        "{at:%m/%d/%y %I:%M %p}",
        "{at:%d-%b-%Y %H:%M:%S.%f}",
        "{at:%B %d, %Y at %I:%M:%S %p}",
        "{utc:%a, %d %b %Y %H:%M:%S} GMT",
        "{utc:%Y-%m-%d %H:%M:%S} UTC",
        "{at:%Y-%m-%d %H:%M:%S} GMT-3",
    ],
)
def test_time_spellings(tmp_path, spelling):
    def row(p):
        serial = (p.unix - 3 * 3600) / 86400 + 25569
        return f"{spelling.format(unix=p.unix, serial=serial, at=p.at, utc=p.utc)};{p.lat};{p.lon}"

    assert_fixes(read(write(tmp_path, table("time;lat;lon", row)), tz=MONTEVIDEO))


def day_first(points):
    return table("time,lat,lon", lambda p: f"{p.utc:%d/%m/%Y %H:%M},{p.lat},{p.lon}", points)


def test_dates_that_could_be_either_way_round_are_refused(tmp_path):
    with pytest.raises(InputError, match="05/11/2023 could be day-first or month-first"):
        read(write(tmp_path, day_first([Point(datetime(2023, 11, 5, 9, tzinfo=UTC), *HOME)])))


def test_a_much_later_row_settles_the_order_of_day_and_month(tmp_path):
    points = [Point(datetime(2023, 11, 1, tzinfo=UTC) + timedelta(minutes=10 * i), *HOME) for i in range(2000)]
    assert_fixes(read(write(tmp_path, day_first(points))), points)


def test_times_that_a_spreadsheet_rounded_are_refused(tmp_path):
    with pytest.raises(InputError, match=r"rounded the time 1\.70022E\+12"):
        read(write(tmp_path, "time,lat,lon\n1.70022E+12,-34.9,-56.1\n"))


@pytest.mark.parametrize("step", [1, -1])
def test_the_hour_that_repeats_when_clocks_go_back(tmp_path, step):
    zone = ZoneInfo("Australia/Sydney")
    points = [Point(datetime(2023, 4, 1, 14, tzinfo=UTC) + timedelta(minutes=10 * i), *HOME) for i in range(24)]
    text = table("time,lat,lon", lambda p: f"{p.at.astimezone(zone):%Y-%m-%d %H:%M},{p.lat},{p.lon}", points[::step])
    history = read(write(tmp_path, text), tz=zone)
    assert_fixes(history, points)
    assert set(history.fixes.utc_offset_s) == {10 * 3600, 11 * 3600}


@pytest.mark.parametrize(("row", "metres"), [('-34.9,-56.1,"1,500"', 1500), ('"-34,9","-56,1","1,500"', 1.5)])
def test_the_positions_show_what_a_comma_in_an_accuracy_means(tmp_path, row, metres):
    assert read(write(tmp_path, f"{HEADER}\n1700000000,{row}\n")).fixes.accuracy_m.tolist() == [metres]


def test_bad_rows_are_counted_by_reason(tmp_path):
    z = POINTS[0].z
    bad = f"soon,1,2,3\n2023-11-17,1,2,3\n,1,2,3\n{z},north,2,3\n{z},-34\n{z},-34,9,-56,1,5\n"
    history = read(write(tmp_path, CLEAN + bad))
    assert_fixes(history)
    assert history.skipped == {
        "unreadable time": 2,
        "no time": 1,
        "unreadable position": 2,
        "more cells than the header": 1,
    }


def test_an_unreadable_accuracy_is_unknown_and_the_fix_is_kept(tmp_path):
    assert np.isnan(read(write(tmp_path, f"{HEADER}\n1700000000,-34.9,-56.1,n/a\n")).fixes.accuracy_m).tolist() == [
        True
    ]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("time,lat,lon\n1700000000,151.2,-33.8\n", "lat and lon seem to be swapped"),
        ("start,lat,lon\n1700000000,151.2,-33.8\n", "lat and lon seem to be swapped"),
        ("lat,lon\n-34.9,-56.1\n", "no time column"),
        (HEADER + "\n", "no fixes or visits"),
        (HEADER + "\nnoon,1,2,3\n", r"no record is usable: unreadable time \(1\)"),
    ],
)
def test_refusals(tmp_path, text, cause):
    with pytest.raises(InputError, match=cause):
        read(write(tmp_path, text))


def wall(point):
    return f"{point.utc.astimezone(MONTEVIDEO):%Y-%m-%d %H:%M:%S},{point.lat},{point.lon}"


SETTLED_ELSEWHERE = {
    "hemisphere columns": table("time,lat,N/S,lon,E/W", lambda p: f"{p.z},{-p.lat},S,{-p.lon},w"),
    "a local title": table("local_time,lat,lon", wall),
    "an offset in the title": table("time (UTC-3),lat,lon", wall),
    "a zone in the title": table("time [America/Montevideo],lat,lon", wall),
    "a zone column": table("time,lat,lon,timezone", lambda p: f"{wall(p)},America/Montevideo"),
    "an offset column": table("time,lat,lon,utc_offset", lambda p: f"{wall(p)},-0300"),
    "a Unix time too": table("time,lat,lon,timestamp", lambda p: f"{wall(p)},{p.utc.timestamp():.0f}"),
}


@pytest.mark.parametrize("name", SETTLED_ELSEWHERE)
def test_what_a_title_or_another_column_settles(tmp_path, name):
    assert_fixes(read(write(tmp_path, SETTLED_ELSEWHERE[name])))


@pytest.mark.parametrize("ending", ["", "\n", 'later"\n'])
def test_a_stray_quote_loses_no_rows_silently(tmp_path, ending):
    rows = [f"{point.z},{point.lat},{point.lon}," for point in POINTS]
    rows[2] += '"big'
    with pytest.raises(InputError, match="quote is left open on line 4"):
        read(write(tmp_path, "\n".join(["time,lat,lon,note", *rows]) + ending))


def test_a_note_may_have_several_lines(tmp_path):
    assert_fixes(read(write(tmp_path, table("time,lat,lon,note", lambda p: f'{p.z},{p.lat},{p.lon},"tea,\nat 9:30"'))))


def test_short_dates_that_look_year_first_are_refused(tmp_path):
    with pytest.raises(InputError, match="year-first"):
        read(write(tmp_path, "time,lat,lon\n24/06/17 10:00,1,2\n24/06/18 10:00,1,2\n"))


def test_half_hourly_fixes_go_on_through_the_repeated_hour(tmp_path):
    rows = "".join(f"2023-10-29 {time},52,13\n" for time in ("01:30", "02:00", "02:30", "02:00", "02:30", "03:00"))
    assert set(np.diff(read(write(tmp_path, "time,lat,lon\n" + rows), tz="Europe/Berlin").fixes.time)) == {1800}
