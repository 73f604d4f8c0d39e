"""How often a trip's destination is the first guess, as the trip starts and halfway through it.

python benchmarks/destinations.py SHARED

The fixes are replayed, so each guess knows only the fixes until then. The truth is the place of the stay that ends
the trip in the whole timeline. A place that is new is never a hit.
"""

import sys
from collections import Counter
from pathlib import Path

import numpy as np
from real_data import geolife_people

import wherenext
from wherenext.observations import History


def hits(fixes):
    whole, live, fed = wherenext.Engine(), wherenext.Engine(), 0
    fixes = fixes[np.argsort(fixes.time, kind="stable")]
    whole.add_history(History(fixes))
    events = whole.timeline()
    for before, trip, after in zip(events, events[1:], events[2:], strict=False):
        if (before.kind, trip.kind, after.kind) == ("stay", "trip", "stay"):
            yield "trips"
            for moment, share in (("at the start", 0), ("halfway", 0.5)):
                now = (trip.start + share * (trip.end - trip.start)).timestamp()
                seen = int(np.searchsorted(fixes.time, now, "right"))
                live.add_history(History(fixes[fed:seen]))
                fed = seen
                if [guess.value for guess in live.next_places(2, now) if guess.value][:1] == [after.place]:
                    yield moment


def main(shared):
    counts = Counter(hit for history in geolife_people(shared) for hit in hits(history.fixes))
    trips = counts.pop("trips")
    print(f"{trips:,} trips:", ", ".join(f"{count / trips:.1%} {moment}" for moment, count in sorted(counts.items())))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
