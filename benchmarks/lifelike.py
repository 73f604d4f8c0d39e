"""Compare simulated people with the training rows of the real sets, as a Markdown table.

python benchmarks/lifelike.py ../shared
"""

import argparse
import csv
import gzip
import math
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from datetime import datetime
from itertools import groupby, pairwise
from pathlib import Path
from statistics import fmean, median

import numpy as np

from wherenext.observations import MODES, STAY_TYPES, Fixes, GivenEvent
from wherenext_trainer.simulator import phone_fixes, record, simulate_person
from wherenext_trainer.simulator.units import DAY_S, DEGREE_M, HOUR_S, MINUTE_S

People = list[list[GivenEvent]]
Figures = Iterator[tuple[str, list[float]]]

FEWEST_VISITS = 35  # The real sets leave out people with only a few.


def read_rows(folder: Path, by: str) -> list[list[dict[str, str]]]:
    with gzip.open(folder / "train.csv.gz", "rt", encoding="utf-8") as file:
        return [list(rows) for _, rows in groupby(csv.DictReader(file), key=lambda row: row[by])]


def read_people(folder: Path) -> People:
    return [[as_event(row) for row in rows] for rows in read_rows(folder, "user")]


def as_event(row: dict[str, str]) -> GivenEvent:
    start = datetime.fromisoformat(row["start"])
    offset = start.utcoffset()
    return GivenEvent(
        start.timestamp(),
        datetime.fromisoformat(row["end"]).timestamp() if row.get("end") else None,
        int(offset.total_seconds()) if offset else 0,
        mode=row.get("mode") or None,
        place=row.get("place"),
        type=row.get("type") or None,
    )


def read_legs(folder: Path) -> Iterator[tuple[str, Fixes]]:
    for rows in read_rows(folder, "leg"):
        yield rows[0]["mode"], Fixes(*(np.array([float(row[key]) for row in rows]) for key in ("time", "lat", "lon")))


def simulate(recording: str, people: int, days: int) -> People:
    return [record(simulate_person(seed, days), recording, seed) for seed in range(people)]


def simulate_legs() -> Iterator[tuple[str, Fixes]]:
    for seed in range(100):
        person = simulate_person(seed, 3)
        fixes = phone_fixes(person, seed, interval_s=3)
        for trip, stay in zip(person.events[1::2], person.events[2::2], strict=True):
            leg = fixes[(fixes.time >= trip.start) & (fixes.time < stay.start)]
            if trip.mode and len(leg) >= 100:
                yield trip.mode, leg


def percent(flags: Iterable[bool]) -> float:
    return 100 * fmean(flags)


def hour(event: GivenEvent) -> float:
    return (event.start + event.start_offset_s) % DAY_S / HOUR_S


def minutes(events: Iterable[GivenEvent]) -> list[float]:
    return [(event.end - event.start) / MINUTE_S for event in events if event.end is not None]


def diary_figures(people: People) -> Figures:
    events = [event for person in people for event in person]
    trips, stays = [event for event in events if event.mode], [event for event in events if not event.mode]
    yield "Trips a day", [len(trips) / (sum(minutes(events)) * MINUTE_S / DAY_S)]
    yield f"Trips by {' / '.join(MODES)}, %", [percent(trip.mode == mode for trip in trips) for mode in MODES]
    yield "Their median minutes", [median(minutes(trip for trip in trips if trip.mode == mode)) for mode in MODES]
    yield f"Stays at {' / '.join(STAY_TYPES)}, %", [percent(stay.type == kind for stay in stays) for kind in STAY_TYPES]
    yield "Their median minutes", [median(minutes(stay for stay in stays if stay.type == kind)) for kind in STAY_TYPES]
    shares = np.histogram([hour(trip) for trip in trips], (0, 6, 9, 12, 15, 18, 21, 24))[0] * 100 / len(trips)
    yield "Trips that start from 0 / 6 / 9 / 12 / 15 / 18 / 21 h, %", shares.tolist()
    modes = [[event.mode for event in person if event.mode] for person in people]
    yield "Same mode as the last trip, %", [percent(a == b for each in modes for a, b in pairwise(each))]
    steps = [step for person in people for step in pairwise(event.type for event in person if not event.mode)]
    yield (
        "Home next after work / shop / food / leisure, %",
        [percent(b == "home" for a, b in steps if a == kind) for kind in ("work", "shop", "food", "leisure")],
    )


