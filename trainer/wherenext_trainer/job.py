"""One run of training: its settings, its source of chance, and the folder that lets it go on after an interruption."""

import fcntl
import shutil
import time
import zlib
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from wherenext.errors import InputError, WherenextError
from wherenext_trainer.settings import TrainingSettings

Report = Callable[[str, int, int], None]  # What is being done, how much of it is done, and of how much.
_MARK = "wherenext-job"


@dataclass(frozen=True, slots=True)
class Job:
    folder: Path
    settings: TrainingSettings = TrainingSettings()  # noqa: RUF009
    seed: int = 0
    report: Report = lambda *_: None
    warn: Callable[[str], None] = lambda _: None

    def random(self, name: str, number: int = 0) -> np.random.Generator:
        """A generator for one step of the job. It does not depend on which steps ran before, or where."""
        return np.random.default_rng([self.seed, zlib.crc32(name.encode()), number])


class Stopwatch:
    """Passes reports on, and adds up the time that each stage takes."""

    def __init__(self, report: Report) -> None:
        self._report, self._last, self._seconds = report, time.monotonic(), defaultdict[str, float](float)

    def __call__(self, stage: str, done: int, total: int) -> None:
        self._report(stage, done, total)
        earlier, self._last = self._last, time.monotonic()
        self._seconds[stage.partition(",")[0]] += self._last - earlier

    def __str__(self) -> str:
        return ", ".join(f"{stage} {seconds:.0f} s" for stage, seconds in self._seconds.items()) + "."


@contextmanager
def work_folder(folder: Path, fingerprint: str, tell: Callable[[str], None]) -> Iterator[Path]:
    """A private folder that keeps what a run with the same fingerprint left. Only an interruption leaves it behind."""
    mark = folder / _MARK
    if folder.exists() and not mark.is_file() and (not folder.is_dir() or any(folder.iterdir())):
        raise InputError(f"{folder} is in the way: training keeps its work there")
    folder.mkdir(0o700, exist_ok=True)
    with mark.open("a+") as lock:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"another run is training in {folder}") from None
        if mark.read_text() == fingerprint:
            tell(f"Going on from the interrupted run in {folder}.")
        else:
            for path in set(folder.iterdir()) - {mark}:
                shutil.rmtree(path) if path.is_dir() else path.unlink()
            mark.write_text(fingerprint)
        try:
            yield folder
        except OSError as error:
            raise WherenextError(f"training stopped: {error}. The same command goes on from {folder}") from None
        except InputError:
            shutil.rmtree(folder)
            raise
        shutil.rmtree(folder)
