"""Turns a draft into a bundle, behind a gate: no model may lose more than a point of accuracy as int8."""

from dataclasses import replace
from importlib.metadata import version
from typing import Any

import numpy as np

from wherenext.bundle import Bundle
from wherenext.bundle.runtime import Model
from wherenext.errors import BundleError
from wherenext.predict import categories, category_cnn, category_encoder, event_model, lifestyle, place_encoder, places
from wherenext.predict.event_encoder import BUCKETS, SPANS
from wherenext.predict.event_model import STATE
from wherenext.timeline.rows import Table
from wherenext_converters.tflite import to_tflite
from wherenext_trainer.draft import Draft
from wherenext_trainer.lifestyles import training as lifestyle_training
from wherenext_trainer.models.category_network import cnn_of
from wherenext_trainer.models.event_training import network_of
from wherenext_trainer.models.fitting import predict
from wherenext_trainer.models.ranker_training import ranker_of

MAX_DROP = 1.0


def device_network(bundle: Bundle, name: str) -> Any:
    """One of a bundle's models with its float weights, in the form that a device runs."""
    model = bundle.models[name]
    match name:
        case event_model.MODEL_NAME:
            return network_of(bundle).one_step()
        case category_cnn.MODEL_NAME:
            return cnn_of(model)
        case lifestyle.MODEL_NAME:
            return lifestyle_training.device_network(model)
    return ranker_of({places.MODEL_NAME: place_encoder, categories.MODEL_NAME: category_encoder}[name], model)


def convert(draft: Draft) -> Bundle:
    """The bundle, with each new model's accuracy as float and as int8 on its card."""
    bundle, models = draft.bundle, dict(draft.bundle.models)
    card: dict[str, Any] = bundle.card | {
        "trained": {},
        "versions": bundle.card["versions"] | {"tensorflow": version("tensorflow")},
    }
    for name, (inputs, targets) in draft.samples.items():
        network, model = device_network(bundle, name), models[name]
        models[name] = Model(to_tflite(network), model.vocabulary, model.weights, model.settings)
        if name == event_model.MODEL_NAME:
            logits = network_of(bundle).windows.predict_on_batch(inputs)[..., BUCKETS:]
            scores = _next_type_accuracy(logits, targets), _next_type_accuracy(_stepped(models[name], inputs), targets)
        else:
            classes = category_cnn.Vocabulary.of(model).size("low") if name == category_cnn.MODEL_NAME else None
            outputs = predict(network, inputs), np.concatenate([models[name](row[np.newaxis]) for row in inputs])
            scores = (
                _accuracy(outputs[0][:, :classes], targets[:, 0]),
                _accuracy(outputs[1][:, :classes], targets[:, 0]),
            )
        if not scores[0] - scores[1] <= MAX_DROP:
            raise BundleError(
                f"no bundle was written: as int8 the model {name!r} is right {scores[1]:.1f}% of the time, against "
                f"{scores[0]:.1f}% as float, and it may lose {MAX_DROP:g} point"
            )
        accuracy = {"float_accuracy": round(scores[0], 2), "int8_accuracy": round(scores[1], 2)}
        card["trained"][name] = bundle.card["trained"][name] | accuracy
    return replace(bundle, models=models, card=card)


def _stepped(model: Model, windows: Table) -> Table:
    """The chances of the next types at each event, with the state carried from step to step as on a device."""
    chances = []
    for window in windows:
        output = np.zeros(STATE, np.float32)
        for event in window:
            output = model(np.concatenate([event, output[:STATE]])[np.newaxis])[0]
            chances.append(output[STATE + BUCKETS :])
    return np.reshape(chances, (*windows.shape[:2], -1))


def _next_type_accuracy(scores: Table, targets: Table) -> float:
    """Of the next type, given the span that the event's length fell in."""
    buckets, following = targets.reshape(-1, 2).astype(int).T
    by_span = scores.reshape(len(buckets), SPANS, -1)
    return _accuracy(by_span[np.arange(len(buckets)), buckets // (BUCKETS // SPANS)], following)


def _accuracy(scores: Table, truth: Table) -> float:
    return 100 * float(np.mean((scores.argmax(axis=1) == truth)[truth >= 0]))
