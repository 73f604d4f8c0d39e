"""What the population tables add to the next place in a person's first week.

python benchmarks/first_week.py SHARED

Two rankers are trained from nothing on the same people, one with tables and one without. Both are then asked about
the first seven days of other people.
"""

import sys
from pathlib import Path

import keras
import numpy as np

from wherenext import Settings
from wherenext.observations import History
from wherenext.predict.place_encoder import FIRST_PLACE
from wherenext.readers import read_people
from wherenext_trainer.people import timeline_of
from wherenext_trainer.place_examples import examples_of
from wherenext_trainer.place_training import make_examples, train_places
from wherenext_trainer.population_counts import population_tables, tally
from wherenext_trainer.simulator import record, simulate_person


def first_days(history, days):
    return timeline_of(history.until(history.events[0].start + days * 86400), Settings(), None, {})


def compare(name, histories):
    half = len(histories) // 2
    known, newcomers = (
        [first_days(one, 90) for one in histories[:half]],
        [first_days(one, 7) for one in histories[half:]],
    )
    for label, tallies in (("without", []), ("with", [tally(person) for person in known])):
        keras.utils.set_random_seed(0)
        random, tables = np.random.default_rng(0), population_tables(tallies, {})
        ranker, _ = train_places(
            make_examples(known, tallies, {}, random, lambda *_: None), None, random, lambda *_: None
        )
        asked = [examples_of(person, tables, 1.0, random) for person in newcomers]
        rows, slots, _ = map(np.concatenate, zip(*asked, strict=True))
        chances = ranker.predict(rows.astype(np.float32), batch_size=256, verbose=0)
        best = FIRST_PLACE + np.argsort(-chances[:, FIRST_PLACE:], axis=1)[:, :5]
        hits = best == slots[:, np.newaxis]
        print(f"{name}, {len(slots):,} visits, {label:7} top-1 {hits[:, 0].mean():.1%}, top-5 {hits.any(1).mean():.1%}")


def main(shared):
    compare("New York check-ins", [one for _, one in read_people(shared / "data/nyc-checkins/train.csv.gz")])
    lives = (record(simulate_person(seed, 14), "diary", seed) for seed in range(1600))
    compare("Simulated diaries", [History(events=events) for events in lives])


if __name__ == "__main__":
    main(Path(sys.argv[1]))
