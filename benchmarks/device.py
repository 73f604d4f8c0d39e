"""What living on a device costs: starting up, each fix, memory over time, and how many fixes the hint saves.

python benchmarks/device.py
"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from unittest import mock

import numpy as np

import wherenext
from wherenext.observations import History
from wherenext_trainer.simulator import phone_fixes, simulate_person

MEMORY = """
def memory_mb(field):
    return next(int(line.split()[1]) for line in open("/proc/self/status") if line.startswith(field)) * 1024 / 1e6
"""
START = """
import json, sys, time, wherenext
sys.modules["scipy"] = None  # Numba would load it, and only the trainer installs it.
engine = wherenext.Engine(sys.argv[1])
engine.forecast(engine.last_seen)
print(json.dumps([time.time(), memory_mb("VmHWM")]))
"""
FEED = """
import json, sys, time, numpy, wherenext
engine, rows, memory, calls, commits = wherenext.Engine(sys.argv[1]), numpy.load(sys.argv[2]), [], [], []
def written():
    return next(int(line.split()[1]) for line in open("/proc/self/io") if line.startswith("wchar"))
for number, part in enumerate(numpy.array_split(rows, 100)):
    before, took = written(), []
    for row in part.tolist():
        started = time.perf_counter()
        engine.add_fix(*row)
        took.append(time.perf_counter() - started)
    calls.append(numpy.median(took))
    commits.append([numpy.median(numpy.sort(took)[-len(took) // 60 :]), (written() - before) / len(took) * 60])
    memory.append(memory_mb("VmRSS"))
print(json.dumps([numpy.median(calls), *numpy.median(commits, axis=0), memory[9], memory[-1]]))
"""


def run(script, numba, *arguments):
    environment = os.environ | {"WHERENEXT_NUMBA": str(int(numba))}
    return json.loads(subprocess.check_output([sys.executable, "-c", MEMORY + script, *arguments], env=environment))


def start_up(folder):
    print("From process start to the first forecast (best of 5)")
    for years in (1, 10):
        with wherenext.Engine(state := folder / f"{years}.db") as engine:
            engine.add_history(
                History(phone_fixes(simulate_person(1, 365 * years, routine="office"), 1, interval_s=300))
            )
        for numba in (False, True):
            runs = [(-time.time(), *run(START, numba, state)) for _ in range(6)][1:]
            seconds, megabytes = min(begun + done for begun, done, _ in runs), max(peak for *_, peak in runs)
            print(
                f"  {years:2} years, {len(engine.timeline()):6,} events, {state.stat().st_size / 1e6:4.1f} MB on disk, "
                f"{'Numba' if numba else 'plain'}: {seconds:.2f} s, {megabytes:.0f} MB"
            )


def feeding(folder):
    fixes = phone_fixes(simulate_person(1, 40, routine="office"), 1, interval_s=1)
    rows = np.column_stack([fixes.time, fixes.lat, fixes.lon, fixes.accuracy_m])
    for numba, count in ((True, 1_000_000), (False, 200_000)):
        assert len(rows) >= count
        np.save(folder / "fixes.npy", rows[:count])
        call_s, commit_s, written, early, late = run(FEED, numba, folder / f"{numba}.db", folder / "fixes.npy")
        print(f"{count:,} add_fix calls at 1 Hz, {'Numba' if numba else 'plain'}: median {call_s * 1e6:.1f} us")
        print(f"  a minute's commit takes {commit_s * 1e3:.1f} ms and writes {written / 1000:.0f} kB")
        print(f"  memory: {early:.0f} MB after a tenth of them, {late:.0f} MB at the end")


def found(person, engine):
    """Of the true stays that are long enough to be one, how many have a stay within 200 m for half of their time."""
    stays = [stay for stay in engine.timeline() if stay.kind == "stay"]
    true = [stay for stay in person.events[::2] if stay.end - stay.start >= wherenext.Settings().min_stay_s]
    return len(true), sum(
        sum(
            max(0, min(stay.end.timestamp(), one.end) - max(stay.start.timestamp(), one.start))
            for stay in stays
            if np.hypot(stay.lat - one.lat, (stay.lon - one.lon) * np.cos(np.radians(one.lat))) < 200 / 111_195
        )
        >= (one.end - one.start) / 2
        for one in true
    )


def hint(seeds, days=21):
    totals = {"once a minute": [], "by the hint": []}
    for seed in seeds:
        person = simulate_person(seed, days)
        # A phone that never dozes or runs flat, so that any fix that is asked for can be had.
        with mock.patch("wherenext_trainer.simulator.fixes._awake", return_value=slice(None)):
            offered = phone_fixes(person, seed, interval_s=10)
        for name, results in totals.items():
            engine, index, taken = wherenext.Engine(tz=person.zone), 0, 0
            while index < len(offered):
                engine.add_fix(
                    now := offered.time[index], offered.lat[index], offered.lon[index], offered.accuracy_m[index]
                )
                wait_s = engine.next_fix_s(now) if name == "by the hint" else 60
                index, taken = np.searchsorted(offered.time, now + wait_s - 5), taken + 1
            results.append((taken, *found(person, engine)))
    for name, results in totals.items():
        taken, stays, seen = np.sum(results, axis=0)
        print(
            f"Sampling {name}: {taken / len(seeds) / days:.0f} fixes a day find {seen / stays:.1%} of {stays:,} stays"
        )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        start_up(Path(name))
        feeding(Path(name))
    hint(range(100, 112))
