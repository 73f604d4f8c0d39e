import io
import json
from xml.etree import ElementTree

import pytest
import trackintel

from tracks import DAY, HOUR, MONDAY, Track
from wherenext import Engine
from wherenext.export import WRITERS

AWKWARD = '=HYPERLINK("x"), <b>&\x07'


@pytest.fixture
def events():
    engine = Track().workday().silent(9 * DAY).stay(HOUR).engine()
    engine.add_visit(MONDAY + 20 * DAY, MONDAY + 21 * DAY, place=AWKWARD, lat=-12.1, lon=-77.1, category="A > B")
    return engine.timeline()


def written(form, events):
    WRITERS[form](events, text := io.StringIO())
    return text.getvalue()


def test_a_visit_table_reads_back_as_the_same_events(events, tmp_path):
    (path := tmp_path / "visits.csv").write_text(written("visits", events), newline="")
    engine = Engine()
    engine.add_file(path)
    fields = ("kind", "type", "start", "end", "place", "lat", "distance_m", "category")
    assert [[getattr(event, field) for field in fields] for event in engine.timeline()] == [
        [getattr(event, field) for field in fields] for event in events if event.kind != "gap"
    ]


@pytest.mark.parametrize("form", ["visits", "trackintel"])
def test_a_name_never_becomes_a_formula(events, form):
    assert ",\"'=HYPERLINK" in written(form, events)


def test_trackintel_loads_the_stays(events):
    loaded = trackintel.read_staypoints_csv(io.StringIO(written("trackintel", events)), index_col="id", crs="EPSG:4326")
    stays = [event for event in events if event.kind == "stay"]
    assert list(zip(loaded.index, loaded.finished_at, loaded.geometry.y, strict=True)) == [
        (stay.id, stay.end, stay.lat) for stay in stays
    ]


def test_geojson_has_longitude_first(events):
    features = json.loads(written("geojson", events))["features"]
    assert features[0]["geometry"] == {"type": "Point", "coordinates": [events[0].lon, events[0].lat]}
    assert features[1]["geometry"]["coordinates"][-1] == [events[1].lon, events[1].lat]
    assert [feature["properties"]["kind"] for feature in features] == [event.kind for event in events]


def test_gpx_has_a_waypoint_for_each_stay_and_a_track_for_each_trip(events):
    root = ElementTree.fromstring(written("gpx", events))
    assert [name.text for name in root.findall("{*}wpt/{*}name")][-2:] == ["place-1", AWKWARD.replace("\x07", " ")]
    assert root.find("{*}wpt/{*}time").text == "2025-06-02T05:00:00Z"
    assert len(root.findall("{*}trk")) == 2
