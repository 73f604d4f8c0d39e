"""A million venues: the table's size and speed. Then how often simulated people's places get the right category.

python benchmarks/venues.py [size|accuracy]
"""

import json
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from functools import partial
from pathlib import Path

import numpy as np
from timing import best_cpu_s

from wherenext import jit
from wherenext.timeline.taxonomy import high_level
from wherenext.venues import load_venues
from wherenext.venues.plane import to_globe
from wherenext_converters.venues import compile_venues
from wherenext_converters.venues.tags import CATEGORY_OF_TAG
from wherenext_trainer.simulator import simulate_person

VENUES = 1_000_000
OPEN = """
import sys, time
from wherenext.venues import load_venues
def resident_kb():
    return int(next(line for line in open("/proc/self/status") if line.startswith("VmRSS")).split()[1])
before, started = resident_kb(), time.perf_counter()
venues = load_venues(sys.argv[1])
print(f"open: {(time.perf_counter() - started) * 1e3:.2f} ms, {resident_kb() - before:,} kB more resident")
"""


def scatter(rng, count):
    return rng.normal(size=count) + 1j * rng.normal(size=count)


def country(rng):
    """Positions in 3,000 towns whose sizes follow Zipf's law, each with a dense centre and high streets."""
    shares = 1 / np.arange(1, 3001)
    shares /= shares.sum()
    towns = rng.uniform(6, 15, len(shares)) + 1j * rng.uniform(47, 55, len(shares))
    town = rng.choice(len(shares), VENUES // 10, p=shares)
    from_centre_m = 25_000 * np.sqrt(shares[town]) * rng.gamma(1.5, 0.6, len(town))
    streets_m = from_centre_m * np.exp(2j * np.pi * rng.random(len(town)))
    return to_globe(np.repeat(streets_m, 10) + 80 * scatter(rng, VENUES), towns[np.repeat(town, 10)])


def outline_m(rng, kind):
    """A building, a pitch or a school's grounds, or a ragged park of up to some square kilometres."""
    if kind == "park":
        angles = np.linspace(0, 2 * np.pi, 24, endpoint=False)
        waves = sum(0.3 / k * np.cos(k * angles + rng.uniform(0, 7)) for k in (2, 3, 5))
        return rng.lognormal(np.log(60), 0.9) * (1 + waves) * np.exp(1j * angles)
    ring = np.array([-1 - 1j, 1 - 1j, 1 + 0.3j, 0.4 + 0.3j, 0.4 + 1j, -1 + 1j])
    size_m = rng.lognormal(np.log(12 if kind == "building" else 40), 0.5)
    return size_m * (ring.real + 0.6j * ring.imag) * np.exp(2j * np.pi * rng.random())


def write_country(path, positions, rng):
    categories = rng.choice(sorted(set(CATEGORY_OF_TAG.values())), VENUES)
    kinds = rng.choice(["point", "building", "grounds", "park"], VENUES, p=[0.7, 0.2, 0.08, 0.02])
    with path.open("w") as file:
        file.write('{"type": "FeatureCollection", "features": [\n')
        for row, (position, category, kind) in enumerate(zip(positions, categories, kinds, strict=True)):
            geometry = {"type": "Point", "coordinates": [position.real, position.imag]}
            if kind != "point":
                ring = to_globe(outline_m(rng, kind), position).round(7).tolist()
                geometry = {"type": "Polygon", "coordinates": [[[p.real, p.imag] for p in [*ring, ring[0]]]]}
            feature = {"type": "Feature", "geometry": geometry, "properties": {"category": category}}
            file.write("," * bool(row) + json.dumps(feature) + "\n")
        file.write("]}")


def size(folder):
    rng = np.random.default_rng(0)
    positions = country(rng)
    write_country(folder / "country.geojson", positions, rng)
    started = time.process_time()
    summary = compile_venues([folder / "country.geojson"], table := folder / "country.wnv")
    print(f"compile: {time.process_time() - started:.0f} s, {summary.points:,} points, {summary.outlines:,} outlines")
    print(f"file: {table.stat().st_size / 1e6:.1f} MB", flush=True)
    subprocess.run([sys.executable, "-c", OPEN, table], check=True)
    speed(load_venues(table), rng.choice(positions, 2000).tolist())


def speed(venues, positions):
    """Look-ups are made at venues, so most are in towns."""
    found = np.array([len(venues.near(at.imag, at.real).categories) for at in positions])
    densest = np.argsort(found)[-len(found) // 100 :]
    for numba in (True, False):
        jit.use_numba(numba)
        times_us = 1e6 * np.array([best_cpu_s(partial(venues.near, at.imag, at.real), 3, 5) for at in positions])
        print(
            f"near, Numba {'on' if numba else 'off'}: median {np.median(times_us):.0f} us"
            f" ({np.median(found):.0f} venues found); densest 1%: {np.median(times_us[densest]):.0f} us"
            f" ({np.median(found[densest]):.0f} found); slowest {times_us.max():.0f} us"
        )
    stays = np.arange(32) * 90_000.0, np.full(32, 1800.0)
    times_s = [best_cpu_s(partial(venues.categorise, at.imag, at.real, *stays), 3) for at in positions[:200]]
    print(f"categorise, 32 stays: median {np.median(times_s) * 1e3:.1f} ms, slowest {max(times_s) * 1e3:.1f} ms")


def visited_places(people):
    """The last 32 stays at each place, less the homes and workplaces that the timeline finds by itself."""
    stays = defaultdict(list)
    for seed in range(people):
        for event in simulate_person(seed).events:
            if event.category and high_level(event.category) not in ("Home", "Work"):
                stays[seed, event.place].append(event)
    return [events[-32:] for events in stays.values()]


def accuracy(folder):
    """Each place is put 5 km from the next, among decoys within 100 m. Friends' homes are on no map."""
    places = visited_places(60)
    truths = np.array([None if high_level(own[0].category) == "Social" else own[0].category for own in places])
    mapped = np.array([truth is not None for truth in truths])
    centres = 10 + np.arange(len(places)) % 100 * 0.07 + 1j * (45 + np.arange(len(places)) // 100 * 0.05)
    print(f"{len(places):,} places, {np.count_nonzero(~mapped)} of them unmapped; centres off by 20 m each way")
    print("decoys  nearest  categorise  high level: nearest  categorise  unmapped found  answers right  confidence")
    for decoys in (0, 3, 10, 30):
        rng = np.random.default_rng(decoys)
        count = decoys * len(places)
        around_m = 100 * np.sqrt(rng.random(count)) * np.exp(2j * np.pi * rng.random(count))
        positions = [*centres[mapped], *to_globe(around_m, np.repeat(centres, decoys))]
        categories = [*truths[mapped], *rng.choice(truths[mapped], count)]
        rows = (f"{at.imag},{at.real},{category}\n" for at, category in zip(positions, categories, strict=True))
        (folder / "town.csv").write_text("lat,lon,category\n" + "".join(rows))
        compile_venues([folder / "town.csv"], folder / "town.wnv")
        venues, seen = load_venues(folder / "town.wnv"), to_globe(20 * scatter(rng, len(places)), centres)
        nearest, chosen, confidences = map(np.array, zip(*map(partial(answers, venues), seen, places), strict=True))
        high = np.vectorize(lambda category: category and high_level(category), otypes=[object])
        right, given = chosen == truths, confidences > 0
        print(
            f"{decoys:6}  {np.mean(nearest == truths):7.1%}  {right.mean():10.1%}"
            f"  {np.mean(high(nearest) == high(truths)):19.1%}  {np.mean(high(chosen) == high(truths)):10.1%}"
            f"  {right[~mapped].mean():14.1%}  {right[given].mean():13.1%}  {confidences[given].mean():10.1%}"
        )


def answers(venues, at, stays):
    """The nearest venue's category, the chosen one, and the confidence in that."""
    found = venues.near(at.imag, at.real)
    nearest = venues.categories[found.categories[found.distances_m.argmin()]] if len(found.categories) else None
    starts, lengths_s = np.array([(stay.start + stay.start_offset_s, stay.end - stay.start) for stay in stays]).T
    return nearest, *(venues.categorise(at.imag, at.real, starts, lengths_s) or (None, 0.0))


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        for part in sys.argv[1:] or ("size", "accuracy"):
            {"size": size, "accuracy": accuracy}[part](Path(name))
