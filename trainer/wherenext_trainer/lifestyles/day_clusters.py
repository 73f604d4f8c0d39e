"""Groups days that differ in only a few hours, so that each group recurs often enough to be a word."""

from collections.abc import Iterator

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist
from scipy.cluster.hierarchy import fcluster, linkage

from wherenext.timeline.rows import Table

DAYS_TO_A_CLUSTER = 4
MOST_AT_ONCE = 12_500  # Their distances take 0.6 GB, and SciPy works on a copy.
_PIVOTS = 2000
_ROWS = 250


def cluster_days(days: Table, most_at_once: int = MOST_AT_ONCE) -> Table:
    """A cluster for each of these unique days, from hierarchical clustering by edit distance to a quarter as many."""
    texts = np.array([day.tobytes() for day in days], object)
    clusters, count = np.empty(len(days), int), 0
    for block in _blocks(texts, np.arange(len(days)), most_at_once):
        wanted = max(1, round(len(block) / DAYS_TO_A_CLUSTER))
        clusters[block] = count + (cut(_tree(texts[block]), wanted) if wanted > 1 else 0)
        count += wanted
    return clusters


def cut(tree: Table, count: int) -> Table:
    """Exactly `count` clusters, numbered from 0, also where several merges have one height."""
    steps = tree.copy()
    steps[:, 2] = np.arange(len(tree))
    labels: Table = fcluster(steps, len(tree) - count + 0.5, "distance") - 1
    return labels


def _distances(some: Table, others: Table) -> Table:
    return cdist(some.tolist(), others.tolist(), scorer=Levenshtein.distance, dtype=np.uint8)


def _tree(texts: Table) -> Table:
    """Ward's linkage. It takes lengths, and the number of hours that differ is a squared one."""
    condensed, filled = np.empty(len(texts) * (len(texts) - 1) // 2), 0
    for first in range(0, len(texts), _ROWS):
        upper = _distances(texts[first : first + _ROWS], texts[first:])
        upper = upper[np.triu(np.ones(upper.shape, bool), 1)]
        condensed[filled : filled + len(upper)] = upper
        filled += len(upper)
    tree: Table = linkage(np.sqrt(condensed, out=condensed), "ward")
    return tree


def _blocks(texts: Table, rows: Table, limit: int) -> Iterator[Table]:
    """Sets of similar days that can each be clustered whole: a sample is clustered, and the rest join their nearest."""
    if len(rows) <= limit:
        yield rows
        return
    pivots = texts[rows[np.linspace(0, len(rows) - 1, min(_PIVOTS, limit)).astype(int)]]
    groups = cut(_tree(pivots), min(len(pivots), 4 * len(rows) // limit))
    parts = np.array_split(rows, -(-len(rows) // _PIVOTS))
    joined = groups[np.concatenate([_distances(texts[part], pivots).argmin(axis=1) for part in parts])]
    for group in np.unique(joined):
        yield from _blocks(texts, rows[joined == group], limit)
