"""The Markov chain's top five for one person, beside fastmob's predictor.

python benchmarks/chain.py SHARED
"""

import sys
from functools import partial
from pathlib import Path
from statistics import fmean

import pandas as pd
from fastmob.models import NextLocationPredictor
from timing import best_cpu_s

from wherenext import MarkovChain
from wherenext.readers import read_people


def fitted(people):
    rows = [(name, visit.place, visit.start) for name, visits in people.items() for visit in visits]
    table = pd.DataFrame(rows, columns=["uid", "location_id", "started_at"])
    return NextLocationPredictor(order=2).fit(table)


def main(shared):
    people = {name: history.events for name, history in read_people(shared / "data/geolife-stays/train.csv.gz")}
    ours, theirs = [], []
    for name, visits in people.items():
        chain = MarkovChain(max_order=3)  # The same context of two visits.
        for visit in visits:
            chain.add(visit.place, visit.start, visit.end)
        ours.append(best_cpu_s(partial(chain.top, 5), 5, 200))
        theirs.append(best_cpu_s(partial(fitted({name: visits}).predict_proba, 5), 5, 20))
    batched = best_cpu_s(partial(fitted(people).predict_proba, 5), 5, 20) / len(people)
    print(f"The mean over {len(people)} people")
    print(f"  wherenext             {fmean(ours) * 1e6:6.1f} us  (slowest person {max(ours) * 1e6:.1f} us)")
    for name, seconds in (("one person", fmean(theirs)), ("in a batch", batched)):
        print(f"  fastmob, {name}   {seconds * 1e6:6.1f} us  {seconds / fmean(ours):.1f}x as long")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
