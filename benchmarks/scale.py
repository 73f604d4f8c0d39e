"""Time and memory to train on many simulated people's diaries of eight weeks.

python benchmarks/scale.py 1000 10000
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path

import psutil

TRAINER = Path(sys.executable).with_name("wherenext-trainer")


def memory_bytes(process):
    """Of the trainer and its workers together."""
    try:
        return sum(each.memory_info().rss for each in (process, *process.children(recursive=True)))
    except psutil.NoSuchProcess:
        return 0


def main(counts):
    for people in counts:
        with tempfile.TemporaryDirectory() as folder:
            data = Path(folder, "people")
            subprocess.run([TRAINER, "simulate", "--out", data, "--people", people, "--recording", "diary"], check=True)
            started, peak, before = time.monotonic(), 0, psutil.Process().cpu_times()
            with psutil.Popen([TRAINER, "train", data, "--out", Path(folder, "b.wnb")]) as trainer:
                while trainer.poll() is None:
                    peak = max(peak, memory_bytes(trainer))
                    time.sleep(0.25)
            after = psutil.Process().cpu_times()
            cpu_s = after.children_user + after.children_system - before.children_user - before.children_system
            print(
                f"{people} people: {time.monotonic() - started:.0f} s, {cpu_s:.0f} s of CPU, {peak / 1e9:.2f} GB",
                flush=True,
            )
            assert trainer.returncode == 0


if __name__ == "__main__":
    main(sys.argv[1:])
