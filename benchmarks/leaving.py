"""`ends_at` beside each person's median stay length at the place, on the StudentLife timelines.

python benchmarks/leaving.py SHARED

Each stay is replayed as a visit and asked about as it begins. It counts if its end was seen, and the place has an
earlier such stay for the median to come from.
"""

import sys
from collections import defaultdict
from itertools import pairwise
from pathlib import Path
from statistics import median

import numpy as np
from real_data import studentlife_people

import wherenext


def guesses(history):
    """For each stay: its length, the median so far, and the engine's low, median and high, in minutes."""
    whole, live, lengths = wherenext.Engine(), wherenext.Engine(), defaultdict(list)
    whole.add_history(history)
    for event, following in pairwise(whole.timeline()):
        if event.kind == "trip":
            live.add_trip(event.start, event.end, mode=event.type)
        elif event.kind == "stay":
            # No type is passed on: the whole timeline's home and work know the future.
            live.add_visit(event.start, place=event.place, lat=event.lat, lon=event.lon)
            if following.kind == "trip":
                minutes = [
                    (time - event.start).total_seconds() / 60 for time in (event.end, *live.ends_at(event.start))
                ]
                if lengths[event.place]:
                    yield minutes[0], median(lengths[event.place]), *minutes[1:]
                lengths[event.place].append(minutes[0])
            live.end_event(event.end)


def main(shared):
    truth, usual, low, ours, high = np.transpose([row for one in studentlife_people(shared) for row in guesses(one)])
    print(f"{len(truth):,} stays; {np.mean((low <= truth) & (truth <= high)):.1%} end inside the 80% interval")
    for name, guess in (("ends_at", ours), ("median at the place", usual)):
        errors = np.abs(guess - truth)
        log_error = np.mean(np.abs(np.log(guess / truth)))
        print(
            f"  {name:20} log error {log_error:.3f}, mean {errors.mean():.0f} min, median {np.median(errors):.0f} min"
        )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
