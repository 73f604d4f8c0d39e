"""What the population tables add to the next place in a person's first week.

python benchmarks/first_week.py SHARED

Two rankers are trained from nothing on the same people, one with tables and one without. Both are then asked about
the first seven days of other people.
"""

import sys
import tempfile
from functools import partial
from pathlib import Path
from unittest import mock

import numpy as np

from wherenext import Settings
from wherenext.observations import History
from wherenext.predict import place_encoder
from wherenext.predict.place_encoder import FIRST_PLACE
from wherenext.readers import read_people
from wherenext.timeline.rows import join
from wherenext_trainer.dataset.people import Recipe
from wherenext_trainer.dataset.population import Population
from wherenext_trainer.dataset.preparation import prepare
from wherenext_trainer.dataset.replay import Questioner
from wherenext_trainer.job import Job
from wherenext_trainer.models.fitting import predict
from wherenext_trainer.models.ranker_training import ranker_of, train_places
from wherenext_trainer.simulator import record, simulate_person


def first_days(history, days):
    return history.until(history.events[0].start + days * 86400)


def compare(name, histories):
    half = len(histories) // 2
    known = [partial(list, [(str(number), first_days(one, 90))]) for number, one in enumerate(histories[:half])]
    newcomers = [Recipe().person("", first_days(one, 7)) for one in histories[half:]]
    for label, counting in (("without", lambda *_: None), ("with", Population.add)):
        with tempfile.TemporaryDirectory() as folder, mock.patch.object(Population, "add", counting):
            dataset = prepare(known, Recipe(), None, job := Job(Path(folder)))
            ranker = ranker_of(place_encoder, train_places(dataset, None, job).model)
        questioner, random = Questioner(Settings(), dataset.tables, None), job.random("newcomers")
        asked = join([questioner.questions(person, random) for person in newcomers])
        best = FIRST_PLACE + np.argsort(-predict(ranker, asked["place_row"])[:, FIRST_PLACE:], axis=1)[:, :5]
        hits = best == asked["place"]
        print(f"{name}, {len(asked):,} visits, {label:7} top-1 {hits[:, 0].mean():.1%}, top-5 {hits.any(1).mean():.1%}")


def main(shared):
    compare("New York check-ins", [one for _, one in read_people(shared / "data/nyc-checkins/train.csv.gz")])
    lives = (record(simulate_person(seed, 14), "diary", seed) for seed in range(1600))
    compare("Simulated diaries", [History(events=events) for events in lives])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
