"""From people's timelines to a bundle: each part that the data supports is trained, and the rest comes from a base."""

from collections.abc import Mapping, Sequence
from importlib.metadata import version
from typing import Any

import keras
import numpy as np

from wherenext.bundle import Bundle
from wherenext.bundle.runtime import Model
from wherenext.errors import InputError
from wherenext.predict import event_model, places
from wherenext.predict.event_encoder import Encoder
from wherenext.timeline.stays import TRIP
from wherenext_converters.tflite import to_tflite
from wherenext_trainer import event_training, place_training, vocabularies
from wherenext_trainer.event_examples import track_of
from wherenext_trainer.fitting import Report, flat_weights
from wherenext_trainer.people import PersonTimeline
from wherenext_trainer.place_examples import visits_of
from wherenext_trainer.population_counts import population_tables, tally


def train(
    people: Sequence[PersonTimeline],
    base: Bundle | None,
    *,
    seed: int = 0,
    stands_for: Mapping[str, str] | None = None,
    report: Report = lambda *_: None,
) -> Bundle:
    """Train from a base's weights, or from nothing. The bundle's card says which parts were trained."""
    keras.utils.set_random_seed(seed)
    random, people = np.random.default_rng(seed), [person for person in people if len(person.events)]
    encoder = Encoder(vocabularies.event_types(people, stands_for or {}), vocabularies.purposes(people))
    tracks = [track_of(person, encoder) for person in people]
    events, visits = sum(track.examples for track in tracks), sum(len(visits_of(person)[1:]) for person in people)
    # Visits with no trips between them would teach the LSTM that nobody travels.
    travels = any((person.events["kind"] == TRIP).any() for person in people)
    has_events, has_places = travels and events >= event_training.MIN_EXAMPLES, visits >= place_training.MIN_EXAMPLES
    if not (has_events or has_places if base else has_events and has_places):
        raise InputError(
            f"too little to train on: it takes {event_training.MIN_EXAMPLES} stays and trips with their lengths or "
            f"{place_training.MIN_EXAMPLES} visits with a place, and there are {events * travels} and {visits}"
        )
    models, trained = dict(base.models if base else {}), dict[str, Any]()
    if has_events:
        network, loss = event_training.train_events(tracks, encoder, base, random, report)
        tflite, weights = to_tflite(network.one_step()), flat_weights(network.windows)
        models[event_model.MODEL_NAME] = Model(tflite, encoder.purposes, weights)
        trained[event_model.MODEL_NAME] = {"examples": events, "validation_loss": round(loss, 4)}
    tables = dict(base.tables if base else {})
    if has_places:
        tallies = [tally(person) for person in people]
        examples = place_training.make_examples(people, tallies, tables, random, report)
        ranker, loss = place_training.train_places(examples, base, random, report)
        models[places.MODEL_NAME] = Model(to_tflite(ranker), (), flat_weights(ranker))
        trained[places.MODEL_NAME] = {"examples": len(examples.slots), "validation_loss": round(loss, 4)}
        tables = population_tables(tallies, tables)
    card = {
        "people": len(people),
        "seed": seed,
        "trained": trained,
        "from_base": sorted(models.keys() - trained.keys()),
        "versions": {name: version(name) for name in ("wherenext", "keras")},
    }
    types = base.event_types if base and not has_events else encoder.types
    return Bundle(types, models, tables, people[0].settings, card)
