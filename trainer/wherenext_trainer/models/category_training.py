"""Trains the multi-channel CNN, with the channels and the kind of convolution that validate best."""

import itertools
from collections.abc import Iterator
from typing import Any

import numpy as np
from keras import ops

from wherenext.bundle import Bundle
from wherenext.predict.category_cnn import COLUMNS, LABELS, MODEL_NAME, Vocabulary
from wherenext_trainer.dataset.preparation import Dataset
from wherenext_trainer.dataset.shards import Examples, Shards
from wherenext_trainer.job import Job
from wherenext_trainer.models.category_network import (
    CHANNELS,
    Shape,
    build_cnn,
    cnn_of,
    start_from,
    with_missing_labels,
)
from wherenext_trainer.models.fitting import Fitted, Lesson, best_fit
from wherenext_trainer.models.ranker import ranker_loss
from wherenext_trainer.models.trained import Trained
from wherenext_trainer.settings import CnnLearning

_SEVERAL_SIZES = (2, 4, 6)
_BY_HEART = 0.95  # A training loss below this share of the validation loss.
_TRIAL_STEPS = 150  # For each epoch of a trial.


def train_cnn(dataset: Dataset, vocabulary: Vocabulary, base: Bundle | None, job: Job) -> tuple[Trained, list[Any]]:
    """The CNN, and if it has learnt its examples by heart, for each half of them one that has not seen that half."""
    settings, lesson = job.settings.categories, _lesson(dataset.training, dataset, vocabulary, job)
    start = base.models[MODEL_NAME] if base else None
    if start and any(
        vocabulary.values[name][: len(words)] != words for name, words in Vocabulary.of(start).values.items()
    ):
        start = None

    def fit(shape: Shape, lesson: Lesson, plans: slice) -> Fitted:
        def build() -> Any:
            cnn = build_cnn(vocabulary, shape)
            if start:
                start_from(cnn, cnn_of(start))
            return cnn

        return best_fit(lesson, build, settings.grid()[plans], job, fine_tuning=bool(start))

    first = Shape.of(start) if start else Shape(())
    shape = Shape(
        settings.channels or _channels_in(dataset),
        settings.kernel_sizes or first.kernel_sizes,
        first.separable if settings.separable is None else settings.separable,
    )
    losses: dict[Shape, float] = {}
    for change in _changes(shape, settings):
        for tried in {shape: None, change(shape): None}.keys() - losses.keys():
            losses[tried] = fit(tried, _trial(lesson, f"CNN trials, {tried}"), slice(1)).loss
        shape = min(shape, change(shape), key=losses.__getitem__)
    labels = {name: vocabulary.values[name] for name in LABELS}
    trained = Trained.of(
        fit(shape, lesson, slice(None)), lesson, vocabulary.values["low"], labels=labels, **shape._asdict()
    )
    trained.facts.update(shape._asdict(), trials={str(tried): round(losses[tried], 4) for tried in sorted(losses)})
    training_loss, validation_loss = trained.facts["curve"][-1]
    if training_loss > _BY_HEART * validation_loss or len(dataset.training.numbers) < 2:
        return trained, []
    others = (_lesson(half, dataset, vocabulary, job) for half in dataset.training.halves()[::-1])
    lessons = (other._replace(name=f"Category CNN, without half {half}") for half, other in enumerate(others, 1))
    return trained, [fit(shape, other, slice(1)).model for other in lessons]


def _lesson(examples: Shards, dataset: Dataset, vocabulary: Vocabulary, job: Job) -> Lesson:
    lows = vocabulary.size("low")

    def loss(targets: Any, chances: Any) -> Any:
        by_low, by_high = ops.split(chances, [lows], axis=-1)
        return ranker_loss(targets[:, :1], by_low) + ranker_loss(targets, by_high)

    training, validation = (Examples(shards, "window", "levels") for shards in (examples, dataset.validation))
    lesson = Lesson.of("Category CNN", loss, training, validation, job.settings.categories.batch)
    return lesson._replace(
        training=lambda random: (
            (with_missing_labels(windows, random), targets) for windows, targets in lesson.training(random)
        )
    )


def _trial(lesson: Lesson, name: str) -> Lesson:
    """The lesson with short epochs."""
    return lesson._replace(
        name=name,
        training=lambda random: itertools.islice(lesson.training(random), _TRIAL_STEPS),
        steps_per_epoch=min(lesson.steps_per_epoch, _TRIAL_STEPS),
    )


def _channels_in(dataset: Dataset) -> tuple[str, ...]:
    given = np.isin(COLUMNS, ("low", "high"))
    for group in dataset.training.groups(["window"]):
        given |= group["window"].reshape(-1, len(COLUMNS)).any(axis=0)
    return tuple(dict.fromkeys(CHANNELS[column][0] for column in itertools.compress(COLUMNS, given)))


def _changes(first: Shape, settings: CnnLearning) -> Iterator[Any]:
    """Each change that is open to choice, as a function of the best shape so far."""
    for channel in first.channels[1:] if settings.channels is None else ():
        yield lambda shape, out=channel: shape._replace(channels=tuple(name for name in shape.channels if name != out))
    if settings.kernel_sizes is None:
        yield lambda shape: shape._replace(kernel_sizes=(6,) if len(shape.kernel_sizes) > 1 else _SEVERAL_SIZES)
    if settings.separable is None:
        yield lambda shape: shape._replace(separable=not shape.separable)
