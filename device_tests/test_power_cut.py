"""A program that feeds a state is killed at random moments. WHERENEXT_KILLS sets how often."""

import os
import subprocess
import sys
import time

import numpy as np

from wherenext import Engine
from wherenext_trainer.simulator import phone_fixes, simulate_person

FEEDER = """
import sys, numpy, wherenext
with wherenext.Engine(sys.argv[1]) as engine:
    engine.on_event(lambda event: print(event.id, flush=True))
    print(0, flush=True)
    for row in numpy.load(sys.argv[2]).tolist():
        engine.add_fix(*row)
"""


def facts(event):
    return event.id, event.kind, event.start, event.end, event.place, event.legs


def test_no_finished_event_is_lost_and_feeding_again_gives_the_same(tmp_path):
    fixes, random = phone_fixes(simulate_person(8, 1, routine="parent"), 8, interval_s=45), np.random.default_rng(0)
    np.save(tmp_path / "fixes.npy", rows := np.column_stack([fixes.time, fixes.lat, fixes.lon, fixes.accuracy_m]))
    whole = Engine()
    whole.add_fixes(*rows.T)
    expected, kills, runs = {event.id: event for event in whole.timeline()}, 0, 0
    while kills < int(os.environ.get("WHERENEXT_KILLS", "6")):
        state, runs = tmp_path / f"{runs}.db", runs + 1
        command = [sys.executable, "-c", FEEDER, state, tmp_path / "fixes.npy"]
        with subprocess.Popen(command, stdout=subprocess.PIPE, env=os.environ | {"WHERENEXT_NUMBA": "0"}) as feeder:
            # The wait for some events spreads the kills over the day, however fast the machine is.
            heard = [feeder.stdout.readline() for _ in range(random.integers(1, len(expected)))]
            time.sleep(random.uniform(0, 0.1))
            feeder.kill()
            heard += feeder.stdout.readlines()
        kills += feeder.returncode == -9
        assert feeder.returncode in (0, -9)
        with Engine(state) as engine:
            kept = {event.id: event for event in engine.timeline()}
            assert all(facts(kept[int(line)]) == facts(expected[int(line)]) for line in heard[1:])
            engine.add_fixes(*rows.T)
            assert engine.timeline() == whole.timeline()
