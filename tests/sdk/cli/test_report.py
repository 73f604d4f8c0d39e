import errno
import os
import re
import tempfile
from dataclasses import replace
from datetime import date, timedelta
from pathlib import Path

import pytest

from commands import refusal, run
from lives import Life
from sdk.predict.test_lifestyle import HourCounter
from tracks import DAY, HOUR, LIMA, MONDAY, Track
from wherenext import Engine, load_bundle
from wherenext.cli.pages import demo_file
from wherenext.cli.pages.flows import Stop, stops_and_flows
from wherenext.cli.pages.futures import lanes_of
from wherenext.cli.pages.legend import Legend
from wherenext.cli.pages.overview import MAX_COLUMNS, overview_of
from wherenext.cli.pages.person import report_of
from wherenext.cli.pages.sketch import RADIUS, sketch_of
from wherenext.cli.pages.strips import latest_weeks

VISITS = "start,end,place\n2025-06-02T09:00-05:00,2025-06-02T17:00-05:00,mill\n"


def legend_of(engine):
    return Legend(engine.bundle.event_types, engine.places())


def strips(engine, weeks=6):
    shown = latest_weeks(engine.timeline(), legend_of(engine), weeks)
    return {
        day: [(block.look, round(24 * block.left, 2), round(24 * block.width, 2)) for block in blocks]
        for week in shown.values()
        for day, blocks in week
    }


def page(engine, weeks=6):
    return report_of(engine, engine.last_seen.timestamp(), weeks)


def sections(html):
    return re.findall(r'<section id="(\w+)"', html)


def test_a_stay_is_cut_at_each_local_midnight():
    engine = Engine(tz=LIMA)
    engine.add_visit(MONDAY + 18 * HOUR, MONDAY + 2 * DAY + 6 * HOUR, type="home")
    engine.add_trip(MONDAY + 2 * DAY + 6 * HOUR, MONDAY + 3 * DAY, mode="bus")
    assert strips(engine) == {
        date(2025, 6, 2): [("home", 18, 6)],
        date(2025, 6, 3): [("home", 0, 24)],
        date(2025, 6, 4): [("home", 0, 6), ("transit", 6, 18)],
    }


def test_a_day_on_which_the_clocks_change_follows_the_wall_clock():
    engine, midnight = Engine(tz="Europe/Berlin"), 1_743_289_200  # 30 March 2025, which has 23 hours.
    engine.add_visit(midnight, midnight + 7 * HOUR, type="home")
    assert strips(engine) == {date(2025, 3, 30): [("home", 0, 8)]}


def test_weeks_without_data_are_passed_over_and_the_latest_are_kept():
    engine = Engine(tz=LIMA)
    for week in (-60, -40, -20, 0):
        engine.add_visit(MONDAY + week * 7 * DAY + HOUR, place="kiosk")
    assert list(latest_weeks(engine.timeline(), legend_of(engine), 2)) == [date(2025, 1, 13), date(2025, 6, 2)]


def test_flows_count_moves_with_their_usual_mode_and_time():
    engine = Life().office_days(5, mode="bike").engine
    stops, flows, left_out = stops_and_flows(engine.timeline(), legend_of(engine))
    assert ([(stop.name, stop.visits) for stop in stops], left_out) == ([("flat", 6), ("office", 5)], 0)
    assert [flow[:4] for flow in flows] == [(0, 1, 5, "bike"), (1, 0, 5, "bike")]
    assert abs(flows[0].takes - timedelta(minutes=20)) < timedelta(minutes=2)


def test_no_flow_crosses_days_without_data():
    engine = Engine(tz=LIMA)
    for hours, place in ((9, "a"), (11, "b"), (80, "c")):
        engine.add_visit(MONDAY + hours * HOUR, place=place)
    assert [flow[:3] for flow in stops_and_flows(engine.timeline(), legend_of(engine))[1]] == [(0, 1, 1)]


def test_the_sketch_keeps_directions_across_the_antimeridian_and_dots_apart():
    positions = [(-17, 179.99), (-17, -179.9), (-16, 179.99), *[(-17.05, 179.99)] * 9]
    dots = sketch_of([Stop("", "", "other", 1, 1, position) for position in positions], []).dots
    (middle, _), (east, _), (north, _) = dots[:3]
    assert middle == 0
    assert east.real > 2 * abs(east.imag)
    assert north == pytest.approx(-1j * RADIUS, abs=2)
    assert all(abs(one[0] - other[0]) > one[1] + other[1] for at, one in enumerate(dots) for other in dots[:at])


def test_futures_and_their_moments_share_one_axis():
    life = Life().office_days(10).go(8, "office", "work")
    forecast = life.engine.forecast(life.at(12))
    axis, (lane, *_) = lanes_of(forecast.futures, forecast.at, legend_of(life.engine))
    work, trip = lane.blocks[:2]
    assert (work.look, work.left, trip.left) == ("work", 0, work.width)
    assert axis.start + trip.left * axis.span == forecast.futures[0].events[0].start
    assert (lane.moments[0].caption, lane.moments[0].left) == ("commute home", trip.left)


