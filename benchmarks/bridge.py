"""What a call costs through the bridge under Android's conditions, beside the Python API. Java's side is not timed.

python benchmarks/bridge.py

Each column is a process of its own, with a year of simulated history and its state in memory.
"""

import itertools
import json
import os
import shutil
import subprocess
import sys
import tempfile
import venv
from array import array
from pathlib import Path

import numpy as np
from timing import best_cpu_s

import wherenext
from wherenext.bridge import Bridge

ROOT = Path(__file__).parent.parent
ZONE = "Europe/Zurich"


def calls(through):
    """Adding fixes, adding one, the hint, a forecast and the timeline."""
    if through == "engine":
        engine = wherenext.Engine(tz=ZONE)
        return engine.add_fixes, engine.add_fix, engine.next_fix_s, engine.forecast, engine.timeline
    bridge = Bridge(json.dumps({"tz": ZONE}))

    def forecast(now):
        return bridge.call("forecast", f'{{"now": {now}}}')

    return bridge.add_fixes, bridge.add_fix, bridge.next_fix_s, forecast, lambda: bridge.call("timeline")


def measure(through, fixes_path):
    columns = [array("d", column) for column in np.load(fixes_path)]
    calls(through)[0](*(column[:5000] for column in columns))  # So that loading the kernels is not timed.
    add_fixes, add_fix, next_fix_s, forecast, timeline = calls(through)
    costs = {f"add_fixes, a year of {len(columns[0]):,}": best_cpu_s(lambda: add_fixes(*columns), 1)}
    last, *position = (column[-1] for column in columns)
    seconds, minutes = itertools.count(last + 1), itertools.count(last + 7200, 180)

    def follow_hint():
        add_fix(now := next(minutes), *position)
        next_fix_s(now)

    costs["add_fix, mean at one a second"] = best_cpu_s(lambda: add_fix(next(seconds), *position), 5, 1200)
    costs["forecast"] = best_cpu_s(lambda: forecast(next(seconds)), 5, 20)
    costs["add_fix, then next_fix_s"] = best_cpu_s(follow_hint, 5, 10)
    costs["timeline"] = best_cpu_s(timeline, 3)
    print(json.dumps(costs))


def phone(folder):
    """Python with the example app's pip list, and the environment that gives it the SDK and LiteRT's library."""
    import ai_edge_litert

    venv.create(folder / "phone")
    python, requirements = folder / "phone/bin/python", ROOT / "examples/android/app/requirements.txt"
    subprocess.run([sys.executable, "-m", "pip", "--python", python, "install", "-qr", requirements], check=True)
    shutil.copy(Path(ai_edge_litert.__file__).with_name("libLiteRt.so"), folder)
    return python, os.environ | {"PYTHONPATH": str(ROOT / "sdk"), "LD_LIBRARY_PATH": str(folder)}


def main():
    from wherenext_trainer.simulator import phone_fixes, simulate_person

    fixes = phone_fixes(simulate_person(1, 365, routine="office"), 1)
    with tempfile.TemporaryDirectory() as folder:
        np.save(path := Path(folder, "fixes.npy"), [fixes.time, fixes.lat, fixes.lon, fixes.accuracy_m])
        android = phone(Path(folder))
        hosts = ("engine", sys.executable, None), ("engine", *android), ("bridge", *android)
        columns = [
            json.loads(subprocess.check_output([python, __file__, through, path], env=environment))
            for through, python, environment in hosts
        ]
    print(f"{'ms':32}{'desktop API':>14}{'Android API':>14}{'Android bridge':>16}")
    for name in columns[0]:
        desktop, plain, bridged = (column[name] * 1e3 for column in columns)
        print(f"{name:32}{desktop:14.4g}{plain:14.4g}{bridged:16.4g}")


if __name__ == "__main__":
    measure(*sys.argv[1:]) if sys.argv[1:] else main()
