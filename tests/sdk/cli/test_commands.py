import json
import struct

import pytest

from commands import refusal, run
from tracks import DAY, HOUR, MONDAY, Track
from wherenext.bundle.loader import STARTER, checksum


def csv_of(rows):
    return "time,lat,lon,accuracy\n" + "".join(",".join(map(str, row)) + "\n" for row in rows)


@pytest.fixture
def week(tmp_path):
    (path := tmp_path / "week.csv").write_text(csv_of(Track(interval=300).workday().workday().workday().rows))
    return path


def answer(*arguments, **options):
    result = run("wherenext", *arguments, "--json", **options)
    assert result.returncode == 0, result.stderr
    return json.loads(result.stdout)


def test_demo():
    shown = run("wherenext", "demo").stdout
    assert all(word in shown for word in ("home (place-1)", "Next place", "commute"))
    assert len(answer("demo")["timeline"]["days"]) >= 28


def test_timeline_from_standard_input_with_skipped_records(week):
    result = run("wherenext", "timeline", "-", input=week.read_text() + f"{MONDAY},0,0,5\n")
    assert result.stderr == "Skipped: 1 position at (0, 0).\n"
    assert "Mon 02 Jun 2025, 100% observed" in result.stdout
    assert result.stdout.count("work (place-2)") == 3


def test_timeline_as_json_in_a_zone(week):
    assert answer("timeline", week, "--tz", "Asia/Tokyo")["events"][0]["start"] == "2025-06-02T14:00:00+09:00"


@pytest.mark.parametrize("at", ["2025-06-03T12:00", "2025-06-03T17:00Z", str(MONDAY + DAY + 12 * HOUR)])
def test_predict_at_a_time_uses_nothing_after_it(week, tmp_path, at):
    rows = Track(interval=300).workday().workday().rows
    (earlier := tmp_path / "earlier.csv").write_text(csv_of(row for row in rows if row[0] <= MONDAY + DAY + 12 * HOUR))
    forecast = answer("predict", week, "--at", at)
    assert forecast == answer("predict", earlier)
    assert (forecast["at"], forecast["current"]["place"]) == ("2025-06-03T12:00:00-05:00", "place-2")


def test_predict_within_a_visit_does_not_know_its_end(tmp_path):
    (path := tmp_path / "visits.csv").write_text("start,end,type\n2025-06-02T09:00-05:00,2025-06-02T17:00-05:00,work\n")
    assert answer("predict", path, "--at", "2025-06-02T10:00")["current"]["open"]


def test_names_are_shown_as_text(tmp_path):
    (path := tmp_path / "visits.csv").write_text("start,place\n" + "2025-06-02T09:00-05:00,[/red]\x1b[2Jbar\n" * 2)
    for command in ("timeline", "predict"):
        assert "[/red] [2Jbar" in run("wherenext", command, path).stdout


def test_export_never_replaces_a_file_unasked(week, tmp_path):
    before = week.read_text()
    assert "--force" in refusal(run("wherenext", "export", week, "--out", week))
    assert week.read_text() == before
    run("wherenext", "export", week, "--out", tmp_path / "week.geojson")
    assert len(json.loads((tmp_path / "week.geojson").read_text())["features"]) == 13


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (None, "no such file"),
        (b"", "empty"),
        (bytes(range(256)), "format"),
        (b"time,lat,lon\n1748840400,0,0\n", "(0, 0)"),
    ],
)
def test_a_bad_file_gives_one_line(tmp_path, content, cause):
    if content is not None:
        (tmp_path / "a.csv").write_bytes(content)
    assert cause in refusal(run("wherenext", "predict", "a.csv", cwd=tmp_path)).lower()


@pytest.mark.parametrize("cause", ["truncated", "altered", "newer"])
def test_a_bad_bundle_gives_one_line(week, cause):
    data = bytearray(STARTER.read_bytes())
    if cause == "truncated":
        del data[-100:]
    else:
        struct.pack_into("<I", data, 5000 if cause == "altered" else checksum(data)[0] - 8, 123456)
    week.with_name("b.wnb").write_bytes(data)
    assert cause in refusal(run("wherenext", "predict", week.name, "--bundle", "b.wnb", cwd=week.parent))


@pytest.mark.parametrize(
    ("option", "cause"),
    [("--at=noon", "not a time"), ("--at=2020-01-01", "nothing was observed"), ("--tz=Lima", "unknown time zone")],
)
def test_a_bad_option_gives_one_line(week, option, cause):
    assert cause in refusal(run("wherenext", "predict", week, option))


def test_a_name_that_the_locale_cannot_spell_is_still_shown(tmp_path):
    (path := tmp_path / "visits.csv").write_text("start,place\n2025-06-02T09:00-05:00,Zoë\n", encoding="utf-8")
    assert "(Zo?)" in run("wherenext", "timeline", path, env={"PYTHONIOENCODING": "ascii"}).stdout
