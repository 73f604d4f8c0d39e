"""Counted sequences of words to the hash tables that a device reads in place."""

from collections.abc import Mapping

import numpy as np

from wherenext.bundle.loader import NamedCounts
from wherenext.timeline.counts import ROOT, CountTable, add_count, insert


def to_table(
    counts: Mapping[tuple[str, ...], int], positions: Mapping[str, tuple[float, float]] | None = None
) -> NamedCounts:
    """The table of these counts. It depends on them alone, and not on the order that they come in."""
    vocabulary = sorted({word for sequence in counts for word in sequence})
    located = np.array([positions[word] for word in vocabulary] if positions else [], np.float32).reshape(-1, 2)
    named = NamedCounts.of(CountTable(), vocabulary, located)
    table = named.counts
    for sequence, count in sorted(counts.items()):
        table.reserve(len(sequence))
        node = ROOT
        for word in sequence:
            node = insert(table.nodes, table.slots, node, named.symbols[word])
        add_count(table.nodes, node, count)
    table.nodes = table.nodes[: len(table)]
    return named
