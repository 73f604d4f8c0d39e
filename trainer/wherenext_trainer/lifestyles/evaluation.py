"""The paper's two experiments, its seven measures, and its tests of whether the models differ."""

from collections.abc import Callable, Mapping
from typing import NamedTuple

import numpy as np
from scikit_posthocs import posthoc_nemenyi_friedman
from scipy.stats import friedmanchisquare, rankdata
from sklearn import metrics
from sklearn.model_selection import KFold

from wherenext.timeline.rows import Table
from wherenext_trainer.lifestyles.baselines import Classifier
from wherenext_trainer.lifestyles.cohort import Cohort

MEASURES = ("accuracy", "precision", "recall", "F1", "kappa", "Jaccard", "Hamming loss")

Scores = dict[str, Table]  # For each model, a row of `MEASURES` for each fold.


class Fold(NamedTuple):
    """Indices of unique days. No day is on both sides."""

    training: Table
    test: Table


class Ranking(NamedTuple):
    """Friedman's test, each model's mean rank with 1 the best, and Nemenyi's p-value for each pair."""

    statistic: float
    p_value: float
    ranks: dict[str, float]
    pairs: Table


def five_folds(cohort: Cohort, seed: int) -> list[Fold]:
    return [Fold(*sides) for sides in KFold(5, shuffle=True, random_state=seed).split(cohort.unique)]


def folds_by_person(cohort: Cohort) -> list[Fold]:
    """A day that the person has in common with others, such as one spent all at home, is not trained on."""
    owns = (np.unique(cohort.days[cohort.people == person]) for person in np.unique(cohort.people))
    return [Fold(np.setdiff1d(np.arange(len(cohort.unique)), own), own) for own in owns]


def evaluate(
    models: Mapping[str, Classifier], days: Table, labels: Table, folds: list[Fold], report: Callable[[int, int], None]
) -> Scores:
    rows: dict[str, list[list[float]]] = {name: [] for name in models}
    for done, (training, test) in enumerate(folds):
        report(done, len(folds))
        known = np.unique(labels[training])
        for name, classify in models.items():
            guesses = (
                classify(days[training], labels[training], days[test]) if len(known) > 1 else known.repeat(len(test))
            )
            rows[name].append(measure(labels[test], guesses))
    report(len(folds), len(folds))
    return {name: np.array(own) for name, own in rows.items()}


def measure(truth: Table, guesses: Table) -> list[float]:
    """Means over the lifestyles that occur or are guessed. Kappa is NaN where that is only one."""
    precision, recall, f1, _ = metrics.precision_recall_fscore_support(truth, guesses, average="macro", zero_division=0)
    several = len(np.union1d(truth, guesses)) > 1
    return [
        metrics.accuracy_score(truth, guesses),
        precision,
        recall,
        f1,
        metrics.cohen_kappa_score(truth, guesses) if several else np.nan,
        metrics.jaccard_score(truth, guesses, average="macro", zero_division=0),
        metrics.hamming_loss(truth, guesses),
    ]


def rank(scores: Scores) -> Ranking:
    """By accuracy, with each fold as a block."""
    accuracy = np.column_stack([own[:, 0] for own in scores.values()])
    statistic, p_value = friedmanchisquare(*accuracy.T)
    ranks = dict(zip(scores, rankdata(-accuracy, axis=1).mean(axis=0).tolist(), strict=True))
    return Ranking(float(statistic), float(p_value), ranks, posthoc_nemenyi_friedman(accuracy).to_numpy())
