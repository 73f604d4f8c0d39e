import io
import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from sdk.readers.samples import FIX_FILES, POINTS, assert_fixes, write
from wherenext.errors import InputError
from wherenext.readers import read
from wherenext.readers.json_stream import array_items

VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.text(), inner, max_size=3),
    max_leaves=6,
)


class Trickle(io.StringIO):
    def __init__(self, text, chars):
        super().__init__(text)
        self.chars = chars

    def read(self, size=-1):
        return super().read(self.chars)


@settings(deadline=None)
@given(st.dictionaries(st.text(), VALUES | st.lists(VALUES, max_size=3), max_size=3), st.integers(1, 40), st.booleans())
def test_streaming_agrees_with_loading_wherever_the_blocks_end(document, chars, indent):
    expected = [(key, item) for key, value in document.items() if isinstance(value, list) for item in value]
    assert list(array_items(Trickle(json.dumps(document, indent=indent or None), chars))) == expected


def test_a_download_that_broke_off_yields_its_whole_records(tmp_path):
    history = read(write(tmp_path, FIX_FILES["records"][:-60]))
    assert_fixes(history, POINTS[:-1])
    assert history.skipped == {"file cut short": 1}


def test_damage_in_the_middle_is_refused_with_its_line(tmp_path):
    with pytest.raises(InputError, match="JSON is invalid at line 6"):
        read(write(tmp_path, FIX_FILES["records"].replace('"accuracy": 8', '"accuracy" 8')))
