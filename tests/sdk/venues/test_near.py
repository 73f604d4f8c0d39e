import math

import numpy as np
import pytest
import shapely
from hypothesis import given
from hypothesis import strategies as st

from wherenext.errors import InputError
from wherenext.timeline.grid import EARTH_RADIUS_M
from wherenext.venues.plane import to_globe

ORIGINS = st.builds(
    complex,
    st.sampled_from([-180, 179.9995, 180]) | st.floats(-180, 180),
    st.sampled_from([-90, -89.999, 74.9, 75.1, 89.9, 90]) | st.floats(1, 90) | st.floats(-90, -1),
)
SEEDS = st.integers(0, 1000)


def scatter(rng, count, spread_m):
    return spread_m * (rng.normal(size=count) + 1j * rng.normal(size=count))


def haversine_m(a, b):
    north, east = math.radians(b.imag - a.imag), math.radians(b.real - a.real)
    across = math.cos(math.radians(a.imag)) * math.cos(math.radians(b.imag)) * math.sin(east / 2) ** 2
    return 2 * EARTH_RADIUS_M * math.asin(math.sqrt(math.sin(north / 2) ** 2 + across))


def distances(venues, at):
    found = venues.near(at.imag, at.real)
    by_name = {venues.categories[index]: d for index, d in zip(found.categories, found.distances_m, strict=True)}
    assert len(by_name) == len(found.categories)
    return by_name


@given(ORIGINS, SEEDS)
def test_points_are_found_as_a_search_of_all_finds_them(venues_of, origin, seed):
    rng = np.random.default_rng(seed)
    points_m = scatter(rng, 150, 200)
    venues = venues_of(*enumerate(points_m), origin=origin)
    points = to_globe(points_m, np.array(origin))
    for at in [origin, *to_globe(scatter(rng, 10, 200), np.array(origin))]:
        found = distances(venues, at)
        for number, point in enumerate(points):
            true_m = haversine_m(at, point)
            assert true_m > 98 if str(number) not in found else abs(found[str(number)] - true_m) < 2
        assert max(found.values(), default=0) <= 100


@given(ORIGINS, SEEDS, st.sampled_from([10, 60, 400, 3000, 40_000]))
def test_an_outline_is_found_from_all_of_its_inside_and_not_from_far_outside(venues_of, origin, seed, size_m):
    rng = np.random.default_rng(seed)
    ring_m = size_m * rng.uniform(0.2, 1, 12) * np.exp(2j * np.pi * (np.arange(12) + rng.random(12)) / 12)
    venues = venues_of(("Park", ring_m), origin=origin)
    polygon = shapely.Polygon(np.stack([ring_m.real, ring_m.imag], axis=1))
    slack_m = 1.5 * max(35, 0.03 * math.sqrt(polygon.area))
    for at_m in [*ring_m, *scatter(rng, 60, size_m / 2 + 40)]:
        true_m = polygon.distance(shapely.Point(at_m.real, at_m.imag))
        found_m = distances(venues, to_globe(np.array(at_m), np.array(origin))).get("Park", 100)
        assert min(true_m - slack_m, 100) <= found_m <= true_m + 2


def test_an_outline_has_its_area(venues_of):
    found = venues_of(("Park", [0, 400, 400 + 100j, 100 + 100j, 100 + 400j, 400j])).near(52.5, 13.4)
    assert found.areas_m2 == pytest.approx([70_000], rel=0.1)


@pytest.mark.parametrize(("lat", "lon"), [(91, 0), (0, -181), (math.nan, 0), (0, math.inf)])
def test_a_position_off_the_globe_is_refused(venues_of, lat, lon):
    with pytest.raises(InputError, match="not on the globe"):
        venues_of(("Shop", 0)).near(lat, lon)
