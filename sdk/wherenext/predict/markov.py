"""The N-MMC: a mobility Markov chain over the last N - 1 visits, learnt as visits arrive.

It counts every n-visit up to order N, and again for each day of the week; none crosses from one outing to the next.
Each order gives up a Good-Turing share of its counts to the order below, and the lowest gives its share to places
never seen. Every visit is first predicted with each order, with and without the weekday, and the variant with the
lowest running loss answers.
"""

import math

import numpy as np

from wherenext import arguments
from wherenext.arguments import Time
from wherenext.errors import InputError
from wherenext.jit import helper, kernel, scalar_kernel
from wherenext.results import Guess
from wherenext.timeline.counts import NONE, ROOT, CountTable, add_count, find, insert
from wherenext.timeline.outings import outing_starts
from wherenext.timeline.rows import Record, Table, layout
from wherenext.timeline.settings import Settings, weekday_of

MAX_ORDER = 5
VISIT = layout(start="f8", end="f8", place="i8", weekday="i8")

_ANY_DAY = 7  # The first symbol of a sequence names its table: a weekday, or this.
_LOSS_MEMORY = 0.998
# `recent` holds this outing's last places, the latest first.
_CHAIN = layout(recent=("i8", MAX_ORDER), depth="i8", max_order="i8", order="i8", by_weekday="i8", adapts="?")
# One for each order, then one for each order with weekdays. `seen[r]` counts its n-visits that were seen r times, and
# `loss` is its running log loss. `found` is the node of its latest n-visit, and `context` that node's parent.
_VARIANT = layout(seen=("f8", 5), loss="f8", context="i8", found="i8")


class Chain:
    """The chain over places numbered from 0. `MarkovChain` is the same with ids and times."""

    def __init__(self, max_order: int, outing_gap_s: float, *, adapts: bool = True) -> None:
        self.table, self.variants, self.state = CountTable(), np.zeros(2 * MAX_ORDER, _VARIANT), np.zeros(1, _CHAIN)
        self.state["max_order"], self.state["adapts"] = max_order, adapts
        self.state["order"] = min(2, max_order) if adapts else max_order
        self.outing_gap_s, self.last_end, self.places = outing_gap_s, -math.inf, 0

    def learn(self, visits: Table) -> None:
        """Count these visits, which follow the one that ended at `last_end`."""
        self.table.reserve(4 * MAX_ORDER * len(visits))
        begins = outing_starts(visits, self.last_end, self.outing_gap_s)
        _learn(self.table.nodes, self.table.slots, self.variants, self.state, visits, begins)
        self.last_end, self.places = float(visits[-1]["end"]), max(self.places, int(visits["place"].max()) + 1)

    def probabilities(self, weekday: int, *, stale: bool) -> Table:
        """The chance of each place, and last of all that of a new one. A `stale` context is left out."""
        chances = np.zeros(self.places + 1)
        _predict(self.table.nodes, self.table.slots, self.variants, self.state, weekday, stale, chances)
        return chances


