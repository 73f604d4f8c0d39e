"""Reads everyone once, finds what they have in common, and writes their examples to disk."""

import pickle
import shutil
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np

from wherenext.bundle import Bundle
from wherenext.bundle.loader import NamedCounts
from wherenext.errors import InputError
from wherenext.predict import category_cnn
from wherenext.predict.category_cnn import Vocabulary
from wherenext.predict.event_encoder import Encoder
from wherenext.timeline.rows import Table, join
from wherenext_converters.atomic import write_atomically
from wherenext_trainer.dataset.census import Census
from wherenext_trainer.dataset.people import Person, Recipe, Source
from wherenext_trainer.dataset.population import FOLDS, Population, public_venues
from wherenext_trainer.dataset.replay import Questioner
from wherenext_trainer.dataset.shards import Columns, People, Shards
from wherenext_trainer.dataset.tracks import columns_of, track_of
from wherenext_trainer.dataset.workers import in_parallel
from wherenext_trainer.job import Job

MIN_EXAMPLES = 200
_HELD_OUT = _UNLABELLED = 0.1
_FEW_PEOPLE = 40


class Dataset(NamedTuple):
    """What was prepared. `encoder` and `vocabulary` are `None` where the data has too little for those models."""

    people: People
    amounts: dict[str, int]
    skipped: list[str]
    encoder: Encoder | None
    vocabulary: Vocabulary | None
    tables: dict[str, NamedCounts]
    training: Shards
    validation: Shards

    @property
    def has_places(self) -> bool:
        return self.amounts["at places"] >= MIN_EXAMPLES


class Split(NamedTuple):
    """What validates: these `people` whole, and the `latest` share of everyone else's history."""

    people: frozenset[int]
    latest: float

    def first_held_out(self, person: Person, count: int) -> int:
        return 0 if person.identity in self.people else round(count * (1 - self.latest))


def prepare(sources: Sequence[Source], recipe: Recipe, base: Bundle | None, job: Job) -> Dataset:
    """Write the examples into the job's folder, going on from whatever an earlier run left there."""
    people, skipped = read_people(sources, recipe, job.folder, job.report, job.warn)
    census, population = Census(), Population(public_venues(people), recipe.settings.outing_gap_s)
    identities: list[int] = []
    for done, number in enumerate(buckets := people.buckets, 1):
        census.add(bucket := people.bucket(number))
        population.add(bucket)
        identities += {person.identity for person in bucket}
        job.report("Counting", done, len(buckets))
    amounts, base_tables = census.amounts, base.tables if base else {}
    types, encoder, vocabulary = census.event_types(recipe.stands_for), None, None
    # Visits with no trips between them would teach the LSTM that nobody travels.
    if amounts["trips"] and amounts["events"] >= MIN_EXAMPLES:
        encoder = Encoder(types, census.common("purpose"))
    if amounts["with categories"] >= MIN_EXAMPLES:
        vocabulary = census.vocabulary(Vocabulary.of(base.models[category_cnn.MODEL_NAME]) if base else None)
    shards = Shards(job.folder / "training"), Shards(job.folder / "validation")
    dataset = Dataset(people, dict(amounts), skipped, encoder, vocabulary, population.tables(base_tables), *shards)
    if not (encoder or vocabulary or dataset.has_places):
        raise InputError(
            f"too little to train on: it takes {MIN_EXAMPLES} stays and trips with their lengths, or as many visits "
            f"with a place or a category, and there are {amounts['events'] * bool(amounts['trips'])}, "
            f"{amounts['at places']} and {amounts['with categories']}"
        )
    # Each person meets population tables made without them, or the ranker would learn to trust those too much.
    share = job.settings.max_questions / amounts["visits"] if vocabulary or dataset.has_places else 0.0
    unlabelled = _UNLABELLED if base else 0.0  # The starter's people lack labels often enough.
    questioners = [
        Questioner(recipe.settings, population.tables(base_tables, fold), vocabulary, share, unlabelled)
        for fold in range(FOLDS)
    ]
    _write_examples(dataset, questioners, _split(sorted(identities), job), job)
    return dataset


def read_people(
    sources: Sequence[Source],
    recipe: Recipe,
    folder: Path,
    report: Callable[[str, int, int], None],
    warn: Callable[[str], None],
) -> tuple[People, list[str]]:
    """Everyone's timeline on disk, and why each source that could not be read was skipped."""
    if (finished := folder / "skipped").exists():
        return People(folder / "people"), pickle.loads(finished.read_bytes())
    shutil.rmtree(folder / "people", ignore_errors=True)
    people, skipped = People(folder / "people"), []
    for done, found in enumerate(in_parallel(recipe.people, ((source,) for source in sources)), 1):
        if isinstance(found, InputError):
            skipped.append(str(found))
        else:
            for person in found:
                people.add(person)
        report("Reading", done, len(sources))
    if not people.buckets:
        raise InputError(skipped[0] if skipped else "too little to train on: nobody in the data has a stay or a trip")
    for cause in skipped:
        warn(f"Skipped {cause}")
    write_atomically(finished, pickle.dumps(skipped))
    return people, skipped


def _split(identities: list[int], job: Job) -> Split:
    how = job.settings.validation
    if how == "time" or (how == "both" and len(identities) < _FEW_PEOPLE):
        return Split(frozenset(), _HELD_OUT)
    if len(identities) < 2:
        raise InputError("validation by people takes two or more of them, and there is one")
    share = _HELD_OUT / (2 if how == "both" else 1)
    chosen = job.random("split").choice(identities, max(1, round(share * len(identities))), replace=False)
    return Split(frozenset(chosen.tolist()), _HELD_OUT - share)


def _write_examples(dataset: Dataset, questioners: list[Questioner], split: Split, job: Job) -> None:
    buckets = dataset.people.buckets
    missing = sorted(set(buckets) - set(dataset.validation.numbers))

    def calls() -> Iterator[tuple[object, ...]]:
        for number in missing:  # The number of buckets is a multiple of FOLDS, so a bucket lies in one fold.
            people, questioner = dataset.people.bucket(number), questioners[number % FOLDS]
            yield people, dataset.encoder, questioner, split, job.random("examples", number)

    for done, (number, parts) in enumerate(zip(missing, in_parallel(_examples, calls()), strict=True), 1):
        dataset.training.write(number, parts[0])
        dataset.validation.write(number, parts[1])
        job.report("Replaying visits", done + len(buckets) - len(missing), len(buckets))


def _examples(
    people: list[Person], encoder: Encoder | None, questioner: Questioner, split: Split, random: np.random.Generator
) -> list[Columns]:
    """The training and the validation examples of these people."""
    asked = [questioner.questions(person, random) for person in people]
    firsts = (split.first_held_out(person, len(person.stays)) for person in people)
    held_out: Table = np.concatenate([own["visit"] >= first for own, first in zip(asked, firsts, strict=True)])
    questions = join(asked)
    parts = [
        {name: questions[name][held_out == late] for name in questions.dtype.names or ()} for late in (False, True)
    ]
    if encoder:
        pairs = [track_of(one, encoder).cut(split.first_held_out(one, len(one.events))) for one in people]
        for part, tracks in zip(parts, zip(*pairs, strict=True), strict=True):
            part |= columns_of(tracks)
    return parts
