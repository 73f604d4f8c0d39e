"""People and examples on disk, in parts that are read a few at a time."""

import io
import pickle
from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np

from wherenext.timeline.rows import Table
from wherenext_converters.atomic import write_atomically
from wherenext_trainer.dataset.people import Person

Columns = dict[str, Table]

BUCKETS = 250
_GROUP_BYTES = 96 << 20  # How much is read and shuffled at once.


class People:
    """People in buckets by their identity, so that all the parts of one person are read together."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        folder.mkdir(exist_ok=True)

    def add(self, person: Person) -> None:
        with (self._folder / str(person.identity % BUCKETS)).open("ab") as file:
            pickle.dump(person, file)

    @property
    def buckets(self) -> list[int]:
        return sorted(int(path.name) for path in self._folder.iterdir())

    def bucket(self, number: int) -> list[Person]:
        people = []
        with (self._folder / str(number)).open("rb") as file:
            while file.peek(1):
                people.append(pickle.load(file))
        return people

    def __iter__(self) -> Iterator[Person]:
        for number in self.buckets:
            yield from self.bucket(number)


class Shards:
    """Examples as named columns, in numbered files."""

    def __init__(self, folder: Path, part: slice = slice(None)) -> None:
        self._folder, self._part = folder, part
        folder.mkdir(parents=True, exist_ok=True)

    def halves(self) -> tuple["Shards", "Shards"]:
        """Every other shard, so no person is in both."""
        return Shards(self._folder, slice(0, None, 2)), Shards(self._folder, slice(1, None, 2))

    def write(self, number: int, columns: Columns) -> None:
        np.savez(data := io.BytesIO(), allow_pickle=False, **columns)
        write_atomically(self._folder / f"{number}.npz", data.getvalue())

    @property
    def numbers(self) -> list[int]:
        return sorted(int(path.stem) for path in self._folder.glob("[0-9]*.npz"))[self._part]

    def read(self, number: int, names: Sequence[str]) -> Columns:
        with np.load(self._folder / f"{number}.npz") as shard:
            return {name: shard[name] for name in names}

    def groups(self, names: Sequence[str], random: np.random.Generator | None = None) -> Iterator[Columns]:
        """These columns of several shards at a time, taken in a random order if there is a generator."""
        numbers, parts, size = self.numbers, [], 0
        for count, number in enumerate(random.permutation(numbers).tolist() if random else numbers, 1):
            parts.append(self.read(number, names))
            size += sum(column.nbytes for column in parts[-1].values())
            if size >= _GROUP_BYTES or count == len(numbers):
                yield {name: np.concatenate([part.pop(name) for part in parts]) for name in names}
                parts, size = [], 0


class Examples:
    """One model's view of some shards. A row whose last target is negative is no example for it."""

    def __init__(self, shards: Shards, inputs: str, targets: str) -> None:
        self._shards, self._names = shards, (inputs, targets)
        self.count = sum(int(np.count_nonzero(group[targets][:, -1] >= 0)) for group in shards.groups([targets]))

    def batches(self, size: int, random: np.random.Generator | None = None) -> Iterator[tuple[Table, Table]]:
        """One pass. Short batches are filled up with rows that are no examples, so that one size is compiled."""
        for group in self._shards.groups(self._names, random):
            inputs, targets = group.values()
            rows = np.flatnonzero(targets[:, -1] >= 0)
            rows = random.permutation(rows) if random else rows
            for first in range(0, len(rows), size):
                batch = np.resize(rows[first : first + size], size)
                wanted = targets[batch]
                wanted[len(rows) - first :] = -1
                yield inputs[batch].astype(np.float32), wanted
