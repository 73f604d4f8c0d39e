"""Fixes in memory to a whole timeline, beside fastmob's stays, places, legs and trips.

python benchmarks/timeline.py SHARED
"""

import sys
from functools import partial
from pathlib import Path

import fastmob
import numpy as np
import pandas as pd
from real_data import geolife_people, studentlife_people
from timing import best_cpu_s

import wherenext
from wherenext_trainer.simulator import phone_fixes, simulate_person


def ours(people):
    events = []
    for fixes in people:
        engine = wherenext.Engine(settings=wherenext.Settings(radius_m=200, min_stay_s=1200))
        engine.add_fixes(fixes.time, fixes.lat, fixes.lon, fixes.accuracy_m)
        events += engine.timeline()
    return sum(event.kind == "stay" for event in events)


def theirs(table):
    fixes = fastmob.Positionfixes(table)
    stays = fixes.generate_staypoints(minutes_for_a_stop=20, spatial_radius_km=0.2, no_data_for_minutes=24 * 60)
    _, stays = stays.generate_user_locations()
    fixes.generate_triplegs(stays).generate_trips(stays.create_activity_flag())
    return len(stays.df)


def main(shared):
    geolife = [history.fixes for history in geolife_people(shared)]
    studentlife = [history.fixes for history in studentlife_people(shared)]
    sets = {"GeoLife": geolife, "5,000 of them": [geolife[0][:5000]], "StudentLife": studentlife}
    for days in (30, 300):
        sets[f"4 simulated people of {days} days"] = [
            phone_fixes(simulate_person(seed, days), seed) for seed in range(4)
        ]
    for name, people in sets.items():
        table = pd.concat(
            pd.DataFrame({"uid": uid, "datetime": pd.to_datetime(f.time, unit="s"), "lat": f.lat, "lng": f.lon})
            for uid, f in enumerate(people)
        ).sort_values(["uid", "datetime"], ignore_index=True)
        jobs = partial(ours, people), partial(theirs, table)
        # The two take turns, so that a busy spell of the machine falls on both.
        stays, seconds = (
            [job() for job in jobs],
            np.min([[best_cpu_s(job, 1) for job in jobs] for _ in range(7)], axis=0),
        )
        print(f"{name}, {len(table):,} fixes")
        print(f"  wherenext {seconds[0] * 1e3:7.1f} ms {stays[0]:6,} stays  {seconds[1] / seconds[0]:.1f}x")
        print(f"  fastmob   {seconds[1] * 1e3:7.1f} ms {stays[1]:6,} stays")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
