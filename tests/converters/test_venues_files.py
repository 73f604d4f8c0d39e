import gzip
import json

import numpy as np
import pytest
import shapely

from wherenext.errors import InputError
from wherenext.venues import VenueError, load_venues
from wherenext_converters.venues import compile_venues
from wherenext_converters.venues.outlines import ENOUGH_RECTANGLES, cover

CAFE = "lat,lon,category\n52.5,13.4,Dining > Cafe\n"


@pytest.fixture
def compiled(tmp_path):
    def compile_text(text, attribution=""):
        (tmp_path / "map").write_bytes(text if isinstance(text, bytes) else text.encode())
        summary = compile_venues([tmp_path / "map"], tmp_path / "map.wnv", attribution)
        return load_venues(tmp_path / "map.wnv"), summary.skipped

    return compile_text


def collection(*features):
    return json.dumps({"type": "FeatureCollection", "features": features})


def feature(kind, coordinates, **properties):
    return {"type": "Feature", "geometry": {"type": kind, "coordinates": coordinates}, "properties": properties}


def box(west, south, east, north):
    return [[[west, south], [east, south], [east, north], [west, north], [west, south]]]


def at(venues, lat, lon):
    return sorted(venues.categories[index] for index in venues.near(lat, lon).categories)


@pytest.mark.parametrize(
    "text",
    [
        CAFE,
        gzip.compress(CAFE.encode()),
        "\ufeffOur venues\r\n\r\nName;Category;Longitude;Latitude\r\nMo's;Dining > Cafe;13,4;52,5\r\n",
        "@id\t@lat\t@lon\tshop\tamenity\n7\t52.5\t13.4\t\tcafe\n",
        "lat,lon,category,shop,amenity,date\n52.5,13.4,NA,NA,cafe,01/02/2024\n",
        collection(feature("Point", [13.4, 52.5, 30], category="Dining > Cafe")),
        collection(feature("Point", [13.4, 52.5], amenity="cafe", shop=None)),
        collection(feature("MultiPoint", [[13.4, 52.5]], tags={"amenity": "cafe"})),
        collection(feature("Polygon", box(13.39, 52.49, 13.41, 52.51), category="Dining > Cafe")),
    ],
)
def test_ways_to_write_a_cafe(compiled, text):
    venues, skipped = compiled(text)
    assert (len(venues), at(venues, 52.5, 13.4), skipped) == (1, ["Dining > Cafe"], {})


def test_own_categories_and_credit_are_kept(compiled):
    venues, _ = compiled("lat,lon,category,shop\n52.5,13.4,Dépôts > Nord > 2,bakery\n", "© Us")
    assert (venues.categories, venues.attribution) == (("Dépôts > Nord > 2",), "© Us")
    assert compiled("lat,lon,shop\n52.5,13.4,bakery\n", "© Us")[0].attribution.startswith("© Us; © OpenStreetMap")


def test_bad_rows_are_counted(compiled):
    venues, skipped = compiled(CAFE + "52.5,13.4,\n,,Bar\n0,0,Bar\n200,13,Bar\n52.5,13.4,Bar,Pub\n")
    assert (len(venues), skipped["no position"], skipped.total()) == (1, 2, 5)


def test_bad_features_are_counted(compiled):
    venues, skipped = compiled(
        collection(
            feature("Point", [13.4, 52.5], category="Cafe"),
            feature("Point", [13.4, 52.5], amenity="bench"),
            feature("Point", [13.4], category="Bar"),
            feature("LineString", [[13.4, 52.5], [13.5, 52.5]], category="Bar"),
            feature("Polygon", [[[13.4, 52.5]]], category="Bar"),
            feature("Polygon", box(0, 0, 30, 30), category="Bar"),
            feature("Polygon", box(0, 0, 300, 30), category="Bar"),
            {"geometry": None, "properties": {"category": "Bar"}},
            7,
        )
    )
    assert (venues.categories, skipped["outline over 200 km across"], skipped.total()) == (("Cafe",), 1, 8)


@pytest.mark.parametrize(
    "outline",
    [
        feature("Polygon", box(179.99, -17, -179.99, -16.98), category="Park"),
        feature("MultiPolygon", [box(179.99, -17, 180, -16.98), box(-180, -17, -179.99, -16.98)], category="Park"),
    ],
)
def test_an_outline_across_the_antimeridian_is_one_venue(compiled, outline):
    venues, _ = compiled(collection(outline))
    assert [at(venues, -16.99, lon) for lon in (179.995, 180, -180, -179.995)] == [["Park"]] * 4
    assert at(venues, -16.99, 0) == at(venues, -16.99, 179.98) == []


@pytest.mark.parametrize(
    "ring", [[[13.4, 52.5]] * 4, [[13.4, 52.5], [13.42, 52.52], [13.42, 52.5], [13.4, 52.52], [13.4, 52.5]]]
)
def test_an_outline_of_no_area_or_that_crosses_itself_is_kept(compiled, ring):
    venues, _ = compiled(collection(feature("Polygon", [ring], category="Park")))
    assert at(venues, 52.5, 13.4) == ["Park"]


def test_a_ragged_outline_takes_bounded_room():
    angles = np.linspace(0, 2 * np.pi, 400, endpoint=False)
    ring = np.where(np.arange(400) % 20, 0.002, 0.1) * np.exp(1j * angles) + 13 + 52j
    rectangles, _ = cover(np.array([shapely.Polygon(np.stack([ring.real, ring.imag], axis=1))]))
    assert 20 < len(rectangles) < 2 * ENOUGH_RECTANGLES


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "the file is empty"),
        ("lat,lon,category\n", "it holds no venues"),
        ("lat,lon,name\n52.5,13.4,Mo's\n", "no category column"),
        ("name,category\nMo's,Cafe\n", "a header like lat,lon,category"),
        ("lat,lon,amenity\n52.5,13.4,bench\n", "no venue is usable: no category"),
        ("lat,lon,category\n139.7,35.7,Bar\n13.4,52.5,Bar\n", "seem to be swapped"),
        (collection(feature("Point", [1491681, 6891041], category="Bar")), "not in degrees"),
        (collection(feature("Polygon", box(0, 0, 30, 30), category="Bar")), "outline over 200 km"),
        (collection(feature("Point", [13.4, 52.5], category="Bar"))[:-2], "cut short"),
        ('{"locations": []}', "must be a FeatureCollection"),
        ('<?xml version="1.0"?>\n<osm version="0.6"></osm>', "it holds no venues"),
    ],
)
def test_a_file_without_usable_venues_is_refused_with_the_cause(compiled, text, cause):
    with pytest.raises(InputError, match=f"map: .*{cause}"):
        compiled(text)


def test_only_a_venue_table_is_replaced(tmp_path):
    (source := tmp_path / "map.csv").write_text(CAFE)
    (other := tmp_path / "notes.wnv").write_text("mine")
    for out in (source, other, tmp_path, tmp_path / "none" / "map.wnv"):
        with pytest.raises(VenueError, match=r"is not a venue table|must be a file in a folder"):
            compile_venues([source], out)
    assert (source.read_text(), other.read_text()) == (CAFE, "mine")


def test_an_open_table_outlives_its_replacement(compiled):
    before, _ = compiled(CAFE)
    after, _ = compiled("lat,lon,category\n52.5,13.4,Bar\n")
    assert (at(before, 52.5, 13.4), at(after, 52.5, 13.4)) == (["Dining > Cafe"], ["Bar"])
