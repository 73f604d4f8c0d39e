"""`wherenext watch` as a process, on pipes and on a pseudo-terminal."""

import json
import os
import re
import select
import signal
import subprocess
import sys
import termios
import time
import tty
from contextlib import ExitStack
from datetime import UTC, datetime, timedelta
from itertools import pairwise
from pathlib import Path

import pytest

from commands import refusal, run
from sdk.readers.samples import Point, gga, json_lines, rmc, tpv
from tracks import HOUR, WORK, Track
from wherenext import Engine

PATIENCE_S = 60  # Only a failing test waits this long.
POINTS = [Point(datetime.fromtimestamp(row[0], UTC), *row[1:3]) for row in Track().stay(HOUR).go(WORK).stay(HOUR).rows]
GPSD = json_lines([tpv(point) for point in POINTS])
NMEA = "".join(gga(point) + rmc(point) for point in POINTS)


def default_signals():
    """Tests that run in the background would pass these on as ignored."""
    for number in (signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.SIG_DFL)


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def start(state):
    with ExitStack() as processes:

        def start(*arguments):
            command = [Path(sys.executable).with_name("wherenext"), "watch", "--state", state, *arguments]
            pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
            process = processes.enter_context(subprocess.Popen(command, bufsize=0, preexec_fn=default_signals, **pipes))
            processes.callback(process.kill)
            return process

        yield start


def next_message(process):
    assert select.select([process.stdout], [], [], PATIENCE_S)[0]
    return json.loads(process.stdout.readline())


def seen_until(state):
    with Engine(state) as engine:
        return engine.last_seen


def topics(output):
    return [json.loads(line)["topic"] for line in output.splitlines()]


@pytest.mark.parametrize("text", [GPSD, NMEA], ids=["gpsd", "nmea"])
def test_it_prints_the_events_and_the_forecast_of_the_same_log_as_a_file(text, state):
    result = run("wherenext", "watch", "--state", state, input=text.rstrip())
    assert (result.returncode, result.stderr) == (0, "")
    news = [topic for topic in topics(result.stdout) if topic != "forecast"]
    assert news == ["arrival", "departure", "event", "event", "arrival"]
    forecast = json.loads(run("wherenext", "predict", "-", "--json", input=text).stdout)
    assert json.loads(result.stdout.splitlines()[-1]) == {"topic": "forecast", "forecast": forecast}
    assert seen_until(state) == POINTS[-1].at


def test_forecasts_come_after_news_and_as_often_as_asked():
    lines = topics(run("wherenext", "watch", "--every", 1e9, input=GPSD).stdout)
    assert re.fullmatch("forecast( (arrival|departure|event)( forecast)?){5} forecast", " ".join(lines))
    assert {after for topic, after in pairwise(lines) if topic == "arrival"} == {"forecast"}
    assert topics(run("wherenext", "watch", "--every", 0, input=GPSD).stdout).count("forecast") >= len(POINTS) - 2


def test_a_restart_goes_on_without_repeating_news(state):
    first, again = (run("wherenext", "watch", "--state", state, input=text) for text in (GPSD[: len(GPSD) // 3], GPSD))
    assert (again.returncode, topics(first.stdout + again.stdout).count("arrival")) == (0, 2)


def test_one_line_is_answered_while_the_pipe_stays_open(start):
    process = start("--every", "0")
    for point in POINTS[:2]:
        process.stdin.write(rmc(point).encode())
        assert datetime.fromisoformat(next_message(process)["forecast"]["at"]) == point.at


def test_an_arrival_does_not_wait_for_later_fixes(start):
    engine, points = Engine(), []
    while not engine.places():
        points.append(POINTS[0]._replace(at=POINTS[0].at + timedelta(seconds=10 * len(points))))
        engine.add_fix(*points[-1][:3])
    process = start("--every", "1e9")
    process.stdin.write("".join(map(rmc, points)).encode())
    assert [next_message(process)["topic"] for _ in range(3)] == ["forecast", "arrival", "forecast"]


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_ends_it_with_the_last_fix_stored(start, state, number):
    process, last = start("--every", "0"), POINTS[0]._replace(at=POINTS[0].at + timedelta(seconds=5))
    process.stdin.write((rmc(POINTS[0]) + rmc(last)).encode())
    next_message(process)
    process.send_signal(number)
    assert (process.wait(PATIENCE_S), process.stderr.read()) == (0, b"")
    assert [path.name for path in state.parent.iterdir()] == ["state"]
    assert seen_until(state) == last.at


def test_it_ends_quietly_when_its_reader_has_gone(start, state):
    process = start()
    process.stdout.close()
    process.stdin.write("".join(map(rmc, POINTS[:30])).encode())
    assert (process.wait(PATIENCE_S), process.stderr.read()) == (0, b"")
    assert seen_until(state) == POINTS[29].at


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
def test_a_full_disk_under_its_output_is_one_line():
    program = Path(sys.executable).with_name("wherenext")
    with Path("/dev/full").open("w") as full:
        result = subprocess.run([program, "watch"], input=GPSD, stdout=full, stderr=subprocess.PIPE, text=True)
    assert (result.returncode, result.stderr) == (
        1,
        "error: cannot write to standard output: No space left on device\n",
    )


def test_bad_records_are_named_once_and_counted(state):
    ahead = json_lines([tpv(POINTS[0]._replace(at=datetime.now(UTC) + timedelta(days=day))) for day in (1, 2)])
    result = run("wherenext", "watch", "--state", state, input="junk\njunk\n" + ahead + GPSD)
    assert sorted(result.stderr.splitlines()) == [
        "Skipped: 2 unreadable record, 2 time in the future by this device's clock.",
        "Skipping: time in the future by this device's clock.",
        "Skipping: unreadable record.",
    ]
    assert seen_until(state) == POINTS[-1].at


def test_a_serial_device_is_set_up_read_and_missed_when_unplugged(start, state):
    receiver, port = os.openpty()
    process, deadline = start(name := os.ttyname(port), "--baud", "4800", "--every", "0"), time.time() + PATIENCE_S
    while termios.tcgetattr(port)[tty.ISPEED] != termios.B4800:
        assert time.time() < deadline
        time.sleep(0.02)
    # In a terminal's usual mode, these bytes would erase the line, end the input and stop the flow.
    os.write(receiver, b"\xb5\x62\x15\x04\x13\x03" + "".join(map(rmc, POINTS[:3])).encode())
    assert [datetime.fromisoformat(next_message(process)["forecast"]["at"]) for _ in range(2)][-1] == POINTS[1].at
    assert not select.select([receiver], [], [], 0)[0], "the receiver got an echo"
    os.close(port)
    os.close(receiver)
    assert process.wait(PATIENCE_S) == 1
    assert process.stderr.read().decode() == f"error: {name}: the device was disconnected\n"
    assert seen_until(state) == POINTS[2].at


def test_what_cannot_be_opened_is_refused_before_a_state_is_made(state, tmp_path):
    assert "no such file" in refusal(run("wherenext", "watch", tmp_path / "ttyUSB9", "--state", state))
    assert "is a directory" in refusal(run("wherenext", "watch", tmp_path, "--state", state))
    assert "not a baud rate" in refusal(run("wherenext", "watch", "--baud", 1234, "--state", state, input=""))
    assert not state.exists()


def test_a_second_watcher_is_refused(state):
    with Engine(state):
        assert "in use by another writer" in refusal(run("wherenext", "watch", "--state", state, input=GPSD))
