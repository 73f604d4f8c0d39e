import json
import os
import signal
import subprocess
import sys
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from cohorts import LIKES, farmers_table, person, train
from commands import refusal, run
from tracks import DAY, HOUR, LIMA, MONDAY
from wherenext import BundleError, Engine, load_bundle
from wherenext.predict.event_encoder import BUCKETS, SPANS
from wherenext.predict.event_model import EventModel, Prediction
from wherenext_trainer.simulator import simulate_person


@pytest.fixture(scope="module")
def farmers(tmp_path_factory):
    (path := tmp_path_factory.mktemp("farmers") / "visits.csv").write_text(farmers_table(days=12))
    return path


@pytest.fixture(scope="module")
def trained(farmers):
    printed = train(farmers, out := farmers.with_name("farm.wnb"), *LIKES)
    assert "events: trained on" in printed
    assert "categories: taken from the base" in printed
    return out


def test_a_teams_own_types_are_learnt(trained):
    engine = Engine(bundle=trained, tz=LIMA)
    engine.add_visit(MONDAY + 14 * HOUR, type="farmhouse")
    future = engine.futures(now=MONDAY + 15 * HOUR)[0]
    assert [(event.kind, event.type) for event in future.events[:2]] == [("trip", "tractor"), ("stay", "field")]
    assert abs(future.events[0].start.timestamp() - (MONDAY + DAY + 5 * HOUR)) < HOUR
    assert engine.bundle.event_types.by_name["farmhouse"] == "home"
    assert engine.bundle.models["categories"].tflite == load_bundle().models["categories"].tflite


def test_inspect_prints_the_card(trained):
    card = json.loads(run("wherenext", "inspect", trained, "--json").stdout)
    assert (card["people"], card["data"]["trips"], card["settings"]["events"]["epochs"]) == (24, 24 * 24, 14)
    assert card["trained"]["places"]["int8_accuracy"] > 90
    assert "  tensorflow: " in run("wherenext", "inspect", trained).stdout


def test_a_run_that_is_killed_goes_on_and_gives_the_same_bundle(farmers, trained, tmp_path):
    out, program = tmp_path / "again.wnb", Path(sys.executable).with_name("wherenext-trainer")
    with subprocess.Popen(
        [program, "train", farmers, "--out", out, "--tz", "America/Lima", "--jobs", "1", *LIKES]
    ) as first:
        while not (tmp_path / "again.wnb.work" / "Place ranker.npz").exists():
            assert first.poll() is None
            time.sleep(0.01)
        first.send_signal(signal.SIGKILL)
    assert not out.exists()
    assert "Going on from the interrupted run" in train(farmers, out, *LIKES)
    assert out.read_bytes() == trained.read_bytes()
    assert list(tmp_path.iterdir()) == [out]


def test_jax_trains_on_two_devices_without_tensorflow_and_another_machine_converts(farmers, tmp_path):
    (tmp_path / "sitecustomize.py").write_text("import sys\nsys.modules['tensorflow'] = None")
    (settings := tmp_path / "settings.toml").write_text("mixed_precision = true\n[places]\nrate = [1e-9, 0.005]")
    machine = os.environ | {"PYTHONPATH": str(tmp_path), "XLA_FLAGS": "--xla_force_host_platform_device_count=2"}
    machine.pop("KERAS_BACKEND", None)
    assert "b.draft" in refusal(run("wherenext-trainer", "train", farmers, "--out", tmp_path / "b.wnb", env=machine))
    train(farmers, tmp_path / "b.draft", "--settings", settings, *LIKES, env=machine)
    assert run("wherenext-trainer", "convert", tmp_path / "b.draft", "--out", tmp_path / "b.wnb").returncode == 0
    card = load_bundle(tmp_path / "b.wnb").card
    assert (card["devices"], "jax" in card["versions"]) == (["cpu:0", "cpu:1"], True)
    assert card["trained"]["places"]["rate"] > 1e-4
    assert card["trained"]["events"]["int8_accuracy"] > 95


def test_a_run_on_jax_is_converted_by_a_process_of_its_own(tmp_path):
    (data := tmp_path / "visits.csv").write_text(
        "start,place\n" + "".join(f"{MONDAY + n * HOUR},p{n % 3}\n" for n in range(250))
    )
    assert "places: trained on" in train(data, tmp_path / "b.wnb", env=os.environ | {"KERAS_BACKEND": "jax"})
    assert load_bundle(tmp_path / "b.wnb").card["versions"].keys() >= {"jax", "tensorflow"}


def test_the_gate_refuses_a_model_that_conversion_has_spoilt(monkeypatch):
    from wherenext_trainer import conversion
    from wherenext_trainer.dataset.replay import Questioner
    from wherenext_trainer.draft import Draft

    starter = load_bundle()
    asked = Questioner(starter.settings, starter.tables, None).questions(
        person(simulate_person(1, 40).events), np.random.default_rng(0)
    )
    draft = Draft(replace(starter), {"places": (asked["place_row"].astype(np.float32), asked["place"])})
    honest = conversion.to_tflite

    def coarse(network):
        network.set_weights([np.sign(weights) * (np.abs(weights) > 0.5) for weights in saved])
        tflite = honest(network)
        network.set_weights(saved)
        return tflite

    saved = conversion.device_network(starter, "places").get_weights()
    monkeypatch.setattr(conversion, "to_tflite", coarse)
    with pytest.raises(BundleError, match="as int8 the model 'places' is right"):
        conversion.convert(draft)


def test_bad_requests_give_one_line_and_leave_nothing(farmers, tmp_path):
    (little := tmp_path / "little.csv").write_text(f"start,place\n{MONDAY},a\n")
    (settings := tmp_path / "settings.toml").write_text("[events]\nepoch = 3")
    out = ("--out", tmp_path / "b.wnb", "--jobs", 1)
    for arguments, cause in (
        (["train", farmers, *out], "--stands-for tractor=MODE"),
        (["train", little, *out], "too little to train on"),
        (["train", little, "--out", little], "only a .wnb file is replaced"),
        (["train", tmp_path / "absent", *out], "absent"),
        (["train", tmp_path, *out], "inside the data"),
        (["train", farmers, *out, "--settings", settings], "unknown field `epoch`"),
        (["convert", little, *out[:2]], "not a whole draft"),
        (["simulate", "--out", tmp_path], "is not empty"),
    ):
        assert cause in refusal(run("wherenext-trainer", *arguments))
    assert set(tmp_path.iterdir()) == {little, settings}


def test_the_int8_step_model_agrees_with_the_float_window_model():
    from wherenext_trainer.models.event_training import network_of

    model, someone = EventModel(load_bundle()), person(simulate_person(9, 30).events[:128])
    steps = model.encoder.steps(someone.events, someone.words.texts)
    logits = network_of(load_bundle()).windows.predict_on_batch(model.encoder.encode(steps)[np.newaxis])[0]
    for known in (1, 20, 128):
        prediction, exact = Prediction.of(model.run(steps[:known])[-1]), np.exp(logits[known - 1])
        durations, types = exact[:BUCKETS] / exact[:BUCKETS].sum(), exact[BUCKETS:].reshape(SPANS, -1)
        assert np.abs(np.cumsum(prediction.durations - durations)).max() < 0.05
        assert np.abs(prediction.next_types - types / types.sum(axis=1, keepdims=True)).max() < 0.08
