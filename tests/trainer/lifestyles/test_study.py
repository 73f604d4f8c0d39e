import csv

import numpy as np
import pytest

from commands import refusal, run
from wherenext.predict.day_tokens import TOKENS
from wherenext_trainer.lifestyles.baselines import MAJORITY, baselines
from wherenext_trainer.lifestyles.evaluation import MEASURES, five_folds, folds_by_person, measure, rank
from wherenext_trainer.lifestyles.learner import Learner
from wherenext_trainer.lifestyles.networks import Shape
from wherenext_trainer.lifestyles.settings import LifestyleSettings

SETTINGS = LifestyleSettings(epochs=8)


def errands(count, seed):
    """Days of one outing at any time, labelled by its kind."""
    random, days = np.random.default_rng(seed), np.full((count, 24), TOKENS["home"], np.uint8)
    labels = random.choice(3, count, p=(0.5, 0.25, 0.25))
    for day, label, hour in zip(days, labels, random.integers(6, 16, count), strict=True):
        day[hour : hour + random.integers(3, 8)] = TOKENS[("work", "shop", "sport")[label]]
    return days, labels


def test_no_day_is_on_both_sides_of_a_fold(cohort):
    by_person = folds_by_person(cohort)
    assert sum(len(fold.test) for fold in by_person) > len(cohort.unique)  # Some people have days in common.
    for person, fold in zip(np.unique(cohort.people), by_person, strict=True):
        assert set(fold.test) == set(cohort.days[cohort.people == person])
    for fold in (*by_person, *five_folds(cohort, 0)):
        known, asked = ({day.tobytes() for day in cohort.unique[side]} for side in fold)
        assert (len(known & asked), len(known | asked)) == (0, len(cohort.unique))
    assert sorted(np.concatenate([fold.test for fold in five_folds(cohort, 0)])) == list(range(len(cohort.unique)))


def test_the_measures_on_a_case_worked_by_hand():
    found = dict(zip(MEASURES, measure(np.array([0, 0, 0, 1]), np.array([0, 0, 1, 1])), strict=True))
    expected = [3 / 4, 3 / 4, 5 / 6, 11 / 15, 1 / 2, 7 / 12, 1 / 4]
    assert found == pytest.approx(dict(zip(MEASURES, expected, strict=True)))


def test_the_tests_tell_a_better_model_from_two_equal_ones():
    random = np.random.default_rng(0)
    ranking = rank({name: random.normal(mean, 0.02, (30, 7)) for name, mean in (("a", 0.5), ("b", 0.7), ("c", 0.5))})
    assert ranking.ranks["b"] == 1
    assert max(ranking.p_value, ranking.pairs[0, 1]) < 0.001 < 0.05 < ranking.pairs[0, 2]


@pytest.mark.parametrize("name", baselines(SETTINGS, 0))
def test_each_baseline_learns(name):
    (days, labels), (asked, truth) = errands(150, 0), errands(40, 1)
    guesses = baselines(SETTINGS, 0)[name](days, labels, asked)
    assert not guesses.any() if name == MAJORITY else np.mean(guesses == truth) > 0.9


def test_a_network_keeps_nothing_from_one_fold_to_the_next():
    (days, labels), (asked, truth) = errands(300, 0), errands(40, 1)
    learner, noise = (
        Learner(Shape.of(SETTINGS), SETTINGS, labels, 0),
        np.random.default_rng(0).integers(0, 34, (99, 24)),
    )
    first = learner(days, labels, np.vstack([asked, noise]))
    assert np.mean(first[:40] == truth) > 0.9
    assert np.mean(learner(days, (labels + 1) % 3, asked) == truth) < 0.1
    assert np.array_equal(learner(days, labels, np.vstack([asked, noise])), first)


def visit_table(lives, path):
    with path.open("w", newline="") as file:
        rows = [(life.name, e.start, e.end, e.place, e.type, e.mode) for life in lives for e in life.events]
        csv.writer(file).writerows([("user", "start", "end", "place", "type", "mode"), *rows])
    return path


def study(data, out, *options):
    return run("wherenext-trainer", "lifestyles", data, "--out", out, "--tz", "UTC", "--jobs", 1, *options)


def test_the_command_writes_the_tables_and_pictures(lives, tmp_path, monkeypatch):
    monkeypatch.setenv("KERAS_BACKEND", "jax")
    (settings := tmp_path / "quick.toml").write_text('[lifestyles]\ncompared = ["CNN"]\nmaps = 2\nngram = 4')
    result = study(
        visit_table(lives[:8], tmp_path / "visits.csv"), out := tmp_path / "study", "--count", 4, "--settings", settings
    )
    assert (result.returncode, result.stderr) == (0, "")
    assert (out / "study.md").read_text() in result.stdout
    tables = {path.stem: list(csv.DictReader(path.read_text().splitlines())) for path in out.glob("*.csv")}
    assert {row["lifestyle"] for row in tables["days"]} == {row["name"] for row in tables["lifestyles"]}
    assert [len(tables[name]) for name in ("lifestyles", "nemenyi", "folds")] == [4, 12, 13 * (5 + 8)]
    accuracy = {row["model"]: float(row["accuracy"]) for row in tables["five_folds"]}
    assert accuracy["CNN"] > accuracy[MAJORITY] + 20
    assert all((out / f"{name}.png").read_bytes().startswith(b"\x89PNG") for name in ("map", "index", "days"))
    assert not any(b"sim" in path.read_bytes() for path in out.glob("*.csv"))


def test_the_command_says_what_is_wrong(lives, tmp_path):
    data = visit_table(lives[:2], tmp_path / "visits.csv")
    assert "it takes 5 people and 200 different days, and there are 2 and" in refusal(study(data, tmp_path / "study"))
    assert "is not a folder" in refusal(study(data, data / "study"))
    assert "is inside the data" in refusal(study(tmp_path, tmp_path / "study"))
    assert list(tmp_path.iterdir()) == [data]