class MarkovChain:
    """Predicts one person's next place from their visits. It needs no bundle and no engine.

    Args:
        max_order: The longest run of visits to count, from 1 to 5. Order 2 predicts from the current place.
        outing_gap_s: A longer time from one visit's end to the next one's start begins a new outing.
        adapt: Choose the order, and whether to use the weekday, from the person's record. If false, use `max_order`.
    """

    def __init__(
        self, max_order: int = 3, outing_gap_s: float = Settings().outing_gap_s, *, adapt: bool = True
    ) -> None:
        max_order = arguments.count("max_order", max_order, MAX_ORDER)
        self._chain = Chain(max_order, Settings(outing_gap_s=outing_gap_s).outing_gap_s, adapts=adapt)
        self._numbers: dict[str, int] = {}
        self._ids: list[str | None] = [None]
        self._last_start, self._offset_s = -math.inf, 0

    @property
    def order(self) -> int:
        """The order that has predicted this person best."""
        return int(self._chain.state[0]["order"])

    @property
    def uses_weekday(self) -> bool:
        """Whether the day-of-week tables help for this person."""
        return bool(self._chain.state[0]["by_weekday"])

    def add(self, place: str, start: Time, end: Time | None = None) -> None:
        """Learn from the next visit. Weekdays are those of the start's own zone, or of UTC for Unix seconds."""
        if not isinstance(place, str):
            raise InputError(f"place must be a string, not {place!r}")
        visit = arguments.event_from(start, end, place=place)
        if visit.start < self._last_start:
            raise InputError("visits must be added in order of their starts")
        self._last_start, self._offset_s = visit.start, visit.start_offset_s
        if place not in self._numbers:
            self._numbers[place] = len(self._numbers)
            self._ids.insert(-1, place)
        row = visit.start, visit.end or visit.start, self._numbers[place], weekday_of(visit.start + self._offset_s)
        self._chain.learn(np.array([row], VISIT))

    def top(self, k: int = 5, now: Time | None = None) -> list[Guess]:
        """The `k` likeliest next places at `now`, by default as the last visit ends. `None` is somewhere new."""
        chain, ids = self._chain, self._ids
        if not chain.places:
            return [Guess(None, 1.0)]
        time = chain.last_end if now is None else arguments.asked(now)
        if time < self._last_start:
            raise InputError("now is before the last visit began, so the answer would use later visits")
        best = np.empty((2, min(arguments.count("k", k), len(ids))))
        weekday, stale = weekday_of(time + self._offset_s), time - chain.last_end > chain.outing_gap_s
        _top(chain.table.nodes, chain.table.slots, chain.variants, chain.state, weekday, stale, len(ids), best)
        return [Guess(ids[int(place)], chance) for place, chance in zip(*best.tolist(), strict=True)]


@helper
def _discount(seen: Table, count: int) -> float:
    """What Good-Turing takes from a count r: r - (r + 1) N[r + 1] / N[r].

    The N are sparse at first, so each starts from a prior that gives a half, and the result stays inside (0, 1).
    Counts above three give up as much as three does.
    """
    r = count if count < 3 else 3
    taken: float = r - ((r + 1) * seen[r + 1] + 2 * (r - 0.5)) / (seen[r] + 2)
    return 0.9 if taken > 0.9 else 0.1 if taken < 0.1 else taken


@helper
def _freed(context: Record, seen: Table) -> float:
    """The share of a context's counts that is given to the order below."""
    often = context["kinds"] - context["once"] - context["twice"]
    freed = context["once"] * _discount(seen, 1) + context["twice"] * _discount(seen, 2) + often * _discount(seen, 3)
    return float(freed / context["total"])


@helper
def _unseen(places: Record) -> float:
    """Turing's estimate of the chance of a new place, the share of visits that were the only one, kept off 0 and 1."""
    return float((places["once"] + 1) / (places["total"] + 2))


@helper
def _context(nodes: Table, slots: Table, state: Record, day: int, order: int) -> int:
    node = find(nodes, slots, ROOT, day)
    for back in range(order - 2, -1, -1):
        node = find(nodes, slots, node, state["recent"][back])
    return node


@helper
def _smoothed(nodes: Table, variant: Record, below: float) -> float:
    context, count = nodes[variant["context"]], nodes[variant["found"]]["count"]
    if not context["total"]:
        return below
    own = (count - _discount(variant["seen"], count)) / context["total"] if count else 0.0
    return float(own + _freed(context, variant["seen"]) * below)


@helper
def _judge(nodes: Table, variants: Table, state: Record) -> None:
    """Charge each variant for its prediction of the visit at hand, and choose the best so far."""
    places, count, best = nodes[variants[0]["context"]], nodes[variants[0]["found"]]["count"], math.inf
    chance = daily = (1 - _unseen(places)) * count / places["total"] if count else _unseen(places)
    for index in range(state["max_order"]):
        if index <= state["depth"]:
            chance = _smoothed(nodes, variants[index], chance) if index else chance
            daily = _smoothed(nodes, variants[MAX_ORDER + index], chance)
        for by_weekday in range(2):
            variant = variants[by_weekday * MAX_ORDER + index]
            variant["loss"] = _LOSS_MEMORY * variant["loss"] - math.log(daily if by_weekday else chance)
            # Order 2 suits most people, so any other variant has to earn its place.
            handicapped = variant["loss"] + 2 * abs(index - 1) + 2 * by_weekday
            if handicapped < best:
                best, state["order"], state["by_weekday"] = handicapped, index + 1, by_weekday


