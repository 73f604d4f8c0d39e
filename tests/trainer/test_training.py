import numpy as np
import pytest

from commands import refusal, run
from tracks import DAY, HOUR, LIMA, MONDAY
from wherenext import Engine, Settings, load_bundle
from wherenext.observations import History
from wherenext.predict.event_encoder import BUCKETS, SPANS
from wherenext.predict.event_model import EventModel
from wherenext_trainer.people import timeline_of
from wherenext_trainer.simulator import simulate_person

DAY_OF_A_FARMER = (("farmhouse", 0, 5), ("tractor", 5, 6), ("field", 6, 13), ("tractor", 13, 14), ("farmhouse", 14, 24))
LIKES = ("--stands-for", "tractor=car", "--stands-for", "farmhouse=home")


@pytest.fixture(scope="module")
def farmers(tmp_path_factory):
    rows = ["user,start,end,place,type,mode"]
    for farmer in range(24):
        for day in range(30):
            for word, *hours in DAY_OF_A_FARMER[bool(day) :]:
                start, end = (MONDAY + day * DAY + (29 if hour == 24 else hour) * HOUR for hour in hours)
                labels = ",,tractor" if word == "tractor" else f"{word} of farmer-{farmer},{word},"
                rows.append(f"farmer-{farmer},{start},{end},{labels}")
    (path := tmp_path_factory.mktemp("farmers") / "visits.csv").write_text("\n".join(rows))
    return path


def train(data, out, *options):
    result = run("wherenext-trainer", "train", data, "--out", out, "--tz", "America/Lima", *options)
    assert (result.returncode, result.stderr) == (0, "")
    return result.stdout


@pytest.fixture(scope="module")
def trained(farmers):
    train(farmers, out := farmers.with_name("farm.wnb"), *LIKES)
    return out


def test_a_teams_own_types_are_learnt(trained):
    engine = Engine(bundle=trained, tz=LIMA)
    engine.add_visit(MONDAY + 14 * HOUR, type="farmhouse")
    future = engine.futures(now=MONDAY + 15 * HOUR)[0]
    assert [(event.kind, event.type) for event in future.events[:2]] == [("trip", "tractor"), ("stay", "field")]
    assert abs(future.events[0].start.timestamp() - (MONDAY + DAY + 5 * HOUR)) < HOUR
    assert engine.bundle.event_types.by_name["farmhouse"] == "home"


def test_a_bundle_names_nobody(trained):
    assert b"farmer-" not in trained.read_bytes()


def test_the_same_seed_gives_the_same_bundle(farmers, trained, tmp_path):
    train(farmers, tmp_path / "again.wnb", *LIKES)
    assert (tmp_path / "again.wnb").read_bytes() == trained.read_bytes()


def test_what_the_data_cannot_train_comes_from_the_base(trained, tmp_path):
    folder = tmp_path / "people"
    run("wherenext-trainer", "simulate", "--out", folder, "--people", 8, "--days", 200, "--recording", "check-ins")
    assert "events: taken from the base" in train(folder, tmp_path / "b.wnb", "--base", trained)
    new, base = load_bundle(tmp_path / "b.wnb").models, load_bundle(trained).models
    assert (new["events"].tflite == base["events"].tflite, new["places"].tflite == base["places"].tflite) == (
        True,
        False,
    )


def test_bad_requests_give_one_line(farmers, tmp_path):
    (little := tmp_path / "little.csv").write_text(f"start,place\n{MONDAY},a\n")
    for arguments, cause in (
        (["train", farmers, "--out", tmp_path / "b.wnb"], "--stands-for tractor=MODE"),
        (["train", little, "--out", tmp_path / "b.wnb"], "too little to train on"),
        (["train", little, "--out", little], "only a .wnb file is replaced"),
        (["train", tmp_path / "absent", "--out", tmp_path / "b.wnb"], "absent"),
        (["simulate", "--out", tmp_path], "is not empty"),
    ):
        assert cause in refusal(run("wherenext-trainer", *arguments))


def test_the_int8_step_model_agrees_with_the_float_window_model():
    from wherenext_trainer.event_training import network_of

    model = EventModel(load_bundle())
    timeline = timeline_of(History(events=simulate_person(9, 30).events[:128]), Settings(), None, {})
    steps = model.encoder.steps(timeline.events, timeline.ledger.words.texts)
    logits = network_of(load_bundle()).windows.predict_on_batch(model.encoder.encode(steps)[np.newaxis])[0]
    for known in (1, 20, 128):
        prediction, exact = model.run(steps[:known])[-1], np.exp(logits[known - 1])
        durations, types = exact[:BUCKETS] / exact[:BUCKETS].sum(), exact[BUCKETS:].reshape(SPANS, -1)
        assert np.abs(np.cumsum(prediction.durations - durations)).max() < 0.05
        assert np.abs(prediction.next_types - types / types.sum(axis=1, keepdims=True)).max() < 0.08