def test_years_of_history_make_a_page_hardly_larger_than_weeks_do():
    engine, first = Engine(tz=LIMA), MONDAY - 3640 * DAY
    for day in range(3640):
        engine.add_visit(first + day * DAY, first + day * DAY + 12 * HOUR, place="flat", type="home")
        engine.add_visit(first + day * DAY + 12 * HOUR, first + day * DAY + 18 * HOUR, place=f"shop {day}", type="shop")
    overview, html = overview_of(engine.timeline(), legend_of(engine)), page(engine)
    assert len(overview.columns) <= MAX_COLUMNS
    assert overview.columns[7][1] == {"home": 0.5, "shop": 0.25}
    assert (html.count("<time "), "overview" in sections(html)) == (42, True)
    assert len(html) < 100_000


def test_each_day_that_was_observed_enough_has_its_lifestyle():
    engine = Engine(tz=LIMA, bundle=replace(load_bundle(), models=load_bundle().models | {"lifestyles": HourCounter()}))
    for start_h, end_h, type_ in ((0, 24, "work"), (24, 48, "home"), (50, 51, "shop"), (72, 105, "home")):
        engine.add_visit(MONDAY + start_h * HOUR, MONDAY + end_h * HOUR, type=type_)
    html = page(engine)
    named = [re.findall(r'"mark">(\w)</span><span>(.*?)<', row)[:1] for row in html.split("<time ")[1:]]
    assert named == [[("B", "work")], [("A", "home")], [], [("A", "home")], [("A", "home (so far)")]]
    assert "<span>home</span><small>3 days</small>" in html


def test_a_bundle_without_lifestyles_and_places_without_positions():
    models = {name: model for name, model in load_bundle().models.items() if name != "lifestyles"}
    html = page(Life(bundle=replace(load_bundle(), models=models)).office_days(7).engine)
    assert sections(html) == ["forecast", "futures", "weeks", "places"]
    assert "This is no map" in html


@pytest.mark.parametrize(
    ("add", "expected"),
    [
        (lambda engine: engine.add_visit(MONDAY), ["forecast", "futures", "weeks", "places"]),
        (lambda engine: engine.add_trip(MONDAY, MONDAY + HOUR), ["forecast", "futures", "weeks"]),
        (lambda engine: engine.add_fix(MONDAY, -12, -77), []),
    ],
    ids=["visit", "trip", "fix"],
)
def test_one_observation_is_enough(add, expected):
    add(engine := Engine(tz=LIMA))
    assert [name for name in sections(page(engine)) if name != "lifestyles"] == expected


def test_the_page_has_distances_but_no_coordinates():
    html = page(Track(interval=300).workday().workday().engine())
    assert ("2 km</text>" in html, "12.05" in html, "77.04" in html) == (True, False, False)


def test_the_command_writes_a_private_file_and_replaces_nothing_unasked(tmp_path):
    (tmp_path / "visits.csv").write_text(VISITS)
    out = tmp_path / "wherenext-report.html"
    assert run("wherenext", "report", "visits.csv", "--at", "2025-06-02T10:00", cwd=tmp_path).returncode == 0
    assert ("Monday 2 June 2025, 10:00" in out.read_text(), out.stat().st_mode & 0o777) == (True, 0o600)
    assert "--force" in refusal(run("wherenext", "report", "visits.csv", cwd=tmp_path))
    assert "to read" in refusal(run("wherenext", "report", "visits.csv", "--out=visits.csv", "--force", cwd=tmp_path))
    assert run("wherenext", "report", "visits.csv", "--force", cwd=tmp_path).returncode == 0
    assert "Monday 2 June 2025, 17:00" in out.read_text()


def test_the_demo_replaces_its_own_earlier_report(tmp_path):
    (out := tmp_path / demo_file.NAME).write_text(report_of(Life().engine, MONDAY, 1, demo=True))
    assert str(out) in run("wherenext", "demo", cwd=tmp_path).stdout
    assert out.read_text().count("<time ") == 31
    assert 'content="wherenext demo"' in out.read_text()


@pytest.fixture
def folders(tmp_path, monkeypatch):
    for name in ("work", "temporary"):
        (tmp_path / name).mkdir()
    monkeypatch.chdir(tmp_path / "work")
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    return tmp_path / "work", tmp_path / "temporary"


@pytest.mark.parametrize("is_link", [False, True])
def test_the_demo_leaves_a_real_report_and_a_link_alone(folders, is_link):
    work, temporary = folders
    engine = Life().engine
    (theirs := work / ("copy" if is_link else demo_file.NAME)).write_text(
        before := report_of(engine, MONDAY, 1, demo=is_link)
    )
    if is_link:
        (work / demo_file.NAME).symlink_to(theirs)
    out = demo_file.save_demo("new")
    assert (theirs.read_text(), out.read_text(), out.is_relative_to(temporary)) == (before, "new", True)


def test_the_demo_works_where_little_or_nothing_can_be_written(folders, monkeypatch):
    """Permissions would not stop a test that runs as root."""
    read_only, real_open = [folders[0]], os.open

    def guarded_open(path, *arguments):
        if any(Path(path).is_relative_to(folder) for folder in read_only):
            raise OSError(errno.EROFS, os.strerror(errno.EROFS))
        return real_open(path, *arguments)

    monkeypatch.setattr(os, "open", guarded_open)
    assert demo_file.save_demo("page").is_relative_to(folders[1])
    read_only.append(folders[1])
    assert demo_file.save_demo("page") is None