def place_figures(people: People) -> Figures:
    people = [person for person in people if len(person) >= FEWEST_VISITS]
    places = [[visit.place for visit in person] for person in people]
    yield "Visits a person, quartiles", np.percentile([len(each) for each in places], (25, 50, 75)).tolist()
    new = [100 * len(set(each)) / len(each) for each in places]
    yield "A person's visits to new places, quartiles, %", np.percentile(new, (25, 50, 75)).tolist()
    ranked = [[100 * count / len(each) for _, count in Counter(each).most_common(5)] for each in places]
    yield "Visits to the top 1 / 2 / 5 places, median, %", [median(sum(each[:k]) for each in ranked) for k in (1, 2, 5)]
    yield (
        "Same place as 1 / 2 / 3 visits ago, %",
        [percent(a == b for each in places for a, b in zip(each, each[lag:], strict=False)) for lag in (1, 2, 3)],
    )
    gaps_h = [(b.start - a.start) / HOUR_S for person in people for a, b in pairwise(person)]
    yield "Hours between visits, quartiles", np.percentile(gaps_h, (25, 50, 75)).tolist()
    yield "First-order Markov top-1, %", [percent(hit for each in places for hit in markov_hits(each))]


def markov_hits(places: list[str | None]) -> Iterator[bool]:
    """Guesses the commonest successor so far, or else the commonest place."""
    successors: defaultdict[str | None, Counter[str | None]] = defaultdict(Counter)
    visits: Counter[str | None] = Counter()
    for here, there in pairwise(places):
        visits[here] += 1
        yield (successors[here] or visits).most_common(1)[0][0] == there
        successors[here][there] += 1


def leg_figures(legs: Iterable[tuple[str, Fixes]]) -> Figures:
    speeds = defaultdict(list)
    for mode, leg in legs:
        step_m = DEGREE_M * np.hypot(np.diff(leg.lat), np.diff(leg.lon) * math.cos(math.radians(leg.lat[0])))
        speeds[mode].append(np.percentile(step_m / np.maximum(np.diff(leg.time), 1), (50, 85)))
    for column, name in enumerate(("Median", "85th-percentile")):
        yield f"{name} m/s by {' / '.join(MODES)}", [median(leg[column] for leg in speeds[mode]) for mode in MODES]


def cell(values: list[float]) -> str:
    return " / ".join(f"{value:.1f}" if value < 9.95 else f"{value:.0f}" for value in values)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("shared", type=Path, help="the folder that holds data/")
    data = parser.parse_args().shared / "data"

    # A survey begins at a person's first trip and does not see their last stay end.
    diaries = [person[1:-1] for person in simulate("diary", 1000, 7)]
    comparisons = {
        "Seattle diaries": (diary_figures(read_people(data / "seattle-events")), diary_figures(diaries)),
        "GeoLife stays": (
            place_figures(read_people(data / "geolife-stays")),
            place_figures(simulate("logger", 200, 120)),
        ),
        "New York check-ins": (
            place_figures(read_people(data / "nyc-checkins")),
            place_figures(simulate("check-ins", 300, 270)),
        ),
        "GeoLife legs": (leg_figures(read_legs(data / "geolife-legs")), leg_figures(simulate_legs())),
    }
    print("| Set | Statistic | Real | Simulated |\n|---|---|---|---|")
    for name, (real, simulated) in comparisons.items():
        for row, ((statistic, theirs), (_, ours)) in enumerate(zip(real, simulated, strict=True)):
            print(f"| {'' if row else name} | {statistic} | {cell(theirs)} | {cell(ours)} |")


if __name__ == "__main__":
    main()
