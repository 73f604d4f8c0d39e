import contextlib
import tracemalloc

import numpy as np
import pytest

from wherenext.venues import VenueError, load_venues
from wherenext.venues.layout import RECTANGLE
from wherenext_converters.venues.writer import to_bytes

ELL = [0, 400, 400 + 100j, 100 + 100j, 100 + 400j, 400j]


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        (lambda data: b"", "is empty"),
        (lambda data: b"lat,lon,category\n", "is not a venue table"),
        (lambda data: data[:10], "is truncated"),
        (lambda data: data[:-1], "is truncated"),
        (lambda data: data[:4] + b"\2" + data[5:], "newer format 2"),
        (lambda data: data.replace(b"Cafe", b"Cave"), "is damaged"),
    ],
)
def test_a_bad_file_is_refused_with_the_cause(table_of, change, cause):
    path = table_of(("Cafe", 0))
    path.write_bytes(change(path.read_bytes()))
    with pytest.raises(VenueError, match=f"map.wnv.*{cause}"):
        load_venues(path)


def test_what_is_no_file_is_refused(tmp_path):
    for path, cause in ((tmp_path / "none.wnv", "No such file"), (tmp_path, "directory"), (3, "a string or a path")):
        with pytest.raises(VenueError, match=cause):
            load_venues(path)


@pytest.mark.filterwarnings("ignore::RuntimeWarning")
def test_any_damaged_byte_gives_an_answer_or_our_error(table_of, tmp_path):
    data = table_of(("Cafe", 0), ("Bar", 30), ("Park", ELL)).read_bytes()
    for at in range(len(data)):
        for value in (0, 0x7F, 0xFF):
            (path := tmp_path / f"{at}-{value}").write_bytes(data[:at] + bytes([value]) + data[at + 1 :])
            with contextlib.suppress(VenueError):
                answer = load_venues(path).categorise(52.5, 13.4, np.array([36_000.0]), np.array([900.0]))
                assert answer is None or 0 < answer[1] <= 1


def test_a_million_venues_fit_20_mb_and_are_not_read_to_be_opened(tmp_path):
    rng, rectangles = np.random.default_rng(0), np.zeros(1_000_000, RECTANGLE)
    rectangles["centre"] = rng.uniform(6, 15, len(rectangles)) + 1j * rng.uniform(47, 55, len(rectangles))
    (path := tmp_path / "country.wnv").write_bytes(to_bytes(rectangles, ["Shop"], len(rectangles), ""))
    path.chmod(0o444)
    tracemalloc.start()
    venues = load_venues(path)
    found = venues.near(rectangles["centre"][0].imag, rectangles["centre"][0].real)
    _, peak_bytes = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert (len(venues), found.distances_m.min()) == (1_000_000, 0)
    assert path.stat().st_size <= 20e6
    assert peak_bytes < 100_000
