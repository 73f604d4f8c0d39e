"""Are nights at home, in one piece? Counts how 01:00 to 05:00 appears in real timelines.

python benchmarks/nights.py SHARED
"""

import sys
from collections import Counter
from datetime import datetime, time
from pathlib import Path

from real_data import geolife_people, studentlife_people

import wherenext


def nights(engine):
    events = engine.timeline()
    for day in engine.days()[1:-1]:
        first, last = (datetime.combine(day.date, time(hour)) for hour in (1, 5))
        own = [e for e in events if e.start.replace(tzinfo=None) < last and e.end.replace(tzinfo=None) > first]
        stays = [event for event in own if event.kind == "stay"]
        if any(event.kind == "gap" and (event.end - event.start).days >= 3 for event in own):
            continue  # Nothing was recorded for days.
        if any(event.kind == "gap" for event in own):
            yield "no data for part of it"
        elif len(own) == 1 and stays:
            yield "one stay, at home" if stays[0].type == "home" else "one stay, elsewhere"
        elif len(stays) > 1 and len({stay.place for stay in stays}) == 1:
            yield "one place, in pieces"
        else:
            yield "moved during it"


def main(shared):
    for name, people in (("GeoLife", geolife_people(shared)), ("StudentLife", studentlife_people(shared))):
        counts, answered = Counter(), 0
        for history in people:
            engine = wherenext.Engine()
            engine.add_history(history)
            counts.update(nights(engine))
            forecast = engine.forecast(engine.last_seen)
            answered += bool(forecast.places and forecast.events and forecast.ends_at)
        print(f"{name}: {counts.total():,} nights; a full forecast for {answered} of {len(people)} people")
        for kind, count in counts.most_common():
            print(f"  {count / counts.total():6.1%}  {kind}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
