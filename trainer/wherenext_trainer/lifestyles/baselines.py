"""What the networks are compared with: naive Bayes and SVMs on n-grams, and an HMM for each lifestyle."""

import functools
import logging
from collections.abc import Callable
from typing import Any

import numpy as np
from hmmlearn.hmm import CategoricalHMM
from sklearn.base import clone
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer
from sklearn.naive_bayes import MultinomialNB
from sklearn.svm import SVC, LinearSVC

from wherenext.predict.day_tokens import MEANINGS
from wherenext.timeline.rows import Table
from wherenext_trainer.lifestyles.settings import LifestyleSettings

Classifier = Callable[[Table, Table, Table], Table]  # From training days, their labels and test days to guesses.

MAJORITY = "Majority"
_HMM_ROUNDS = 5
_PSEUDOCOUNT = 0.02


def baselines(settings: LifestyleSettings, seed: int) -> dict[str, Classifier]:
    """By the paper's names."""
    logging.getLogger("hmmlearn").setLevel(logging.ERROR)  # It warns of small lifestyles, despite the priors.
    cost = settings.svm_cost
    learners = {
        "NB": MultinomialNB(alpha=0.01),
        "LSVM": SVC(C=cost, kernel="linear"),
        "RSVM": SVC(C=cost, kernel="rbf"),
        "PSVM": SVC(C=cost, kernel="poly", coef0=1.0),
        "SVC": LinearSVC(C=cost, random_state=seed, max_iter=10_000),
    }
    return {
        **{
            f"{name} {terms}": functools.partial(_by_ngrams, learner, settings.ngram, terms == "TF-IDF")
            for name, learner in learners.items()
            for terms in ("TF", "TF-IDF")
        },
        "HMM": functools.partial(_by_hmms, settings.hmm_states),
        MAJORITY: lambda _, labels, asked: np.full(len(asked), np.bincount(labels).argmax()),
    }


def _by_ngrams(learner: Any, longest: int, idf: bool, days: Table, labels: Table, asked: Table) -> Table:
    known, unknown = _ngram_counts(longest, days.tobytes(), asked.tobytes())
    weights = TfidfTransformer(use_idf=idf).fit(known)
    return np.asarray(clone(learner).fit(weights.transform(known), labels).predict(weights.transform(unknown)))


@functools.lru_cache(1)
def _ngram_counts(longest: int, days: bytes, asked: bytes) -> tuple[Any, Any]:
    """Ten baselines share these in each fold. Tokens are shifted to letters, as scikit-learn would squeeze spaces."""
    known, unknown = ((np.frombuffer(part, np.uint8) + ord("A")).view("S24").tolist() for part in (days, asked))
    counter = CountVectorizer(analyzer="char", ngram_range=(1, longest), lowercase=False)
    return counter.fit_transform(known), counter.transform(unknown)


def _by_hmms(states: int, days: Table, labels: Table, asked: Table) -> Table:
    """The lifestyle whose HMM finds the day likeliest."""
    lifestyles = np.unique(labels)
    hmms = [_hmm(states, days[labels == lifestyle].tobytes()) for lifestyle in lifestyles]
    return np.asarray(lifestyles[np.argmax([[hmm.score(day[:, np.newaxis]) for day in asked] for hmm in hmms], axis=0)])


@functools.lru_cache(256)
def _hmm(states: int, tokens: bytes) -> Any:
    """The states start as the parts of the day in turn, so nothing is left to chance.

    Leaving out a person changes only the lifestyles that they have, so the others' HMMs are kept.
    """
    days, prior = np.frombuffer(tokens, np.uint8).reshape(-1, 24), 1 + _PSEUDOCOUNT
    hmm = CategoricalHMM(
        states, prior, prior, emissionprob_prior=prior, n_features=len(MEANINGS), n_iter=_HMM_ROUNDS, init_params="",
        implementation="scaling",
    )  # fmt: skip
    hours = ((np.arange(states) + 0.5) * 24 / states).astype(int)
    counts = {
        "startprob_": np.eye(states)[0],
        "transmat_": np.eye(states) + np.eye(states, k=1),
        "emissionprob_": np.array([np.bincount(days[:, hour], minlength=len(MEANINGS)) for hour in hours]),
    }
    for name, table in counts.items():
        setattr(hmm, name, (table + _PSEUDOCOUNT) / (table + _PSEUDOCOUNT).sum(axis=-1, keepdims=True))
    return hmm.fit(days.reshape(-1, 1), [24] * len(days))
