import gzip
import zipfile

import pytest

from sdk.readers.samples import FIX_FILES, PLT_HEADER, POINTS, gpx, record, records, write
from wherenext.errors import InputError
from wherenext.readers import limits, read

HUGE = "7" * (limits.MAX_RECORD_CHARS + (1 << 20))


@pytest.mark.parametrize("depth", [limits.MAX_NESTING + 1, 100_000])
@pytest.mark.parametrize(
    "nested",
    [
        lambda depth: '{"locations": [' + "[" * depth + "]" * depth + "]}",
        lambda depth: FIX_FILES["gpsd"] + '{"a":' * depth + "1" + "}" * depth,
        lambda depth: gpx("<a>" * depth),
    ],
    ids=["document", "lines", "gpx"],
)
def test_nesting(tmp_path, nested, depth):
    with pytest.raises(InputError, match="limit of 100 levels"):
        read(write(tmp_path, nested(depth)))


@pytest.mark.parametrize(
    "opening",
    ['{"locations": [{"a": "', "<gpx><trk><name>", "<gpx><trk a='", "time,lat,lon\n", PLT_HEADER, FIX_FILES["nmea"]],
    ids=["json", "xml text", "xml attribute", "csv", "plt", "nmea"],
)
def test_record_size(tmp_path, opening):
    with pytest.raises(InputError, match="limit of 8 MiB"):
        read(write(tmp_path, opening + HUGE))


@pytest.mark.parametrize("rows", [3, 20_000])
def test_a_quote_left_open(tmp_path, rows):
    with pytest.raises(InputError, match=r"quote (is )?left open"):
        read(write(tmp_path, 'time,lat,lon\n"' + "1700000000,1,2\n" * rows))


def test_packing_ratio(tmp_path):
    padded = b'{"locations": [' + b" " * (2 * limits.ANY_RATIO_BELOW_BYTES)
    with zipfile.ZipFile(tmp_path / "a.zip", "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("Records.json", padded)
    gzipped = gzip.compress(padded) + gzip.compress(b" " * (1 << 20)) * 5000
    for path in (tmp_path / "a.zip", write(tmp_path, gzipped)):
        with pytest.raises(InputError, match="limit of 400 times its size"):
            read(path)


def test_unpacked_size(tmp_path, monkeypatch):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 100)
    with pytest.raises(InputError, match=r"unpacks to more than the limit of \d+ GiB"):
        read(write(tmp_path, gzip.compress(FIX_FILES["csv"].encode())))


def test_xml_entities(tmp_path):
    with pytest.raises(InputError, match="declares XML entities"):
        read(write(tmp_path, '<!DOCTYPE gpx [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;">]><gpx>&b;</gpx>'))


def test_devices(tmp_path):
    with pytest.raises(InputError, match="limit of 255 devices"):
        read(write(tmp_path, records([record(POINTS[0], deviceTag=tag) for tag in range(256)])))