@helper
def _look_up(nodes: Table, slots: Table, variants: Table, state: Record, first: int, day: int, place: int) -> None:
    """Find the n-visit of each order. The last n-visits are the contexts, unless the day has changed."""
    root = insert(nodes, slots, ROOT, day)
    same_day = root == variants[first]["context"]
    for index in range(state["depth"], -1, -1):
        context, variant = root, variants[first + index]
        if index and same_day:
            context = variants[first + index - 1]["found"]
        else:
            for back in range(index - 1, -1, -1):
                context = insert(nodes, slots, context, state["recent"][back])
        variant["context"], variant["found"] = context, insert(nodes, slots, context, place)


@helper
def _count(nodes: Table, variant: Record) -> None:
    add_count(nodes, variant["found"], 1)
    seen, count = variant["seen"], nodes[variant["found"]]["count"]
    if count < len(seen):
        seen[count] += 1
    if 1 < count <= len(seen):
        seen[count - 1] -= 1


@scalar_kernel
def _learn(nodes: Table, slots: Table, variants: Table, states: Table, visits: Table, begins: Table) -> None:
    state = states[0]
    recent = state["recent"]
    for number in range(len(visits)):
        place = visits[number]["place"]
        if begins[number]:
            state["depth"] = 0
        for first, day in ((0, _ANY_DAY), (MAX_ORDER, int(visits[number]["weekday"]))):
            _look_up(nodes, slots, variants, state, first, day, place)
        if state["adapts"]:
            _judge(nodes, variants, state)
        for first in (0, MAX_ORDER):
            for index in range(first, first + state["depth"] + 1):
                _count(nodes, variants[index])
        for back in range(MAX_ORDER - 1, 0, -1):
            recent[back] = recent[back - 1]
        recent[0], state["depth"] = place, min(state["depth"] + 1, state["max_order"] - 1)


@helper
def _spread(nodes: Table, context: int, seen: Table, share: float, chances: Table) -> float:
    """Hand out `share` by one context's discounted counts, and return what is left of it."""
    if not nodes[context]["total"]:
        return share
    child = nodes[context]["child"]
    while child != NONE:
        node = nodes[child]
        if node["count"]:
            chances[node["symbol"]] += (
                share * (node["count"] - _discount(seen, node["count"])) / nodes[context]["total"]
            )
        child = node["sibling"]
    return share * _freed(nodes[context], seen)


@helper
def _fill_chances(
    nodes: Table, slots: Table, variants: Table, state: Record, weekday: int, stale: bool, chances: Table
) -> None:
    usable, share = 1 if stale else min(state["order"], state["depth"] + 1), 1.0
    if state["by_weekday"]:
        share = _spread(
            nodes,
            _context(nodes, slots, state, weekday, usable),
            variants[MAX_ORDER + usable - 1]["seen"],
            share,
            chances,
        )
    for order in range(usable, 1, -1):
        share = _spread(
            nodes, _context(nodes, slots, state, _ANY_DAY, order), variants[order - 1]["seen"], share, chances
        )
    places = nodes[_context(nodes, slots, state, _ANY_DAY, 1)]
    chances[-1] = share * _unseen(places)
    each, child = (share - chances[-1]) / max(1, places["total"]), places["child"]
    while child != NONE:
        chances[nodes[child]["symbol"]] += each * nodes[child]["count"]
        child = nodes[child]["sibling"]


@scalar_kernel
def _predict(
    nodes: Table, slots: Table, variants: Table, states: Table, weekday: int, stale: bool, chances: Table
) -> None:
    _fill_chances(nodes, slots, variants, states[0], weekday, stale, chances)


@kernel
def _top(
    nodes: Table, slots: Table, variants: Table, states: Table, weekday: int, stale: bool, places: int, best: Table
) -> None:
    """Write the likeliest places to `best[0]` and their chances to `best[1]`."""
    chances = np.zeros(places)
    _fill_chances(nodes, slots, variants, states[0], weekday, stale, chances)
    best[1, :] = -1.0
    for place in range(places):
        rank = best.shape[1]
        while rank and chances[place] > best[1, rank - 1]:
            rank -= 1
            if rank + 1 < best.shape[1]:
                best[0, rank + 1], best[1, rank + 1] = best[0, rank], best[1, rank]
            best[0, rank], best[1, rank] = place, chances[place]
