"""Lifestyles: how stable and how true they are, what discovery costs, and what a device pays and gets.

python benchmarks/lifestyles.py agreement SHARED
python benchmarks/lifestyles.py routines
python benchmarks/lifestyles.py hourly SHARED
python benchmarks/lifestyles.py paper SHARED
python benchmarks/lifestyles.py scale UNIQUE_DAYS
python benchmarks/lifestyles.py device [BUNDLE]
python benchmarks/lifestyles.py calibration
"""

import itertools
import resource
import sys
import tempfile
import time
from datetime import date
from pathlib import Path
from types import SimpleNamespace

import numpy as np
from timing import best_cpu_s

from wherenext import Settings, load_bundle
from wherenext.observations import History
from wherenext.predict.day_tokens import MEANINGS, TO_COME
from wherenext.predict.lifestyle import EPOCH, LifestyleModel
from wherenext.timeline.builder import Timeline
from wherenext_trainer.dataset.people import Recipe, sources_in
from wherenext_trainer.lifestyles.cohort import Cohort, gather
from wherenext_trainer.lifestyles.discovery import discover
from wherenext_trainer.lifestyles.settings import LifestyleSettings
from wherenext_trainer.simulator import ROUTINES, phone_fixes, simulate_person

METHODS = {"default": LifestyleSettings(count=14), "paper's": LifestyleSettings(count=14, likeness=0, maps=1)}
FIRST_SEED = 5000  # The settings were chosen on other people.


def studentlife(shared):
    sources = sources_in([Path(shared) / "data/studentlife-gps"], None)
    return gather((person for source in sources for person in Recipe().people(source)), 24)


def diarists(seeds):
    for life in map(simulate_person, seeds):
        yield Recipe(zone=life.zone).person(life.name, History(events=life.events))


def agreement(shared):
    from sklearn.metrics import adjusted_mutual_info_score, adjusted_rand_score

    lives = {}
    for seed in range(FIRST_SEED, FIRST_SEED + 64):
        life = simulate_person(seed, 70)
        person = Recipe().person(life.name, History(phone_fixes(life, seed, interval_s=1200)))
        lives[person.identity] = life, person
    simulated = gather((person for _, person in lives.values()), 24)
    days = [
        (lives[who][0], date.fromordinal(EPOCH + day))
        for who, day in zip(simulated.people, simulated.dates, strict=True)
    ]
    planted = {
        "kind of day": np.array([life.day_kinds.get(day, "") for life, day in days]),
        "routine": np.array([life.routine for life, _ in days]),
    }
    for name, cohort, truths in (("StudentLife", studentlife(shared), {}), ("simulated", simulated, planted)):
        print(f"{name}: {len(set(cohort.people))} people, {len(cohort.days):,} days")
        for method, settings in METHODS.items():
            runs = [discover(cohort, settings, seed).labels[cohort.days] for seed in range(5)]
            pairs = [adjusted_rand_score(*pair) for pair in itertools.combinations(runs, 2)]
            print(f"  {method}: ARI between 5 seeds {np.mean(pairs):.2f} ({min(pairs):.2f} to {max(pairs):.2f})")
            for what, truth in truths.items():
                scores = (adjusted_rand_score, adjusted_mutual_info_score, purity)
                ari, ami, pure = (np.mean([score(truth, run) for run in runs]) for score in scores)
                chance = purity(truth, 0 * runs[0])
                print(f"    {what}: ARI {ari:.2f}, AMI {ami:.2f}, purity {pure:.0%} (as one group {chance:.0%})")


def purity(truth, labels):
    return sum(np.unique(truth[labels == each], return_counts=True)[1].max() for each in set(labels)) / len(truth)


def routines():
    """A routine belongs to a person and a lifestyle to a day. Does someone's mix of lifestyles give their routine?"""
    from sklearn.model_selection import LeaveOneOut, cross_val_score
    from sklearn.neighbors import NearestCentroid

    lives = [simulate_person(FIRST_SEED + seed, 42, routine=routine) for seed, routine in enumerate(ROUTINES * 15)]
    people = [Recipe(zone=life.zone).person(life.name, History(events=life.events)) for life in lives]
    cohort = gather(people, 24)
    labels = discover(cohort, METHODS["default"], 0).labels[cohort.days]
    counts = np.array([np.bincount(labels[cohort.people == person.identity], minlength=14) for person in people])
    mixes, truth = np.sqrt(counts / counts.sum(axis=1, keepdims=True)), [life.routine for life in lives]
    right = cross_val_score(NearestCentroid(), mixes, truth, cv=LeaveOneOut()).mean()
    print(f"{len(lives)} people, as many of each of {len(ROUTINES)} routines: {right:.0%} are told from their mix")


