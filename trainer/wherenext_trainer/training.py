"""From examples to trained weights: each model that the data supports is trained, and the rest comes from a base."""

from dataclasses import asdict
from importlib.metadata import version

import keras
import msgspec

from wherenext.bundle import Bundle
from wherenext.errors import InputError
from wherenext.predict import categories, category_cnn, event_model, lifestyle, places
from wherenext.timeline.settings import Settings
from wherenext_trainer.dataset.preparation import Dataset
from wherenext_trainer.draft import Draft
from wherenext_trainer.job import Job
from wherenext_trainer.lifestyles.training import train_lifestyles
from wherenext_trainer.models.category_training import train_cnn
from wherenext_trainer.models.devices import use_devices
from wherenext_trainer.models.event_training import train_events
from wherenext_trainer.models.ranker_training import train_category_ranker, train_places
from wherenext_trainer.models.trained import Trained


def train(dataset: Dataset, timeline: Settings, base: Bundle | None, job: Job) -> Draft:
    """Train from a base's weights, or from nothing. The card says which models were trained."""
    if not (base or (dataset.encoder and dataset.vocabulary and dataset.has_places)):
        raise InputError("too little to train every model from nothing")
    devices = use_devices(mixed_precision=job.settings.mixed_precision)
    trained: dict[str, Trained] = {}
    inherited = base.models if base else {}
    if dataset.encoder:
        trained[event_model.MODEL_NAME] = train_events(dataset, dataset.encoder, base, job)
    if dataset.has_places:
        trained[places.MODEL_NAME] = train_places(dataset, base, job)
    if dataset.vocabulary:
        cnn, strangers = train_cnn(dataset, dataset.vocabulary, base, job)
        trained[category_cnn.MODEL_NAME] = cnn
        by_place = trained[places.MODEL_NAME].model if dataset.has_places else inherited[places.MODEL_NAME]
        trained[categories.MODEL_NAME] = train_category_ranker(dataset, by_place, cnn.model, strangers, base, job)
    if days := train_lifestyles(dataset, job.settings.lifestyles, job):
        trained[lifestyle.MODEL_NAME] = days
    card = {
        "people": dataset.amounts["people"],
        "data": {name: count for name, count in dataset.amounts.items() if name != "people"},
        "skipped_files": len(dataset.skipped),
        "seed": job.seed,
        "settings": msgspec.to_builtins(job.settings) | {"timeline": asdict(timeline)},
        "trained": {name: part.facts for name, part in trained.items()},
        "from_base": sorted(inherited.keys() - trained.keys()),
        "devices": devices,
        "versions": {name: version(name) for name in ("wherenext", "keras", keras.backend.backend())},
    }
    types = dataset.encoder.types if dataset.encoder else base.event_types  # type: ignore[union-attr]
    models = inherited | {name: part.model for name, part in trained.items()}
    samples = {name: (part.inputs, part.targets) for name, part in trained.items()}
    return Draft(Bundle(types, models, dataset.tables, timeline, card), samples)
