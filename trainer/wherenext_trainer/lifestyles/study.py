"""The whole study on one cohort: discovery, then every model in both experiments."""

import functools
from typing import NamedTuple

from wherenext.predict.lifestyle import Lifestyle
from wherenext_trainer.job import Report
from wherenext_trainer.lifestyles.baselines import MAJORITY, Classifier, baselines
from wherenext_trainer.lifestyles.cohort import Cohort
from wherenext_trainer.lifestyles.descriptions import describe
from wherenext_trainer.lifestyles.discovery import Discovery, discover
from wherenext_trainer.lifestyles.evaluation import Ranking, Scores, evaluate, five_folds, folds_by_person, rank
from wherenext_trainer.lifestyles.learner import Learner
from wherenext_trainer.lifestyles.networks import Shape
from wherenext_trainer.lifestyles.settings import LifestyleSettings


class Study(NamedTuple):
    """`ranking` is of the scores on new people."""

    cohort: Cohort
    found: Discovery
    lifestyles: list[Lifestyle]
    new_days: Scores
    new_people: Scores
    ranking: Ranking


def run_study(cohort: Cohort, settings: LifestyleSettings, seed: int, report: Report) -> Study:
    report("Finding lifestyles", 0, 1)
    found = discover(cohort, settings, seed)
    report("Finding lifestyles", 1, 1)
    shape, labels = Shape.of(settings), found.labels
    models: dict[str, Classifier] = {
        name: Learner(shape._replace(network=name), settings, labels, seed) for name in settings.compared
    }
    models |= baselines(settings, seed)
    new_days, new_people = (
        evaluate(models, cohort.unique, labels, folds, functools.partial(report, name))
        for name, folds in (("Five folds", five_folds(cohort, seed)), ("New people", folds_by_person(cohort)))
    )
    ranking = rank({name: own for name, own in new_people.items() if name != MAJORITY})
    return Study(cohort, found, describe(cohort, labels), new_days, new_people, ranking)
