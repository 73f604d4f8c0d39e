import osmium
import pytest
from osmium.osm.mutable import Node, Relation, Way

from wherenext.errors import InputError
from wherenext.timeline.taxonomy import TAXONOMY, high_level
from wherenext.venues import load_venues
from wherenext_converters.venues import compile_venues, tags


def square(first_id, lon, lat, side):
    corners = [(0, 0), (side, 0), (side, side), (0, side)]
    return [Node(id=first_id + n, location=(lon + east, lat + north)) for n, (east, north) in enumerate(corners)]


def write_town(path):
    nodes = [
        Node(id=1, location=(13.40, 52.50), tags={"amenity": "restaurant", "cuisine": "pizza;italian"}),
        Node(id=2, location=(13.41, 52.50), tags={"highway": "bus_stop"}),
        Node(id=3, location=(13.42, 52.50), tags={"amenity": "bench"}),
        Node(id=4, location=(13.43, 52.50), tags={"amenity": "bus_station", "highway": "bus_stop"}),
        *square(10, 13.44, 52.50, 0.001),
        *square(20, 13.50, 52.50, 0.05),
        *square(30, 13.51, 52.51, 0.02),
        *square(40, 13.60, 52.50, 0.03),
    ]
    ways = [
        Way(id=1, nodes=[10, 11, 12, 13, 10], tags={"shop": "supermarket", "building": "yes"}),
        Way(id=2, nodes=[20, 21, 22]),
        Way(id=3, nodes=[22, 23, 20]),
        Way(id=4, nodes=[30, 31, 32, 33, 30]),
        Way(id=5, nodes=[40, 41, 42, 43, 40], tags={"aeroway": "aerodrome"}),
        Way(id=6, nodes=[10, 11, 999, 10], tags={"amenity": "school"}),
        Way(id=7, nodes=[10, 20], tags={"highway": "residential"}),
    ]
    park = {"type": "multipolygon", "leisure": "park"}
    relations = [
        Relation(id=1, members=[("w", 2, "outer"), ("w", 3, "outer"), ("w", 4, "inner")], tags=park),
        Relation(id=2, members=[("w", 2, "outer"), ("w", 998, "outer")], tags=park),
    ]
    with osmium.SimpleWriter(path) as writer:
        for thing in (*nodes, *ways, *relations):
            writer.add(thing)
    return path


def at(venues, lat, lon):
    found = venues.near(lat, lon)
    return [(venues.categories[c], round(d / 5) * 5) for c, d in zip(found.categories, found.distances_m, strict=True)]


@pytest.mark.parametrize("suffix", ["osm.pbf", "osm", "osm.gz", "osm.bz2"])
def test_an_extract_gives_points_and_outlines(tmp_path, suffix):
    summary = compile_venues([write_town(tmp_path / f"town.{suffix}")], tmp_path / "town.wnv")
    venues = load_venues(tmp_path / "town.wnv")
    assert (len(venues), summary.points, summary.outlines) == (6, 3, 3)
    assert summary.skipped == {"outline that is open, broken or partly outside the extract": 2}
    assert "© OpenStreetMap contributors" in venues.attribution
    assert at(venues, 52.5004, 13.40) == [("Dining > Pizzeria", 45)]
    assert at(venues, 52.50, 13.41) == at(venues, 52.50, 13.43) == [("Travel > Bus stop", 0)]
    assert at(venues, 52.5009, 13.4409) == [("Retail > Supermarket", 0)]
    assert at(venues, 52.505, 13.505) == at(venues, 52.549, 13.549) == [("Outdoors > Park", 0)]
    assert at(venues, 52.529, 13.601) == [("Travel > Airport", 0)]
    bench, hole_in_the_park, beside_the_park = (52.50, 13.42), (52.52, 13.52), (52.553, 13.52)
    assert at(venues, *bench) == at(venues, *hole_in_the_park) == at(venues, *beside_the_park) == []


def test_a_torn_extract_is_refused(tmp_path):
    path = write_town(tmp_path / "town.osm.pbf")
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(InputError, match=r"town\.osm\.pbf: it cannot be read as OpenStreetMap data"):
        compile_venues([path], tmp_path / "town.wnv")
    assert not (tmp_path / "town.wnv").exists()


def test_tags_give_only_default_categories_that_a_map_can_know():
    categories = {*tags.CATEGORY_OF_TAG.values(), *(c for d in tags.DETAILS_OF_CATEGORY.values() for c in d.values())}
    assert categories <= TAXONOMY.keys()
    assert not {*map(high_level, categories)} & {"Home", "Work", "Social", "Leisure", "Other"}
    assert {key for key, _ in tags.CATEGORY_OF_TAG} == {*tags.VENUE_KEYS, *tags.OTHER_KEYS}


@pytest.mark.parametrize(
    ("own", "category"),
    [
        ({"shop": "kites"}, "Retail > Shop"),
        ({"shop": "vacant"}, None),
        ({"amenity": "parking", "shop": "bakery"}, "Dining > Bakery"),
        ({"tourism": "attraction", "leisure": "park"}, "Outdoors > Park"),
        ({"railway": "station", "station": "subway"}, "Travel > Metro station"),
        ({"leisure": "swimming_pool"}, None),
        ({"leisure": "swimming_pool", "name": "Lido"}, "Sport > Pool"),
        ({"leisure": "garden", "name": "Ours", "access": "private"}, None),
        ({"leisure": "garden", "amenity": "cafe"}, "Dining > Cafe"),
    ],
)
def test_the_category_of_tags(own, category):
    assert tags.category_of(own) == category
