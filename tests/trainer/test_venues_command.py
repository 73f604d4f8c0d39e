import sys

import pytest

from wherenext.errors import WherenextError
from wherenext.venues import load_venues
from wherenext_trainer.commands.venues import venues


def test_files_are_combined_and_what_was_skipped_is_said(tmp_path, capsys):
    (tmp_path / "a.csv").write_text("lat,lon,category\n52.5,13.4,Depot\n")
    (tmp_path / "b.csv").write_text("lat,lon,amenity\n52.5,13.4,cafe\n52.5,13.4,bench\n")
    venues([tmp_path / "a.csv", tmp_path / "b.csv"], tmp_path / "map.wnv")
    printed = capsys.readouterr()
    assert load_venues(tmp_path / "map.wnv").categories == ("Depot", "Dining > Cafe")
    assert "2 venues" in printed.out
    assert "© OpenStreetMap contributors" in printed.out
    assert printed.err == "Skipped 1: no category, and no tags of a venue\n"


def test_without_osmium_it_says_what_to_install(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "osmium", None)
    with pytest.raises(WherenextError, match=r'pip install "\.\[train\]"'):
        venues([tmp_path / "town.osm.pbf"], tmp_path / "map.wnv")
