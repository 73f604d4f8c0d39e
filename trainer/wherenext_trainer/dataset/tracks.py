"""Timelines as batches for the event LSTM: windows of up to 128 events, cut and disturbed anew for each epoch."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from wherenext.bundle.runtime import Matrix
from wherenext.predict.event_encoder import BUCKETS, STEP, WINDOW, Encoder, lengths_s, on_log_scale
from wherenext.timeline.rows import Table, join
from wherenext.timeline.stays import GAP
from wherenext_trainer.dataset.people import Person
from wherenext_trainer.dataset.shards import Columns, Shards

TIME_SHIFT_S = 20 * 60.0
DURATION_NOISE = 0.05
PURPOSE_DROPOUT = 0.3
_PADDED_LENGTHS = (32, WINDOW)  # Few, because the training step is compiled for each.


class Track(NamedTuple):
    """A run of one person's events, with how long each lasted and the type that followed, or -1 where none did."""

    steps: Table
    lengths_s: Table
    next_types: Table

    def part(self, first: int, stop: int) -> "Track":
        return Track(*(column[first:stop] for column in self))

    def cut(self, first: int) -> tuple["Track", "Track"]:
        """The track before an index, and from it on. The second keeps some earlier events, but not as examples."""
        start = max(0, first - WINDOW // 2)
        later = self.part(start, len(self.steps))
        return self.part(0, first), later._replace(
            next_types=np.append(np.full(first - start, -1), self.next_types[first:])
        )

    @property
    def examples(self) -> int:
        return int(np.count_nonzero(self.next_types >= 0))


def is_example(events: Table) -> Table:
    """A gap hides how the event before it ended, so that event is an input but no example. Nor is a check-in."""
    examples: Table = np.append(events["kind"][1:] != GAP, False) & ~np.isnan(lengths_s(events))
    return examples


def track_of(person: Person, encoder: Encoder) -> Track:
    steps = encoder.steps(person.events, person.words.texts)
    return Track(steps, lengths_s(person.events), np.where(is_example(person.events), np.roll(steps["type"], -1), -1))


def columns_of(tracks: Sequence[Track]) -> Columns:
    """Tracks as a shard holds them."""
    columns = {name: join(list(parts)) for name, parts in zip(Track._fields, zip(*tracks, strict=True), strict=True)}
    return columns | {"track_sizes": np.array([len(track.steps) for track in tracks])}


def tracks_in(shards: Shards, random: np.random.Generator | None = None) -> Iterator[list[Track]]:
    """The tracks of some shards at a time."""
    for group in shards.groups([*Track._fields, "track_sizes"], random):
        ends = np.cumsum(group.pop("track_sizes"))[:-1]
        yield list(map(Track, *(np.split(column, ends) for column in group.values())))


def batches(
    tracks: Sequence[Track], encoder: Encoder, batch_events: int, random: np.random.Generator | None
) -> Iterator[tuple[Matrix, Matrix]]:
    """One pass over the tracks, augmented and shuffled if there is a generator to do it with.

    The targets of an event are its duration bucket and the next type, which is -1 where there is nothing to learn.
    """
    by_length: dict[int, list[Track]] = {length: [] for length in _PADDED_LENGTHS}
    for track in tracks:
        count = len(track.steps)
        first = -int(random.integers(-count % WINDOW + 1)) if random and count > WINDOW else 0
        for start in range(first, count, WINDOW):
            window = track.part(max(0, start), start + WINDOW)
            if window.examples:
                by_length[next(length for length in by_length if length >= len(window.steps))].append(window)
    groups = []
    for length, windows in by_length.items():
        if random:
            windows[:] = [windows[index] for index in random.permutation(len(windows))]
        size = batch_events // length
        groups += [(windows[start : start + size], size, length) for start in range(0, len(windows), size)]
    for index in random.permutation(len(groups)) if random else range(len(groups)):
        yield _batch(*groups[index], encoder, random)


def _batch(
    windows: list[Track], size: int, length: int, encoder: Encoder, random: np.random.Generator | None
) -> tuple[Matrix, Matrix]:
    steps, seconds, following = np.zeros((size, length), STEP), np.ones((size, length)), np.full((size, length), -1)
    for row, window in enumerate(windows):
        count = len(window.steps)
        steps[row, :count], seconds[row, :count], following[row, :count] = window
    if random:
        noise = np.exp(random.normal(0, DURATION_NOISE, seconds.shape) / np.sqrt(1 + np.nan_to_num(seconds) / 7200))
        seconds *= noise
        steps["before_s"][:, 1:] *= noise[:, :-1]
        steps["local"] += random.normal(0, TIME_SHIFT_S, (size, 1))
        steps["purpose"][random.random(size) < PURPOSE_DROPOUT] = -1
    buckets = np.floor(on_log_scale(np.nan_to_num(seconds)) * BUCKETS)
    inputs = encoder.encode(steps.ravel()).reshape(size, length, -1)
    return inputs, np.stack([buckets, following], axis=-1).astype(np.float32)
