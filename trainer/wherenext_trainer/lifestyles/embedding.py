"""A vector for each cluster of days: Trajectory2vec's, beside one for how its own hours are spent."""

import numpy as np
from gensim.models import Word2Vec
from scipy.ndimage import gaussian_filter1d
from scipy.sparse import csr_array
from sklearn.decomposition import PCA
from sklearn.preprocessing import normalize

from wherenext.predict.day_tokens import MEANINGS, NO_RECORD
from wherenext.timeline.rows import Table
from wherenext_trainer.lifestyles.descriptions import SPHERES, sphere_of

_WIDTH, _WINDOW, _NEGATIVES, _EPOCHS = 32, 7, 5, 40
_RUNS = 2
_MOST_WORDS_READ = 2_000_000
_BLUR_H = 1.0
_DETAIL = 0.4


def trajectory2vec(sentences: Table, random: np.random.Generator) -> Table:
    """CBOW with negative sampling over fortnights of cluster numbers. Each number up to the highest must occur.

    Two runs differ by a rotation as well as by chance, so they are set side by side and reduced, not added up.
    """
    texts, words = sentences.tolist(), list(range(sentences.max() + 1))
    epochs, vectors = int(np.clip(_MOST_WORDS_READ // sentences.size, 5, _EPOCHS)), []
    for seed in random.integers(1 << 31, size=_RUNS).tolist():
        # More than one worker would make the result depend on how threads are scheduled.
        model = Word2Vec(
            texts, vector_size=_WIDTH, window=_WINDOW, negative=_NEGATIVES, epochs=epochs, min_count=1, seed=seed,
            workers=1, sg=0,
        )  # fmt: skip
        own = model.wv.vectors[[model.wv.key_to_index[word] for word in words]]
        vectors.append(normalize(own - own.mean(axis=0)))
    return _reduced(np.hstack(vectors))


def hour_profiles(days: Table, clusters: Table) -> Table:
    """How each cluster's days are spent. Near hours and related meanings count as alike, and silence as nothing."""
    count = clusters.max() + 1
    cells = (np.arange(24) * len(MEANINGS) + days).ravel()
    counts = csr_array((np.ones(days.size, np.float32), (clusters.repeat(24), cells)), (count, 24 * len(MEANINGS)))
    shares = counts.toarray().reshape(count, 24, -1)
    shares[..., NO_RECORD] = 0
    shares += 0.01 * normalize(shares.sum(axis=0), "l1")
    shares /= np.maximum(shares.sum(axis=2, keepdims=True), 1e-9)
    spheres = np.array([[sphere_of(meaning) == sphere for sphere in SPHERES] for meaning in MEANINGS], np.float32)
    profiles = np.concatenate([shares @ spheres, _DETAIL * shares], axis=2)
    return _reduced(gaussian_filter1d(profiles, _BLUR_H, axis=1, mode="nearest").reshape(count, -1))


def _reduced(vectors: Table) -> Table:
    """The main components, with a total variance of one."""
    main: Table = PCA(min(_WIDTH, *vectors.shape), svd_solver="covariance_eigh").fit_transform(vectors)
    return main / max(float(np.sqrt(main.var(axis=0).sum())), 1e-9)
