from dataclasses import replace
from datetime import datetime, time
from types import SimpleNamespace

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

from wherenext import Engine, load_bundle
from wherenext.bundle.runtime import Model
from wherenext.observations import History
from wherenext.predict.day_tokens import TO_COME
from wherenext.predict.lifestyle import MODEL_NAME, LifestyleModel, lifestyles_of
from wherenext_converters.tflite import to_tflite
from wherenext_trainer.job import Job
from wherenext_trainer.lifestyles.networks import Shape, build_network
from wherenext_trainer.lifestyles.settings import NETWORKS, LifestyleSettings
from wherenext_trainer.lifestyles.training import device_network, train_lifestyles
from wherenext_trainer.models.fitting import flat_weights, predict
from wherenext_trainer.simulator import simulate_person

SETTINGS = LifestyleSettings(count=8, maps=2, epochs=10)


def converted(model):
    return Model(to_tflite(device_network(model)), model.vocabulary, model.weights, model.settings)


@pytest.fixture(scope="module")
def trained(people, tmp_path_factory):
    return train_lifestyles(SimpleNamespace(people=people), SETTINGS, Job(tmp_path_factory.mktemp("job")))


@pytest.fixture(scope="module")
def bundle(trained):
    return replace(load_bundle(), models={MODEL_NAME: converted(trained.model)})


def test_a_new_persons_days_are_named_whole_and_by_noon(bundle):
    life = simulate_person(99, 28, routine="office")
    engine = Engine(tz=life.zone)
    engine.add_history(History(events=life.events))
    model = LifestyleModel(engine._keeper.timeline, bundle)
    at_work = {lifestyle.name for lifestyle in lifestyles_of(bundle) if "work" in lifestyle.typical_day[12]}
    for hour in (time(12), time.max):
        right = [
            (model.guesses(day, datetime.combine(day, hour, life.zone).timestamp())[0].value in at_work)
            == (kind == "workday")
            for day, kind in life.day_kinds.items()
            if kind in ("workday", "weekend", "home office")
        ]
        assert np.mean(right) > 0.85


def test_an_unfinished_day_is_answered_with_less_confidence(trained, bundle):
    sure = np.array([bundle.models[MODEL_NAME](row[np.newaxis]).max() for row in trained.inputs[:1500]])
    ahead = (trained.inputs[:1500] == TO_COME).sum(axis=1)
    assert sure[ahead > 16].mean() < 0.6 < 0.8 < sure[ahead == 0].mean()


def test_the_default_network_is_small(bundle):
    assert len(bundle.models[MODEL_NAME].tflite) + bundle.models[MODEL_NAME].weights.nbytes < 110_000


def test_the_same_seed_gives_the_same_model(people, trained, tmp_path):
    again = train_lifestyles(SimpleNamespace(people=people), SETTINGS, Job(tmp_path)).model
    assert (again.weights.tobytes(), again.settings) == (trained.model.weights.tobytes(), trained.model.settings)


def test_too_few_people_give_no_model_and_a_message(people, tmp_path):
    told = []
    assert train_lifestyles(SimpleNamespace(people=people[:4]), SETTINGS, Job(tmp_path, warn=told.append)) is None
    assert "it takes 5 people and 200 different days" in told[0]


@pytest.mark.parametrize("name", NETWORKS)
def test_each_network_runs_as_int8_with_builtin_ops(name, cohort):
    shape, rows = Shape.of(LifestyleSettings(network=name)), cohort.unique[:20].astype(np.float32)
    network = build_network(shape, 3)
    network.layers[-2].kernel.assign(20 * network.layers[-2].kernel)  # Untrained, all chances would be near a third.
    model = converted(Model(b"", (), flat_weights(network), {"shape": shape._asdict(), "lifestyles": [None] * 3}))
    expected = predict(network, rows)
    assert (
        np.abs(np.concatenate([model(row[np.newaxis]) for row in rows]) - expected).max() < 0.2 * expected.std(0).max()
    )
    assert not any(
        op["op_name"].startswith("Flex") for op in Interpreter(model_content=model.tflite)._get_ops_details()
    )
