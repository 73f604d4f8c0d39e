"""Finds the lifestyles for a bundle, and trains the network that names whole and unfinished days."""

from collections.abc import Iterator

import numpy as np

from wherenext.predict.day_tokens import MEANINGS, NO_RECORD, TO_COME
from wherenext.timeline.rows import Table
from wherenext_trainer.dataset.people import MIN_PEOPLE
from wherenext_trainer.dataset.preparation import Dataset
from wherenext_trainer.job import Job
from wherenext_trainer.lifestyles.cohort import gather
from wherenext_trainer.lifestyles.descriptions import describe
from wherenext_trainer.lifestyles.discovery import discover, shared_by
from wherenext_trainer.lifestyles.networks import Shape, build_network, device_network
from wherenext_trainer.lifestyles.settings import WEIGHT_DECAY, LifestyleSettings
from wherenext_trainer.models.fitting import Lesson, best_fit
from wherenext_trainer.models.ranker import ranker_loss
from wherenext_trainer.models.trained import Trained
from wherenext_trainer.settings import Plan

__all__ = ["device_network", "train_lifestyles"]

_HELD_OUT = 0.1
_UNFINISHED, _WITH_SILENCE = 0.5, 0.25  # The shares of the examples.
_VALIDATION_ROWS = 4000


def train_lifestyles(dataset: Dataset, settings: LifestyleSettings, job: Job) -> Trained | None:
    """`None` if there are too few days or people, or fewer than two lifestyles that enough people share."""
    job.report("Finding lifestyles", 0, 1)
    cohort = gather(dataset.people, settings.max_missing_h, settings.max_fortnights, job.seed)
    if lack := cohort.lack(settings):
        job.warn(f"{lack[0].upper()}{lack[1:]}.")
        return None
    labels = shared_by(discover(cohort, settings, job.seed), cohort, MIN_PEOPLE).labels
    job.report("Finding lifestyles", 1, 1)
    if not labels.any():
        job.warn(f"No lifestyles were kept: it takes two that each {MIN_PEOPLE} people have.")
        return None
    lifestyles, shape = describe(cohort, labels, MIN_PEOPLE), Shape.of(settings)

    everyone = np.unique(cohort.people)
    chosen = job.random("lifestyle split").choice(everyone, max(1, round(_HELD_OUT * len(everyone))), replace=False)
    held_out = np.isin(cohort.people, chosen)
    training, validation = (
        cohort.days[~held_out],
        np.resize(cohort.days[held_out], max(_VALIDATION_ROWS, held_out.sum())),
    )

    def batches(days: Table, random: np.random.Generator) -> Iterator[tuple[Table, Table]]:
        days = np.resize(random.permutation(days), -(-len(days) // settings.batch) * settings.batch)
        rows, targets = as_a_device_sees(cohort.unique[days], random), labels[days, np.newaxis].astype(np.int32)
        return zip(*(np.split(part, len(days) // settings.batch) for part in (rows, targets)), strict=True)

    lesson = Lesson(
        f"Lifestyle {settings.network}",
        ranker_loss,
        lambda random: batches(training, random),
        lambda: batches(validation, job.random("lifestyle validation")),
        len(training),
        -(-len(training) // settings.batch),
    )
    plans = [Plan(settings.epochs, settings.rate, WEIGHT_DECAY)]
    fitted = best_fit(lesson, lambda: build_network(shape, len(lifestyles)), plans, job, fine_tuning=False)
    # The few days held out would make each of them count for a point at the gate.
    lesson = lesson._replace(
        validation=lambda: batches(
            np.resize(job.random("gate").permutation(cohort.days), _VALIDATION_ROWS), job.random("gate")
        )
    )
    trained = Trained.of(fitted, lesson, MEANINGS, shape=shape._asdict(), lifestyles=[list(one) for one in lifestyles])
    trained.facts.update(network=settings.network, lifestyles=len(lifestyles), people=len(everyone))
    return trained


def as_a_device_sees(days: Table, random: np.random.Generator) -> Table:
    """Some of these days with a silence of up to half a day, and some cut off at an hour as today is."""
    hours, column = np.arange(24), (len(days), 1)
    begins = random.integers(-6, 24, column)
    silent = (hours >= begins) & (hours < begins + random.integers(1, 13, column))
    rows = np.where(silent & (random.random(column) < _WITH_SILENCE), NO_RECORD, days)
    ahead = (hours >= random.integers(3, 24, column)) & (random.random(column) < _UNFINISHED)
    return np.where(ahead, TO_COME, rows).astype(np.float32)
