import pytest

from wherenext import BundleError, load_bundle
from wherenext.bundle.loader import parse
from wherenext_converters.writer import to_bytes, write_bundle


def test_a_bundle_reads_back_whole():
    bundle = load_bundle()
    again = parse(to_bytes(bundle))
    assert (again.card, again.settings) == (bundle.card, bundle.settings)
    assert [model.tflite for model in again.models.values()] == [model.tflite for model in bundle.models.values()]
    assert to_bytes(again) == to_bytes(bundle)


def test_a_failed_write_leaves_nothing_behind(tmp_path):
    (tmp_path / "taken.wnb").mkdir()
    with pytest.raises(BundleError, match="Is a directory"):
        write_bundle(load_bundle(), tmp_path / "taken.wnb")
    assert [path.name for path in tmp_path.iterdir()] == ["taken.wnb"]
