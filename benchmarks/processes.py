"""Whole processes: GeoLife's files to timelines beside trackintel, each command, and a first run that compiles.

python benchmarks/processes.py SHARED
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from real_data import geolife_folder
from timing import process_cpu_s

OURS = """
import sys, wherenext
from wherenext.readers import read_people
for _, history in read_people(sys.argv[1]):
    engine = wherenext.Engine(settings=wherenext.Settings(radius_m=200, min_stay_s=1200))
    engine.add_history(history)
    engine.timeline(), engine.places()
"""
THEIRS = """
import sys, trackintel
fixes, _ = trackintel.io.read_geolife(sys.argv[1])
fixes, stays = fixes.generate_staypoints(dist_threshold=200, time_threshold=20, gap_threshold=24 * 60)
stays, _ = stays.generate_locations(epsilon=200)
_, legs = fixes.generate_triplegs(stays)
trackintel.preprocessing.generate_trips(stays.create_activity_flag(), legs)
"""
WHERENEXT, TRAINER = (Path(sys.executable).with_name(name) for name in ("wherenext", "wherenext-trainer"))


def geolife(shared):
    with geolife_folder(shared) as folder:
        ours = process_cpu_s(sys.executable, "-c", OURS, folder)
        theirs = process_cpu_s(sys.executable, "-c", THEIRS, folder, repeats=1)
    print(f"GeoLife's files to timelines: {ours:.2f} s; trackintel {theirs:.1f} s; {theirs / ours:.1f}x")


def commands(folder, days):
    data, state, copy = folder / str(days), folder / f"{days}.db", folder / "copy.db"
    simulate = TRAINER, "simulate", "--out", data, "--people", "1", "--days", str(days), "--routine", "office"
    subprocess.run(simulate, check=True, capture_output=True)
    process_cpu_s(WHERENEXT, "timeline", data, "--state", state, repeats=1)
    shutil.copy(state, copy)
    print(f"{days} days of a fix every two minutes")
    for name, *arguments in (
        ("timeline", data),
        ("predict", data),
        ("export", data),
        ("report", data, "--out", folder / "report.html", "--force"),
        ("predict", "--state", state),
        ("label", "place-1", "--name", "Flat", "--state", copy),
        ("forget", "--from", "1990-01-01", "--to", "1990-01-02", "--yes", "--state", copy),
    ):
        print(f"  {name + ' --state' * ('--state' in arguments):16} {process_cpu_s(WHERENEXT, name, *arguments):.2f} s")
    return data


def main(shared):
    geolife(shared)
    with tempfile.TemporaryDirectory() as name:
        for command in ("demo", "inspect"):
            print(f"{command}: {process_cpu_s(WHERENEXT, command, cwd=name):.2f} s")
        commands(Path(name), 36)
        data, cold = commands(Path(name), 360), os.environ | {"NUMBA_CACHE_DIR": f"{name}/cache"}
        print(
            f"predict on a first run, compiling: {process_cpu_s(WHERENEXT, 'predict', data, repeats=1, env=cold):.1f} s"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
