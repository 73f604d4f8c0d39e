"""The bundle's N-MMC tables: where people in general go after a type of place, a category or a public venue."""

import functools
import math
from collections.abc import Sequence

import numpy as np

from wherenext.bundle.loader import NamedCounts
from wherenext.timeline.counts import NONE, CountTable
from wherenext.timeline.grid import distance_m
from wherenext.timeline.rows import Table

TYPES, CATEGORIES, VENUES = "types", "categories", "venues"
ORDER = 3
SAME_VENUE_M = 100.0
_BACK_OFF = 3.0  # Each kind of successor stands for this many counts that go to the order below.


def next_chances(table: NamedCounts, words: Sequence[str]) -> Table:
    """The chance of each of the table's words after these, then a zero for every word that it lacks."""
    context: tuple[int, ...] = ()
    for word in words[1 - ORDER :]:
        context = (*context, table.symbols[word]) if word in table.symbols else ()
    return _smoothed(table.counts, len(table.vocabulary), context)


def venue_of(table: NamedCounts, place_id: str, lat: float, lon: float) -> int:
    """The symbol of the public venue that a place is, or -1. Ids alone could belong to another city's data."""
    symbol = table.symbols.get(place_id, -1)
    if symbol < 0 or math.isnan(lat) or distance_m(lat, lon, *table.positions[symbol].tolist()) > SAME_VENUE_M:
        return -1
    return symbol


@functools.lru_cache(maxsize=1024)
def successors(counts: CountTable, context: tuple[int, ...]) -> dict[int, int]:
    """How often each symbol followed a context, the commonest first."""
    found, child = {}, counts.nodes[counts.find(*context)]["child"]
    while child != NONE:
        node = counts.nodes[child]
        found[int(node["symbol"])], child = int(node["count"]), node["sibling"]
    return dict(sorted(found.items(), key=lambda item: (-item[1], item[0])))


@functools.lru_cache(maxsize=1024)
def _smoothed(counts: CountTable, symbols: int, context: tuple[int, ...]) -> Table:
    chances = np.zeros(symbols + 1, np.float32)
    seen = successors(counts, context)
    chances[list(seen)] = list(seen.values())
    if context:
        chances += _BACK_OFF * (len(seen) + 1) * _smoothed(counts, symbols, context[1:])
    chances /= max(1.0, chances.sum())
    return chances
