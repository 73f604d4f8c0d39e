import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sdk.readers.samples import HOME, POINTS, Point, assert_fixes, minute, plt, write
from wherenext.readers import read
from wherenext.readers.decimals import parse_columns

NUMBER = st.builds(
    "{}{}{}".format,
    st.sampled_from(["", "-"]),
    st.integers(0, 9_999_999),
    st.just("") | st.text("0123456789", max_size=12).map(".{}".format),
)


def test_a_users_folder_is_read_whole_and_its_labels_are_not_visits(tmp_path):
    write(tmp_path, plt(POINTS[:5]), "042/Trajectory/a.plt")
    write(tmp_path, plt(POINTS[5:]), "042/Trajectory/b.plt")
    labels = "Start Time\tEnd Time\tTransportation Mode\n2023/11/17 10:30:00\t2023/11/17 10:42:00\tbus\n"
    write(tmp_path, labels, "042/labels.txt")
    history = read(tmp_path / "042")
    assert_fixes(history)
    assert not history.events


def test_bad_lines_cost_only_themselves(tmp_path):
    history = read(write(tmp_path, plt() + "\n-34.9,west,0,0,45247.5,2023-11-17,12:00:00\n-34.9,-56"))
    assert_fixes(history)
    assert history.skipped == {"unreadable record": 2}


def test_oziexplorer_lacks_the_last_two_columns(tmp_path):
    lines = plt().replace("Geolife trajectory", "OziExplorer Track Point File Version 2.1").splitlines()
    assert_fixes(read(write(tmp_path, "\n".join(lines[:6] + [line.rsplit(",", 2)[0] for line in lines[6:]]))))


def test_a_track_of_several_blocks(tmp_path):
    points = [Point(minute(row / 4), round(HOME[0] + row * 1e-6, 6), HOME[1]) for row in range(10_000)]
    assert_fixes(read(write(tmp_path, plt(points))), points)


@settings(deadline=None)
@given(st.lists(st.tuples(NUMBER, NUMBER), min_size=1, max_size=4), st.sampled_from(["", "\n", "\r\n"]))
def test_decimals_agree_with_float(rows, ending):
    text = "\n".join(f"{first},{second},12:00" for first, second in rows) + ending
    expected = [[float(cell) for cell in row] for row in rows]
    np.testing.assert_allclose(parse_columns(text.encode(), 3, (0, 1)).T, expected, rtol=0, atol=1.2e-8)


@pytest.mark.parametrize(
    "text", ["", "1e3,2,", "1:5,2,", "1.5:,2,", "1.2.3,2,", "12345678,2,", ",2,", "-,2,", " 1,2,", "1,2,,\n1,2"]
)
def test_decimals_decline_irregular_text(text):
    assert parse_columns(text.encode(), 3, (0, 1)) is None
