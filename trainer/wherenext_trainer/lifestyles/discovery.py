"""From fortnights to lifestyles: clusters of days, their vectors, t-SNE maps of those, and clusters on the maps."""

from typing import NamedTuple

import numpy as np
from scipy.cluster.hierarchy import linkage
from scipy.signal import find_peaks
from scipy.spatial.distance import pdist
from sklearn.manifold import TSNE
from sklearn.metrics import calinski_harabasz_score, pairwise_distances_argmin

from wherenext.errors import InputError
from wherenext.timeline.rows import Table
from wherenext_trainer.lifestyles.cohort import Cohort
from wherenext_trainer.lifestyles.day_clusters import cluster_days, cut
from wherenext_trainer.lifestyles.embedding import hour_profiles, trajectory2vec
from wherenext_trainer.lifestyles.settings import MOST_LIFESTYLES, LifestyleSettings

_MOST_MAPPED = 3000
_VOTING_COUNTS = (8, 11, 14, 17, 20, 28)


class Discovery(NamedTuple):
    """Lifestyles are numbered from the commonest.

    Attributes:
        clusters: The cluster of each of the cohort's unique days.
        points: Where each cluster is on the first map.
        lifestyles: The lifestyle of each cluster.
        curve: The Calinski-Harabasz index for each number of lifestyles.
    """

    clusters: Table
    points: Table
    lifestyles: Table
    curve: dict[int, float]

    @property
    def labels(self) -> Table:
        """The lifestyle of each unique day."""
        labels: Table = self.lifestyles[self.clusters]
        return labels


def discover(cohort: Cohort, settings: LifestyleSettings, seed: int) -> Discovery:
    """The same cohort, settings and seed give the same lifestyles."""
    if lack := cohort.lack(settings):
        raise InputError(lack)
    random, clusters = np.random.default_rng(seed), cluster_days(cohort.unique)
    words = clusters[cohort.days]
    hours = np.sqrt(settings.likeness) * hour_profiles(cohort.unique, clusters)
    contexts = (trajectory2vec(words[cohort.fortnights], random) for _ in range(settings.maps))
    runs = [np.hstack([np.sqrt(1 - settings.likeness) * context, hours]) for context in contexts]
    # Of very many clusters a sample is mapped, and each of the others stands with the one most like it.
    mapped = np.linspace(0, len(hours) - 1, min(len(hours), _MOST_MAPPED)).astype(int)
    nearest = pairwise_distances_argmin(vectors := np.hstack(runs), vectors[mapped])
    tsne = TSNE(perplexity=min(30.0, len(mapped) / 4), max_iter=500, random_state=seed)
    maps = [tsne.fit_transform(run[mapped]) for run in runs]
    tree, curve = _agreed_tree(maps), {}
    for count in range(2, min(MOST_LIFESTYLES, len(mapped) - 1) + 1):
        curve[count] = float(np.mean([calinski_harabasz_score(points, cut(tree, count)) for points in maps]))
    lifestyles = cut(tree, settings.count or best_count(curve, settings.fewest, settings.most))[nearest]
    return Discovery(clusters, maps[0][nearest], _by_size(lifestyles, words), curve)


def _agreed_tree(maps: list[Table]) -> Table:
    """Clusters each map, and then the points by how seldom they were put together. The distance only breaks ties."""
    trees = [linkage(points, "average") for points in maps]
    if len(trees) == 1:
        return np.asarray(trees[0])
    votes = np.column_stack([cut(tree, count) for tree in trees for count in _VOTING_COUNTS])
    apart = pdist(np.hstack(maps), "sqeuclidean")
    return np.asarray(linkage(np.sqrt(pdist(votes, "hamming") + 0.01 * apart / apart.max()), "ward"))


def best_count(index: dict[int, float], fewest: int, most: int) -> int:
    """The most prominent peak of the index in this range, or else its highest value there.

    On a t-SNE map the index tends to keep rising, so its maximum alone would say little.
    """
    counts = list(index)
    peaks, found = find_peaks(list(index.values()), prominence=0)
    prominence = {counts[peak]: float(height) for peak, height in zip(peaks, found["prominences"], strict=True)}
    allowed = (count for count in counts if fewest <= count <= most)
    return max(allowed, key=lambda count: (prominence.get(count, 0.0), index[count]))


def shared_by(found: Discovery, cohort: Cohort, people: int) -> Discovery:
    """Merges each lifestyle of fewer people than this into the nearest on the map."""
    words = found.clusters[cohort.days]
    while (count := found.lifestyles.max() + 1) > 1:
        sizes = [len(np.unique(cohort.people[found.lifestyles[words] == each])) for each in range(count)]
        if sizes[rarest := int(np.argmin(sizes))] >= people:
            break
        centres = np.array([found.points[found.lifestyles == each].mean(axis=0) for each in range(count)])
        apart = np.where(np.arange(count) == rarest, np.inf, np.linalg.norm(centres - centres[rarest], axis=1))
        merged = np.where(found.lifestyles == rarest, apart.argmin(), found.lifestyles)
        found = found._replace(lifestyles=_by_size(merged, words))
    return found


def _by_size(lifestyles: Table, words: Table) -> Table:
    order = np.argsort(-np.bincount(lifestyles[words]), kind="stable")
    return np.argsort(order)[lifestyles]
