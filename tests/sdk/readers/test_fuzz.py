"""Damaged files give a history or an `InputError`, and nothing else. WHERENEXT_FUZZ_ROUNDS lengthens the run."""

import gzip
import io
import os
import random
import re
import zipfile

import pytest

from sdk.readers import samples
from wherenext.errors import InputError
from wherenext.readers import read, size_of

ROUNDS = int(os.environ.get("WHERENEXT_FUZZ_ROUNDS", "100"))
TOKEN = re.compile(rb'"[^"]*"|[\w.:+-]+|\{[^{}]*\}')
ODD_VALUES = (
    *b'null true [] {} [[]] "" "x" 0 -1 1e999 -1e308 NaN inf " , ; \x00 \xff \n < & 99/99/99 "geo:nan,1"'.split(b" "),
    *(b'"0001-01-01T00:00:00+23:59"', b"9999-12-31 23:59:59", b"0001-01-01 00:00", b"31 Feb 2023 25:61", b"1 2 3 4:00"),
    *(b"9" * 400, b"9" * 5000, b'"' + b"9" * 400 + b'"', "²".encode()),
)


def zipped(text):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr(zipfile.ZipInfo("año.csv"), text, zipfile.ZIP_DEFLATED)
    return data.getvalue()


SEEDS = {name: text.encode() for name, text in (samples.FIX_FILES | samples.EVENT_FILES).items()} | {
    "devices": samples.records([samples.record(p, deviceTag=p.accuracy_m % 2) for p in samples.POINTS]).encode(),
    "spreadsheet": samples.table(
        "time;lat;lon;device", lambda p: f"{p.at:%d/%m/%Y %H:%M};-3,4;5,6;{p[3] % 2}"
    ).encode(),
    "wall-clock visits": samples.VISIT_TABLE.replace("-03:00", "").encode(),
    "gzip": gzip.compress(samples.plain_csv().encode(), mtime=0),
    "zip": zipped(samples.plain_csv()),
}


def damage(data, rng):
    at = rng.randrange(len(data) + 1)
    tokens = list(TOKEN.finditer(data))
    kind = rng.randrange(8)
    if kind == 0:
        return data[:at]
    if kind == 1:
        return data[:at] + data[rng.randrange(len(data) + 1) :]
    if kind == 2 or not tokens or data.startswith((b"PK", b"\x1f")):
        return data[:at] + rng.randbytes(1) + data[at + 1 :]
    token = rng.choice(tokens)
    if kind == 3:
        return data.replace(token[0], rng.choice(ODD_VALUES))
    return data[: token.start()] + rng.choice(ODD_VALUES) + data[token.end() :]


def with_right_checksums(data):
    """Or else damaged sentences would never get past the checksum."""
    return re.sub(rb"\$([ -)+-~]*)\*\w\w", lambda match: samples.sentence(match[1].decode()).encode(), data)


def outcome(path):
    try:
        size_of(path)
        history = read(path)
    except InputError as error:
        return str(error)
    return history


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("name", SEEDS)
def test_damaged_files(tmp_path, name):
    rng = random.Random(name)
    for _ in range(ROUNDS):
        data = SEEDS[name]
        for _ in range(rng.randint(1, 3)):
            data = damage(data, rng)
        path = samples.write(tmp_path, with_right_checksums(data) if name == "nmea" else data)
        result = outcome(path)
        if isinstance(result, str):
            assert result.startswith(str(path))
            assert "\n" not in result
        else:
            assert len(result.fixes) + len(result.events) > 0
            assert len(result.fixes.time) == len(result.fixes.lat) == len(result.fixes.lon)
