"""The example service's own command line, on a real gpsd that gpsfake feeds."""

import json
import os
import re
import sys
from pathlib import Path

from agreement import assert_agrees
from installing import ROOT, program, run

from wherenext import Engine
from wherenext.results import jsonable

UNIT = ROOT / "examples/systemd/wherenext.service"


def answers(engine, forecast):
    return {"timeline": jsonable(engine.timeline()), "forecasts": [forecast]}


def test_systemd_finds_no_fault_in_the_unit():
    assert run("sh", "-c", '"$0" verify "$1" 2>&1', program("systemd-analyze"), UNIT) == ""


def test_the_service_keeps_the_timeline_and_gives_the_forecast_of_the_desktop(installed, log, tmp_path):
    (tmp_path / "log.nmea").write_text(log)
    (tmp_path / "wherenext").mkdir()
    desktop = Engine()
    desktop.add_file(tmp_path / "log.nmea")
    command = re.search(r"^ExecStart=/bin/sh -c '(.*)'$", UNIT.read_text(), re.MULTILINE)[1]
    command = command.replace("/opt/wherenext", str(installed.parents[1])).replace("%S", str(tmp_path))
    # Its own loopback, shared memory and processes keep it apart from any gpsd of the machine's.
    sandbox = [
        program("bwrap"),
        "--ro-bind",
        "/",
        "/",
        "--bind",
        tmp_path,
        tmp_path,
        "--dev",
        "/dev",
        "--tmpfs",
        "/run",
    ]
    sandbox += ["--unshare-all", "--die-with-parent"]
    path = os.pathsep.join(str(Path(program(name)).parent) for name in ("gpsfake", "gpspipe", "gpsd"))
    rig = sys.executable, Path(__file__).with_name("gpsd_rig.py"), "log.nmea", desktop.last_seen.isoformat(), command
    output = run(*sandbox, *rig, cwd=tmp_path, env={"PATH": f"{path}:/usr/bin", "TMPDIR": tmp_path})
    messages = [json.loads(line) for line in output.splitlines()]
    arrivals = [message["event"]["place"] for message in messages if message["topic"] == "arrival"]
    assert arrivals == ["place-1", "place-2", "place-1"]
    with Engine(tmp_path / "wherenext/state.db") as kept:
        forecast = desktop.forecast(desktop.last_seen).to_dict()
        assert_agrees(answers(kept, messages[-1]["forecast"]), answers(desktop, forecast))
