import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracks import HOUR, MONDAY, Track
from wherenext import Engine, Settings
from wherenext.timeline.grid import DEGREE_M, columns_in, distance_m, east_of, grid_row
from wherenext.timeline.places import Places

LATS, LONS = st.floats(-89.9, 89.9), st.floats(-180, 180)


def naive_assign(stays):
    """Looks at every place for every stay."""
    places, found = [], []
    for lat, lon, glimpsed in stays:
        away_m = [distance_m(lat, lon, *place[:2]) for place in places]
        near = [index for index, metres in enumerate(away_m) if metres <= (400 if glimpsed else 100)]
        index = max(near, key=lambda index: places[index][2] / (away_m[index] + 30) ** 3, default=len(places))
        if not near:
            places.append([lat, lon, 0])
        place = places[index]
        place[2] += 1
        if not near or away_m[index] <= 100:
            place[0] += (lat - place[0]) / place[2]
            place[1] = east_of(place[1] + east_of(lon, place[1]) / place[2], 0)
        found.append(index)
    return found


@given(st.floats(-85, 85), st.sampled_from([-180, 11.3, 179.999]), st.sampled_from([25, 300, 2000]), st.integers(0, 99))
def test_the_grid_finds_what_a_full_search_finds(lat, lon, cell_m, seed):
    random, track = np.random.default_rng(seed), Track(origin=(lat, lon))
    stays = [(*track.position(random.normal(0, 300, 2)), random.random() < 0.2) for _ in range(80)]
    assert Places(Settings(cell_m=cell_m).record()).assign(*np.array(stays).T).tolist() == naive_assign(stays)


@given(LATS, LONS, st.floats(-3, 3), st.floats(-3, 3))
def test_distance_agrees_with_the_angle_between_vectors(lat, lon, north, east):
    def vector(lat, lon):
        lat, lon = math.radians(lat), math.radians(lon)
        return np.array([math.cos(lat) * math.cos(lon), math.cos(lat) * math.sin(lon), math.sin(lat)])

    other = max(-89.9, min(89.9, lat + north)), east_of(lon + east, 0)
    angle = 2 * math.asin(np.linalg.norm(vector(lat, lon) - vector(*other)) / 2)
    assert distance_m(lat, lon, *other) == pytest.approx(math.degrees(angle) * DEGREE_M, rel=0.002, abs=3)


@given(st.floats(-85, 85), st.sampled_from([10, 55, 300]))
def test_cells_have_their_size_at_every_latitude(lat, cell_m):
    width_m = 360 / columns_in(grid_row(lat, cell_m), cell_m) * DEGREE_M * math.cos(math.radians(lat))
    assert cell_m <= width_m < 1.01 * cell_m


def test_a_made_id_never_takes_one_of_the_callers():
    engine = Engine()
    engine.add_visit(MONDAY, MONDAY + HOUR, place="place-1")
    engine.add_visit(MONDAY + HOUR, MONDAY + 3 * HOUR, lat=10, lon=10)
    assert [(place.id, place.visits, place.hours) for place in engine.places()] == [
        ("place-2", 1, 2),
        ("place-1", 1, 1),
    ]
