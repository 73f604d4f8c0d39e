"""Trains the event LSTM."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from wherenext.bundle import Bundle
from wherenext.predict.event_encoder import Encoder
from wherenext.predict.event_model import MODEL_NAME
from wherenext.timeline.rows import Table
from wherenext_trainer.dataset.preparation import Dataset
from wherenext_trainer.dataset.shards import Shards
from wherenext_trainer.dataset.tracks import batches, tracks_in
from wherenext_trainer.job import Job
from wherenext_trainer.models.event_network import EventNetwork, event_loss
from wherenext_trainer.models.fitting import Lesson, best_fit, with_weights
from wherenext_trainer.models.trained import Trained

_FROM_NOTHING = 1.6  # Times the epochs. What is rare is learnt last, such as a driver cycling home for once.


def network_of(bundle: Bundle) -> EventNetwork:
    """The float network of a bundle's event model."""
    model = bundle.models[MODEL_NAME]
    network = EventNetwork(Encoder(bundle.event_types, model.vocabulary))
    with_weights(network.windows, model.weights)
    return network


def train_events(dataset: Dataset, encoder: Encoder, base: Bundle | None, job: Job) -> Trained:
    settings = job.settings.events

    def stream(shards: Shards, random: np.random.Generator | None = None) -> Iterator[tuple[Table, Table]]:
        for tracks in tracks_in(shards, random):
            yield from batches(tracks, encoder, settings.batch, random)

    def build() -> Any:
        network = EventNetwork(encoder)
        if base:
            network.start_from(network_of(base))
        return network.windows

    counts = [int(np.count_nonzero(targets[..., -1] >= 0)) for _, targets in stream(dataset.training)]
    lesson = Lesson(
        "Event LSTM",
        event_loss,
        lambda random: stream(dataset.training, random),
        lambda: stream(dataset.validation),
        sum(counts),
        len(counts),
    )
    plans = [plan if base else plan._replace(epochs=round(plan.epochs * _FROM_NOTHING)) for plan in settings.grid()]
    return Trained.of(best_fit(lesson, build, plans, job, fine_tuning=bool(base)), lesson, encoder.purposes)
