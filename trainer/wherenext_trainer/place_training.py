"""Trains the place ranker."""

import math
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import keras
import numpy as np

from wherenext.bundle import Bundle
from wherenext.bundle.loader import NamedCounts
from wherenext.predict.places import MODEL_NAME
from wherenext.timeline.builder import Timeline
from wherenext.timeline.rows import Table
from wherenext_trainer.fitting import Report, Schedule, fit, load_weights
from wherenext_trainer.place_examples import Examples, examples_of, visits_of
from wherenext_trainer.place_network import build_ranker
from wherenext_trainer.population_counts import Tally, population_tables

MIN_EXAMPLES = 200
MAX_EXAMPLES = 400_000  # At 6 kB each. From more visits than this, a sample is taken.
_FOLDS = 5
_HELD_OUT = 0.1
_BATCH = 256


def make_examples(
    people: Sequence[Timeline],
    tallies: Sequence[Tally],
    base_tables: Mapping[str, NamedCounts],
    random: np.random.Generator,
    report: Report,
) -> Examples:
    """Each person meets population tables made without them, or the ranker would learn to trust those too much."""
    share, parts = MAX_EXAMPLES / sum(len(visits_of(person)) for person in people), []
    for fold in range(_FOLDS):
        tables = population_tables(
            [tally for index, tally in enumerate(tallies) if index % _FOLDS != fold], base_tables
        )
        for person in people[fold::_FOLDS]:
            parts.append(examples_of(person, tables, share, random))
            report("Replaying visits", len(parts), len(people))
    return Examples(*map(np.concatenate, zip(*parts, strict=True)))


def train_places(
    examples: Examples, base: Bundle | None, random: np.random.Generator, report: Report
) -> tuple[Any, float]:
    """The trained ranker, and its loss for each validation visit. Those are the last of each person's history."""
    late = examples.progress >= 1 - _HELD_OUT
    training, validation = np.flatnonzero(~late), np.flatnonzero(late)
    ranker = build_ranker()
    if base:
        load_weights(ranker, base.models[MODEL_NAME].weights)

    def batches(indices: Table) -> Iterator[tuple[Table, Table]]:
        # The last batch is filled up from the first, so that the training step is compiled for one size.
        for batch in np.resize(indices, (math.ceil(len(indices) / _BATCH), _BATCH)):
            yield examples.rows[batch].astype(np.float32), examples.slots[batch]

    schedule = Schedule(8, math.ceil(len(training) / _BATCH), 5e-3)
    loss = fit(
        "Place ranker",
        ranker,
        keras.losses.sparse_categorical_crossentropy,
        lambda: batches(random.permutation(training)),
        batches(validation),
        schedule.fine_tuning(len(training)) if base else schedule,
        report,
    )
    return ranker, loss / max(1, math.ceil(len(validation) / _BATCH) * _BATCH)
