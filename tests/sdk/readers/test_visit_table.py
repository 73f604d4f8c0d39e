import time
from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from sdk.readers.samples import START, VISIT_TABLE, write
from wherenext.observations import GivenEvent
from wherenext.readers import read

WALL_CLOCK = f"{START:%Y-%m-%d %H:%M}"


def test_rows_are_taken_as_they_are(tmp_path):
    row = f'{START}," Dining > Café, Bar ",meet,Glad,alone\n'
    events = read(write(tmp_path, "start,category,purpose,mood,company\n" + row * 2)).events
    words = {"category": "Dining > Café, Bar", "purpose": "meet", "mood": "Glad", "company": "alone"}
    assert events == [GivenEvent(START.timestamp(), start_offset_s=-10_800, **words)] * 2


def test_rows_are_sorted_and_equal_starts_keep_their_order(tmp_path):
    events = read(write(tmp_path, "start,place\n1700000900,c\n1700000000,b\n1700000000,a\n")).events
    assert [event.place for event in events] == ["b", "a", "c"]


def test_gaps_are_left_out_and_bad_rows_counted(tmp_path):
    rows = "stay,1700000000,1700000100\ngap,1700000100,1700000200\nstay,1700000300,1700000200\nstay,1700000400,later\n"
    history = read(write(tmp_path, "kind,start,end\n" + rows))
    assert [event.end for event in history.events] == [1700000100]
    assert history.skipped == {"ends before it starts": 1, "unreadable time": 1}


def test_a_footer_is_not_a_second_person(tmp_path):
    assert len(read(write(tmp_path, f"user,start\nana,{START}\nTotal,\n")).events) == 1


def test_semicolons_and_decimal_commas(tmp_path):
    saved = VISIT_TABLE.replace(",", ";").replace(".", ",")
    assert read(write(tmp_path, saved)).events == read(write(tmp_path, VISIT_TABLE)).events


def test_wall_clock_times_are_local_to_the_position(tmp_path):
    pytest.importorskip("tzfpy")
    text = f"start,mode,lat,lon\n{WALL_CLOCK},walk,,\n{WALL_CLOCK},,-34.91,-56.15\n"
    events = read(write(tmp_path, text)).events
    assert [(event.start, event.start_offset_s) for event in events] == [(START.timestamp(), -10_800)] * 2


def test_the_callers_zone_comes_before_the_positions(tmp_path):
    path = write(tmp_path, f"start,lat,lon\n{WALL_CLOCK},-34.91,-56.15\n")
    assert read(path, tz=ZoneInfo("Asia/Kolkata")).events[0].start_offset_s == 19_800


@pytest.mark.skipif(not hasattr(time, "tzset"), reason="the device's zone cannot be set here")
def test_without_a_position_wall_clock_times_are_the_devices(tmp_path):
    path = write(tmp_path, f"start\n{WALL_CLOCK}\n")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("TZ", "XXX-9")
        time.tzset()
        (event,) = read(path).events
    time.tzset()
    assert (event.start, event.start_offset_s) == (datetime.fromisoformat(WALL_CLOCK + "+09:00").timestamp(), 32_400)


def test_a_lost_position_is_counted_and_accents_have_one_spelling(tmp_path):
    rows = "start,place,lat,lon\n2023-11-17T10:00Z,Cafe\u0301,(34.9),(56.1)\n2023-11-17T11:00Z,Caf\xe9,,\n"
    history = read(write(tmp_path, rows))
    assert [event.place for event in history.events] == ["Caf\xe9"] * 2
    assert history.skipped == {"unreadable position of an event that was kept": 1}


def test_a_copy_of_a_table_adds_nothing(tmp_path):
    for name in ("visits.csv", "visits (1).csv"):
        (tmp_path / name).write_text(VISIT_TABLE)
    assert read(tmp_path).events == read(tmp_path / "visits.csv").events


def test_a_sleep_log_in_a_folder_is_no_visit_table(tmp_path):
    (tmp_path / "visits.csv").write_text(VISIT_TABLE)
    (tmp_path / "sleep.csv").write_text("Start,End,Quality\n1700000000,1700020000,good\n")
    assert read(tmp_path).events == read(tmp_path / "visits.csv").events


@pytest.mark.parametrize("destination", ["33.94,-118.41", ","])
def test_a_flight_leaves_by_one_clock_and_lands_by_another(tmp_path, destination):
    rows = f"08:00,10:00,,40.64,-73.78\n10:00,13:00,flight,{destination}\n13:00,01:00,,33.94,-118.41\n"
    saved = "date,start,end,mode,lat,lon\n" + "".join(f"2024-06-07,{row}" for row in rows.splitlines(keepends=True))
    assert [(event.end - event.start) / 3600 for event in read(write(tmp_path, saved)).events] == [2, 6, 12]


def test_rs_na_is_an_empty_cell(tmp_path):
    history = read(write(tmp_path, "start,end,place,mode,lat,lon\n1700000000,NA,cafe,NA,NA,NA\n"))
    assert (history.events, history.skipped) == ([GivenEvent(1700000000, place="cafe")], {})
