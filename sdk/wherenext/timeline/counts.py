"""A compact hash table that counts short sequences of integers.

Each sequence is a node, keyed by the node of its prefix and its last symbol, so the sequences that extend one
prefix can be listed too. Two flat arrays hold it all: a kernel can use them, and a bundle can map them.
"""

import numpy as np

from wherenext.jit import helper, scalar_kernel
from wherenext.timeline.rows import Table, layout

# `total`, `kinds`, `once` and `twice` describe a node's children: their summed counts, their number, and how many
# have a count of one and of two. Smoothing needs these without a walk over the children.
NODE = layout(
    parent="<i4", symbol="<i4", count="<i4", total="<i4", kinds="<i4", once="<i4", twice="<i4", child="<i4",
    sibling="<i4",
)  # fmt: skip
# Node 0 stands for "none" and stays empty but for `symbol`, which holds the number of nodes in use.
NONE, ROOT = 0, 1
_PRIME = 1_999_999_973


class CountTable:
    """The two arrays of a table: `nodes`, and the open-addressed `slots` that find them."""

    def __init__(self, nodes: Table | None = None, slots: Table | None = None) -> None:
        self.nodes: Table = np.zeros(64, NODE) if nodes is None else nodes
        self.slots: Table = np.zeros(128, np.int32) if slots is None else slots
        if nodes is None:
            self.nodes["symbol"][NONE] = ROOT + 1

    def __len__(self) -> int:
        return int(self.nodes[NONE]["symbol"])

    def reserve(self, extra: int) -> None:
        """Make room for this many more nodes. Kernels never grow a table themselves."""
        used = len(self)
        if used + extra > len(self.nodes):
            nodes = np.zeros(1 << (used + extra).bit_length(), NODE)
            nodes[:used] = self.nodes[:used]
            self.nodes, self.slots = nodes, np.zeros(2 * len(nodes), np.int32)
            _fill_slots(self.nodes, self.slots)

    def find(self, *symbols: int) -> int:
        """The node of a sequence, or NONE."""
        node = ROOT
        for symbol in symbols:
            node = find(self.nodes, self.slots, node, symbol)
        return node


@helper
def _slot_of(nodes: Table, slots: Table, parent: int, symbol: int) -> int:
    # No product passes 2**63, so Python's integers and Numba's give the same slot.
    key = (int(parent) * 1_000_003 + int(symbol)) % _PRIME
    mask = len(slots) - 1
    slot = (key * 1_236_067_961 % _PRIME) & mask
    while slots[slot] != NONE:
        node = nodes[slots[slot]]
        if node["parent"] == parent and node["symbol"] == symbol:
            break
        slot = (slot + 1) & mask
    return slot


@helper
def find(nodes: Table, slots: Table, parent: int, symbol: int) -> int:
    """The node that extends `parent` by `symbol`, or NONE."""
    return int(slots[_slot_of(nodes, slots, parent, symbol)])


@helper
def insert(nodes: Table, slots: Table, parent: int, symbol: int) -> int:
    """The node that extends `parent` by `symbol`, made with a count of zero if it is new."""
    slot = _slot_of(nodes, slots, parent, symbol)
    if slots[slot] == NONE:
        slots[slot] = nodes[NONE]["symbol"]
        nodes[NONE]["symbol"] += 1
        node = nodes[slots[slot]]
        node["parent"], node["symbol"], node["sibling"] = parent, symbol, nodes[parent]["child"]
        nodes[parent]["child"] = slots[slot]
    return int(slots[slot])


@helper
def add_count(nodes: Table, index: int, amount: int) -> None:
    """Raise a node's count, and keep its parent's summary true."""
    node = nodes[index]
    parent = nodes[node["parent"]]
    before = int(node["count"])
    after = before + amount
    node["count"] = after
    parent["total"] += amount
    parent["kinds"] += int(before == 0)
    parent["once"] += int(after == 1) - int(before == 1)
    parent["twice"] += int(after == 2) - int(before == 2)


@scalar_kernel
def _fill_slots(nodes: Table, slots: Table) -> None:
    for index in range(ROOT + 1, nodes[NONE]["symbol"]):
        slots[_slot_of(nodes, slots, nodes[index]["parent"], nodes[index]["symbol"])] = index
