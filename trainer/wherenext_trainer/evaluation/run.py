"""Reads everyone onto disk, and then replays them in parallel, so that few histories are in memory at once."""

import pickle
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from wherenext.errors import InputError
from wherenext_trainer.dataset.workers import in_parallel
from wherenext_trainer.evaluation.baselines import EventCounts
from wherenext_trainer.evaluation.examiner import Examiner
from wherenext_trainer.evaluation.statistics import Totals

Report = Callable[[str, int, int], None]


class Outcome(NamedTuple):
    """`with_history` is how many of the `people` the earlier history knows. `skipped` has each cause."""

    totals: Totals
    people: int
    with_history: int
    skipped: list[str]


class _Shelf:
    """Values on disk, by the name of their person."""

    def __init__(self, folder: Path) -> None:
        folder.mkdir()
        self._folder, self.count = folder, 0
        self.numbers: dict[str, list[int]] = defaultdict(list)

    def put(self, name: str, value: object) -> None:
        (self._folder / str(self.count)).write_bytes(pickle.dumps(value))
        self.numbers[name].append(self.count)
        self.count += 1

    def get(self, name: str) -> list[Any]:
        return [pickle.loads((self._folder / str(number)).read_bytes()) for number in self.numbers.get(name, [])]


def examine_all(
    data: Sequence[Path], history: Sequence[Path], examiner: Examiner, folder: Path, report: Report
) -> Outcome:
    """Score the people in `data`. Each path is a file or folder that can be read alone, and `folder` is for scratch."""
    skipped: list[str] = []

    def usable(job: str, results: Iterator[Any], count: int) -> Iterator[tuple[int, Any]]:
        for index, result in enumerate(results):
            if isinstance(result, InputError):
                skipped.append(str(result))
            else:
                yield index, result
            report(job, index + 1, count)

    subjects, earlier, crowd = _Shelf(folder / "subjects"), _Shelf(folder / "earlier"), EventCounts()
    for _, found in usable("Reading", in_parallel(examiner.read, zip(data)), len(data)):
        for subject in found:
            subjects.put(subject.name, subject)
    if not subjects.count:
        raise InputError(skipped[0] if skipped else "there is nobody in the data")
    results = in_parallel(examiner.read_earlier, zip(history))
    for _, (found, counts) in usable("Reading earlier history", results, len(history)):
        crowd.absorb(counts)
        for subject in found:
            if subject.name in subjects.numbers:
                earlier.put(subject.name, subject.history)

    names, totals = [name for name, numbers in subjects.numbers.items() for _ in numbers], Totals()
    calls = ((subject, earlier.get(name), crowd) for name in subjects.numbers for subject in subjects.get(name))
    for index, sheet in usable("Replaying", in_parallel(examiner.examine, calls), subjects.count):
        totals.add(names[index], sheet)
    return Outcome(totals, len(subjects.numbers), len(earlier.numbers), skipped)
