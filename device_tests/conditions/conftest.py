import csv
import gzip
import json
import sys
from datetime import UTC, datetime
from pathlib import Path

import pytest
from installing import CONSTRAINTS, ROOT, environment, run, uv

from sdk.readers.samples import Point, rmc
from tracks import Track
from wherenext.cli.commands import DEMO_FIXES

pytest.register_assert_rewrite("agreement")

SCENARIO = Path(__file__).with_name("scenario.py")


@pytest.fixture(scope="session")
def wheel(tmp_path_factory):
    uv("build", "--wheel", "--out-dir", folder := tmp_path_factory.mktemp("wheel"), ROOT)
    return next(folder.glob("wherenext-*.whl"))


@pytest.fixture(scope="session")
def installed(wheel, tmp_path_factory):
    """The Python of an ordinary install."""
    return environment(tmp_path_factory.mktemp("installed"), "--constraint", CONSTRAINTS, wheel)


@pytest.fixture(scope="session")
def fixes():
    """Some weeks of the demo's simulated phone: times, latitudes, longitudes and accuracies."""
    with gzip.open(DEMO_FIXES, "rt") as file:
        rows = [
            (datetime.fromisoformat(time).timestamp(), *map(float, rest)) for time, *rest in [*csv.reader(file)][1:]
        ]
    return [row for row in rows if row[0] < rows[0][0] + 16.75 * 86_400]


@pytest.fixture(scope="session")
def play(fixes, tmp_path_factory):
    """Runs the scenario under a command that starts Python, and gives its answers and the conditions that it saw."""

    def play(*python, arguments=(), folder=None, env=None):
        folder = folder or tmp_path_factory.mktemp("scenario")
        (folder / "fixes.json").write_text(json.dumps(fixes))
        result = json.loads(run(*python, SCENARIO, folder / "fixes.json", folder / "state", *arguments, env=env))
        assert result["conditions"]["models_not_run"] == []
        if python != (sys.executable,):
            assert Path(result["conditions"]["package"]).is_relative_to(tmp_path_factory.getbasetemp())
        return result["answers"], result["conditions"]

    return play


@pytest.fixture(scope="session")
def desktop(play):
    answers, conditions = play(sys.executable)
    assert (conditions["compiled"], conditions["runtime"]) == (True, "ai_edge_litert")
    assert len(answers["timeline"]) > 50
    assert all(forecast[part] for forecast in answers["forecasts"] for part in ("places", "categories", "futures"))
    return answers


@pytest.fixture(scope="session")
def log():
    """A working day as a receiver's NMEA."""
    rows = Track(interval=300).workday().rows
    return "".join(rmc(Point(datetime.fromtimestamp(time, UTC), lat, lon)) for time, lat, lon, _ in rows)
