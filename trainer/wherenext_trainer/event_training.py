"""Trains the event LSTM."""

from collections.abc import Sequence

import numpy as np

from wherenext.bundle import Bundle
from wherenext.predict.event_encoder import Encoder
from wherenext.predict.event_model import MODEL_NAME
from wherenext_trainer.event_examples import Track, batches
from wherenext_trainer.event_network import EventNetwork
from wherenext_trainer.fitting import Report, Schedule, fit, load_weights

MIN_EXAMPLES = 200
_HELD_OUT = 0.1
_FEW_PEOPLE = 20


def network_of(bundle: Bundle) -> EventNetwork:
    """The float network that a bundle's event model was converted from."""
    model = bundle.models[MODEL_NAME]
    network = EventNetwork(Encoder(bundle.event_types, model.vocabulary))
    load_weights(network.windows, model.weights)
    return network


def train_events(
    tracks: Sequence[Track], encoder: Encoder, base: Bundle | None, random: np.random.Generator, report: Report
) -> tuple[EventNetwork, float]:
    """The trained network, and its loss for each validation event."""
    training, validation = _split([track for track in tracks if track.examples], random)
    network = EventNetwork(encoder)
    if base:
        network.start_from(network_of(base))
    steps = sum(1 for _ in batches(training, encoder, None))
    schedule = Schedule(14, steps, 6e-3)
    loss = fit(
        "Event LSTM",
        network.windows,
        network.loss,
        lambda: batches(training, encoder, random),
        batches(validation, encoder, None),
        schedule.fine_tuning(sum(track.examples for track in training)) if base else schedule,
        report,
    )
    return network, loss / max(1, sum(track.examples for track in validation))


def _split(tracks: list[Track], random: np.random.Generator) -> tuple[list[Track], list[Track]]:
    """Hold out whole people, or where there are few, the end of each one's history."""
    if len(tracks) < _FEW_PEOPLE:
        cuts = [round(len(track.steps) * (1 - _HELD_OUT)) for track in tracks]
        return (
            [track.part(0, cut) for track, cut in zip(tracks, cuts, strict=True)],
            [track.part(cut, len(track.steps)) for track, cut in zip(tracks, cuts, strict=True)],
        )
    shuffled, cut = [tracks[index] for index in random.permutation(len(tracks))], round(len(tracks) * _HELD_OUT)
    return shuffled[cut:], shuffled[:cut]
