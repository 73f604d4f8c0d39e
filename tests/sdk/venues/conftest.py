import json

import numpy as np
import pytest

from wherenext.venues import load_venues
from wherenext.venues.plane import to_globe
from wherenext_converters.venues import compile_venues


@pytest.fixture(scope="session")
def table_of(tmp_path_factory):
    """Makes a table of (category, point or ring), given as east + i north in metres from an origin."""

    def make(*venues, origin=13.4 + 52.5j):
        features = []
        for category, where_m in venues:
            degrees = to_globe(np.array(where_m, complex), np.array(origin))
            xy = np.stack([degrees.real, degrees.imag], axis=-1).tolist()
            geometry = (
                {"type": "Polygon", "coordinates": [xy]} if degrees.ndim else {"type": "Point", "coordinates": xy}
            )
            features.append({"geometry": geometry, "properties": {"category": category}})
        folder = tmp_path_factory.mktemp("venues")
        (folder / "map.geojson").write_text(json.dumps({"features": features}))
        compile_venues([folder / "map.geojson"], folder / "map.wnv")
        return folder / "map.wnv"

    return make


@pytest.fixture(scope="session")
def venues_of(table_of):
    return lambda *venues, **options: load_venues(table_of(*venues, **options))
