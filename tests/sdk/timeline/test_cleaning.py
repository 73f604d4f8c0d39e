import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from tracks import Track
from wherenext import Settings
from wherenext.timeline.cleaning import POINT, clean, new_cleaner
from wherenext.timeline.grid import distance_m


def naive_clean(rows):
    kept = []
    for time, lat, lon, accuracy in rows:
        if accuracy > 250 or (kept and time - kept[-1][0] < 4):
            continue
        if len(kept) > 1:
            a, b, c = kept[-2][1:], kept[-1][1:], (lat, lon)
            if distance_m(*a, *b) > 200 and 4 * distance_m(*a, *c) < min(distance_m(*a, *b), distance_m(*b, *c)):
                kept.pop()
        kept.append((time, lat, lon))
    return kept


@given(st.lists(st.tuples(st.sampled_from([0, 1, 5, 900]), st.sampled_from([0, 150, 3000]), st.sampled_from([9, 900]))))
def test_agrees_with_a_naive_version(steps):
    track = Track(interval=0)
    for wait_s, east_m, accuracy in steps:
        track.silent(wait_s).fix((east_m, 0), accuracy)
    points = np.zeros(len(steps), POINT)
    points[["time", "lat", "lon", "accuracy_m"]] = track.rows
    count = clean(points, 0, len(points), new_cleaner()[0], Settings().record())
    assert points[:count][["time", "lat", "lon"]].tolist() == naive_clean(track.rows)
