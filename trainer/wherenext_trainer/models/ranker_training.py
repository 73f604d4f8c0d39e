"""Trains the two rankers: of places, and then of categories, which blends the place ranker's view with the CNN's."""

from types import ModuleType
from typing import Any

import numpy as np

from wherenext.bundle import Bundle
from wherenext.bundle.runtime import Model
from wherenext.predict import categories, category_encoder, place_encoder, places
from wherenext.predict.category_cnn import Vocabulary
from wherenext_trainer.dataset.preparation import Dataset
from wherenext_trainer.dataset.shards import Examples, Shards
from wherenext_trainer.job import Job
from wherenext_trainer.models.category_network import cnn_of, with_missing_labels
from wherenext_trainer.models.fitting import Lesson, best_fit, predict, with_weights
from wherenext_trainer.models.ranker import build_ranker, ranker_loss
from wherenext_trainer.models.trained import Trained
from wherenext_trainer.settings import Learning

# How often the CNN's view is hidden, as it is from someone whose categories the bundle has never seen.
_UNFAMILIAR_FROM_NOTHING, _UNFAMILIAR_FROM_BASE = 0.5, 0.1


def ranker_of(encoder: ModuleType, model: Model | None) -> Any:
    """The float network for the place or the category encoder, with a bundle's weights or with new ones."""
    ranker = build_ranker(encoder.SLOTS, encoder.FEATURES, encoder.COMMON)
    return with_weights(ranker, model.weights) if model else ranker


def train_places(dataset: Dataset, base: Bundle | None, job: Job) -> Trained:
    examples = [Examples(shards, "place_row", "place") for shards in (dataset.training, dataset.validation)]
    start = base.models[places.MODEL_NAME] if base else None
    return _train("Place ranker", place_encoder, examples, start, job.settings.places, job)


def train_category_ranker(
    dataset: Dataset, by_place: Model, cnn: Model, strangers: list[Any], base: Bundle | None, job: Job
) -> Trained:
    """`strangers` may have a CNN for each half of the examples, as one that knows them would be trusted too much."""
    ranker, whole, lows = ranker_of(place_encoder, by_place), cnn_of(cnn), Vocabulary.of(cnn).size("low")
    hidden = _UNFAMILIAR_FROM_BASE if base else _UNFAMILIAR_FROM_NOTHING
    training, validation = (Shards(job.folder / f"{name} views") for name in ("training", "validation"))
    for half, network in zip(dataset.training.halves(), strangers or [whole, whole], strict=True):
        _add_views(half, training, (ranker, network), lows, hidden, job)
    _add_views(dataset.validation, validation, (ranker, whole), lows, hidden, job)
    examples = [Examples(shards, "row", "slot") for shards in (training, validation)]
    start = base.models[categories.MODEL_NAME] if base else None
    return _train("Category ranker", category_encoder, examples, start, job.settings.category_ranker, job)


def _train(
    name: str, encoder: ModuleType, examples: list[Examples], start: Model | None, settings: Learning, job: Job
) -> Trained:
    lesson = Lesson.of(name, ranker_loss, examples[0], examples[1], settings.batch)
    fitted = best_fit(lesson, lambda: ranker_of(encoder, start), settings.grid(), job, fine_tuning=bool(start))
    return Trained.of(fitted, lesson)


def _add_views(asked: Shards, done: Shards, networks: tuple[Any, Any], lows: int, hidden: float, job: Job) -> None:
    names = ("place_row", "window", "category_row", "lows", "highs", "place_slots", "category")
    for number in sorted(set(asked.numbers) - set(done.numbers)):
        place_rows, windows, rows, *links, slots = asked.read(number, names).values()
        by_place = predict(networks[0], place_rows) * (place_rows[:, :1] > 0)
        random = job.random("views", number)
        by_low, by_high = np.split(predict(networks[1], with_missing_labels(windows, random)), [lows], axis=1)
        draws = random.random((len(rows), 1))
        rows = rows.astype(np.float32)
        if len(rows):
            views = by_place, by_low * (draws >= hidden), by_high * (draws >= 0.8 * hidden)
            category_encoder.add_views(rows, category_encoder.Links(*links), *views)
        done.write(number, {"row": rows.astype(np.float16), "slot": slots})
