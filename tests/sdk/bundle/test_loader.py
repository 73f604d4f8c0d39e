import struct

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from wherenext import BundleError, Engine, load_bundle
from wherenext.bundle.loader import STARTER, checksum, parse

DATA = STARTER.read_bytes()


@given(st.integers(0, 200) | st.integers(0, len(DATA) - 1))
def test_a_truncated_bundle_is_refused(length):
    with pytest.raises(BundleError, match="truncated" if length >= 8 else "not a wherenext bundle"):
        parse(DATA[:length])


def test_any_altered_byte_is_noticed():
    for position in (*range(120), *range(120, len(DATA), 997), len(DATA) - 1):
        for bit in (1, 128):
            altered = bytearray(DATA)
            altered[position] ^= bit
            with pytest.raises(BundleError):
                parse(bytes(altered))


def test_a_newer_format_asks_for_an_upgrade():
    newer = bytearray(DATA)
    struct.pack_into("<I", newer, checksum(newer)[0] - 8, 2)
    struct.pack_into("<I", newer, *checksum(newer))
    with pytest.raises(BundleError, match=r"newer format 2.*upgrade"):
        parse(bytes(newer))


@pytest.mark.parametrize(("name", "cause"), [("missing.wnb", "No such file"), (".", "Is a directory")])
def test_a_file_that_cannot_be_read_is_named(tmp_path, name, cause):
    with pytest.raises(BundleError, match=f"{tmp_path}.*{cause}"):
        Engine(bundle=tmp_path / name)


def test_tables_are_read_in_place():
    table = parse(DATA).tables["types"]
    assert np.shares_memory(table.counts.nodes, np.frombuffer(DATA, np.uint8))
    assert table.counts.nodes[table.counts.find(table.symbols["work"], table.symbols["home"])]["count"] > 1000


def test_the_starters_models_have_int8_weights():
    from ai_edge_litert.interpreter import Interpreter

    for model in load_bundle().models.values():
        interpreter = Interpreter(model_content=model.tflite)
        tensors = [one for graph in range(interpreter.num_subgraphs()) for one in interpreter.get_tensor_details(graph)]
        large = [tensor for tensor in tensors if len(tensor["shape"]) == 2 and min(tensor["shape"]) >= 32]
        assert {tensor["dtype"] for tensor in large} == {np.int8}