def hourly(shared):
    """A baseline that the paper lacks: unlike n-grams, it sees at which hour things happen."""
    from sklearn.linear_model import LogisticRegression

    from wherenext_trainer.lifestyles.evaluation import evaluate, five_folds, folds_by_person

    def classify(days, labels, asked):
        return LogisticRegression(C=3, max_iter=300).fit(days, labels).predict(asked)

    cohort = studentlife(shared)
    labels, rows = discover(cohort, METHODS["default"], 0).labels, np.eye(len(MEANINGS))[cohort.unique]
    rows = rows.reshape(len(rows), -1)
    for name, folds in (("five folds", five_folds(cohort, 0)), ("new people", folds_by_person(cohort))):
        scores = evaluate({"": classify}, rows[:, rows.any(axis=0)], labels, folds, lambda *_: None)[""]
        print(f"Logistic regression on each hour's token, {name}: {scores[:, 0].mean():.1%}")


def paper(shared):
    """Five folds on lifestyles found by the paper's own method, where a day's hours have no say."""
    from wherenext_trainer.lifestyles.baselines import baselines
    from wherenext_trainer.lifestyles.evaluation import evaluate, five_folds
    from wherenext_trainer.lifestyles.learner import Learner
    from wherenext_trainer.lifestyles.networks import Shape

    cohort, settings = studentlife(shared), METHODS["paper's"]
    labels = discover(cohort, settings, 0).labels
    models = {"CLSTM": Learner(Shape.of(settings), settings, labels, 0)} | baselines(settings, 0)
    for name, scores in evaluate(models, cohort.unique, labels, five_folds(cohort, 0), lambda *_: None).items():
        print(f"{name}: {scores[:, 0].mean():.1%}")


def scale(unique_days):
    """Simulated people, and as many copies of them as it takes, each day shifted and with three hours changed."""
    wanted, random, first = int(unique_days), np.random.default_rng(0), gather(diarists(range(520)), 24)
    days, tokens = [], first.unique[first.days]
    while len(np.unique(np.concatenate([*days, tokens]), axis=0)) < wanted:
        hours = np.clip(np.arange(24) + random.integers(-1, 2, (len(tokens), 1)), 0, 23)
        days.append(copy := np.take_along_axis(tokens, hours, axis=1))
        np.put_along_axis(
            copy, random.integers(6, 24, (len(copy), 3)), random.choice(tokens.ravel(), (len(copy), 3)), 1
        )
    lived, copies = np.concatenate([tokens, *days]), range(len(days) + 1)
    people = np.concatenate([first.people + copy for copy in copies])
    fortnights = np.concatenate([first.fortnights + copy * len(tokens) for copy in copies])
    # The cohort ends with the person who has the last of the unique days wanted.
    last = np.sort(np.unique(lived, axis=0, return_index=True)[1])[wanted - 1]
    count = np.flatnonzero(people == people[last])[-1] + 1
    unique, indices = np.unique(lived[:count], axis=0, return_inverse=True)
    cohort = Cohort(
        unique, indices.ravel(), people[:count], np.resize(first.dates, count), fortnights[fortnights[:, -1] < count]
    )
    wall_s, cpu_s = time.perf_counter(), time.process_time()
    found = discover(cohort, LifestyleSettings(), 0)
    print(
        f"{len(unique):,} unique days to {found.labels.max() + 1} lifestyles: {time.perf_counter() - wall_s:.0f} s, "
        f"{time.process_time() - cpu_s:.0f} s of CPU, {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1e6:.2f} GB"
    )


def device(path=None):
    bundle = load_bundle(path)
    for days in (40, 3650):
        life = simulate_person(1, days, routine="office")
        timeline = Timeline(Settings(), life.zone, bundle.event_types.by_name)
        timeline.add_history(History(events=life.events[:-60]))
        model, after_event = LifestyleModel(timeline, bundle), []

        def ask(model=model, timeline=timeline):
            now = float(timeline.events[-1]["end"])
            return model.guesses(model.last_whole_day(now), now), model.guesses(model.today(now), now)

        for event in life.events[-60:]:
            timeline.add_event(event)
            len(timeline.events)
            after_event.append(best_cpu_s(ask, 1))
        new_us, again_us = np.median(after_event) * 1e6, best_cpu_s(ask, 5, 50) * 1e6
        print(f"{days} days: yesterday and today take {new_us:.0f} us after a new event, {again_us:.0f} us again")


def calibration():
    """Trains on some people, and asks about those that it held out at several hours of their days."""
    from wherenext_trainer.job import Job
    from wherenext_trainer.lifestyles.training import device_network, train_lifestyles
    from wherenext_trainer.models.fitting import predict

    with tempfile.TemporaryDirectory() as folder:
        people = SimpleNamespace(people=diarists(range(FIRST_SEED, FIRST_SEED + 150)))
        trained = train_lifestyles(people, METHODS["default"], Job(Path(folder)))
    chances, known = predict(device_network(trained.model), trained.inputs), (trained.inputs != TO_COME).sum(axis=1)
    for low, high in ((3, 8), (9, 13), (14, 18), (19, 23), (24, 24)):
        own = (low <= known) & (known <= high)
        right = np.mean(chances[own].argmax(axis=1) == trained.targets[own, 0])
        print(f"{low} to {high} hours known: right {right:.0%}, mean confidence {chances[own].max(axis=1).mean():.0%}")


if __name__ == "__main__":
    {job.__name__: job for job in (agreement, routines, hourly, paper, scale, device, calibration)}[sys.argv[1]](
        *sys.argv[2:]
    )
