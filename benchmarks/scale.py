"""Time and memory to train on a folder of people.

wherenext-trainer simulate --out people --people 10000 --recording diary
python benchmarks/scale.py people [OPTIONS OF TRAIN]
"""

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


def main(arguments):
    started, peak = time.monotonic(), 0
    with (
        tempfile.TemporaryDirectory() as folder,
        psutil.Popen([TRAINER, "train", *arguments, "--out", f"{folder}/b.wnb"]) as trainer,
    ):
        while trainer.poll() is None:
            peak = max(peak, memory_bytes(trainer))
            time.sleep(0.5)
    used = psutil.Process().cpu_times()
    cpu_s = used.children_user + used.children_system
    print(f"{time.monotonic() - started:.0f} s, {cpu_s:.0f} s of CPU, {peak / 1e9:.2f} GB")
    return trainer.returncode


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
