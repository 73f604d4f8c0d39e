import itertools
import math

import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from wherenext.predict.markov import VISIT
from wherenext.timeline.outings import outing_starts


@given(st.lists(st.sampled_from([0, 50, 100, 101, 900]), min_size=2, max_size=30), st.integers(1, 14))
def test_an_outing_starts_after_a_long_wait_however_the_visits_are_cut(steps, cut):
    edges = np.cumsum(steps[: len(steps) // 2 * 2]).reshape(-1, 2).tolist()
    visits = np.array([(start, end, 0, 0) for start, end in edges], VISIT)
    expected = [True] + [later[0] - earlier[1] > 100 for earlier, later in itertools.pairwise(edges)]
    resumed = outing_starts(visits[cut:], visits[:cut][-1]["end"], 100)
    assert [*outing_starts(visits[:cut], -math.inf, 100), *resumed] == expected
