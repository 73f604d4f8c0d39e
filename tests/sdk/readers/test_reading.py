"""Paths, folders, archives, standard input and people."""

import gzip
import io
import subprocess
import sys
import tarfile
import zipfile

import numpy as np
import pytest

from sdk.readers.samples import FIX_FILES, POINTS, assert_fixes, plain_csv, plt, table, write
from wherenext.errors import InputError
from wherenext.observations import Fixes
from wherenext.readers import columns, read, read_people, size_of

TWO_PEOPLE = table("uid,time,lat,lon", lambda p: f"007,{p.z},{p.lat},{p.lon}\n7,{p.z},1,2")


def zipped(files):
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


def test_a_takeout_archive_yields_its_history_and_passes_over_the_rest(tmp_path):
    files = {
        "Takeout/Historique des positions/Settings.json": '{"deviceSettings": []}',
        "Takeout/Historique des positions/Records.json": FIX_FILES["records"],
        "Takeout/Photos/beach.jpg": bytes(range(256)),
        "Takeout/Fit/sleep.csv": "Start time,End time\n1700000000,1700030000\n",
        "__MACOSX/Takeout/Records.json": FIX_FILES["records"],
    }
    history = read(write(tmp_path, zipped(files)))
    assert_fixes(history)
    assert (history.events, history.skipped) == ([], {"file without location history": 3})


def test_a_folder_of_mixed_formats_with_a_link_back_to_itself(tmp_path):
    write(tmp_path, plt(POINTS[:4]), "a.plt")
    write(tmp_path, gzip.compress(plain_csv(POINTS[4:8]).encode()), "more/b.csv.gz")
    write(tmp_path, zipped({"c.plt": plt(POINTS[8:])}), "more/c.zip")
    (tmp_path / "more" / "loop").symlink_to(tmp_path)
    history = read(tmp_path)
    assert_fixes(history)
    assert history.fixes.accuracy_m.tolist() == [0] * 4 + [point.accuracy_m for point in POINTS[4:8]] + [0] * 4


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(monkeypatch, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(FIX_FILES["nmea"].encode()))))
    assert size_of("-") is None
    assert_fixes(read("-"))
    assert not sys.stdin.closed


def test_progress_rises_to_the_total(tmp_path):
    paths = [write(tmp_path, plain_csv(POINTS * 1000), name) for name in "ab"]
    calls = []
    read(paths, progress=lambda *call: calls.append(call))
    assert len(set(calls)) > 4
    assert calls == sorted(calls)
    assert calls[-1] == (size_of(paths), size_of(paths))


def test_size_is_that_of_the_text(tmp_path):
    text = plain_csv()
    write(tmp_path, text, "a.csv")
    write(tmp_path, gzip.compress(text.encode()), "b.csv.gz")
    write(tmp_path, zipped({"c.csv": text}), "c.zip")
    assert size_of(tmp_path) == 3 * len(text)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"Dear diary", "not UTF-8 text in a known location format"),
        (plain_csv().encode("utf-16"), "not UTF-8 text"),
        (b'{"name": "x", "type": "y"}', "known location format"),
        (b'{"locations": []}', "no fixes or visits"),
        (gzip.compress(plain_csv().encode())[:-30], "damaged or cut short"),
        (zipped({"a.csv": plain_csv()})[:-30], "damaged or cut short"),
        (tarfile.TarInfo("Records.json").tobuf(), "tar archive; unpack it"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_refusal_is_one_line_with_the_file_and_the_cause(tmp_path, content, cause):
    with pytest.raises(InputError, match=rf"\A.*mine\.dat: .*{cause}.*\Z"):
        read([write(tmp_path, plain_csv()), write(tmp_path, content, "mine.dat")])


def test_one_part_of_a_split_takeout_may_lack_history(tmp_path):
    photos = write(tmp_path, zipped({"a.txt": "a", "b.txt": "b"}), "takeout-001.zip")
    assert_fixes(read([photos, write(tmp_path, zipped({"Records.json": FIX_FILES["records"]}), "takeout-002.zip")]))
    with pytest.raises(InputError, match="no location history in its 2 files"):
        read(photos)


def test_a_missing_file_and_an_empty_folder(tmp_path):
    with pytest.raises(InputError, match=r"lost\.csv: no such file"):
        read(tmp_path / "lost.csv")
    with pytest.raises(InputError, match="no location history"):
        read(tmp_path)


def test_several_people_are_never_merged(tmp_path):
    path = write(tmp_path, TWO_PEOPLE)
    assert_fixes(read(path, user="007"))
    with pytest.raises(InputError, match=r"2 people \(007, 7\); pick one with --user"):
        read(path)
    with pytest.raises(InputError, match="no user 'ana'; pick one of 007, 7"):
        read(path, user="ana")
    with pytest.raises(InputError, match="names no people"):
        read(write(tmp_path, plain_csv()), user="ana")


def test_geolife_users_are_people(tmp_path):
    write(tmp_path, plt(POINTS[:3]), "Data/041/Trajectory/a.plt")
    write(tmp_path, plt(), "Data/042/Trajectory/a.plt")
    assert_fixes(read(tmp_path, user="042"))
    assert [name for name, _ in read_people(tmp_path)] == ["041", "042"]
    assert [name for name, _ in read_people(tmp_path / "Data" / "042")] == ["042"]


def test_one_person_to_a_file_a_sub_folder_or_a_user_value(tmp_path):
    write(tmp_path, "# Notes", "README.md")
    write(tmp_path, gzip.compress(plain_csv().encode()), "ana.csv.gz")
    write(tmp_path, plain_csv(POINTS[:2]), "bruno/monday.csv")
    write(tmp_path, plain_csv(POINTS[2:5]), "bruno/tuesday.csv")
    write(tmp_path, TWO_PEOPLE, "study.csv")
    counts = [(name, len(history.fixes)) for name, history in read_people(tmp_path)]
    assert counts == [("ana", 12), ("bruno", 5), ("007", 12), ("7", 12)]


def test_a_folder_without_people_is_refused(tmp_path):
    write(tmp_path, "# Notes", "README.md")
    with pytest.raises(InputError, match=r"README\.md"):
        list(read_people(tmp_path))


def test_a_very_long_history_is_narrowed_to_within_a_metre(monkeypatch):
    monkeypatch.setattr(columns, "FULL_PRECISION_FIXES", 150)
    lon = np.linspace(179, 180, 100)
    held = columns.FixColumns()
    for _ in range(3):
        held.extend(Fixes(np.full(100, 1_700_000_000.25), lon / 2, lon))
    fixes = held.fixes()
    assert (fixes.lon.dtype, set(fixes.time)) == (np.float32, {1_700_000_000.25})
    assert np.abs(fixes.lon - np.tile(lon, 3)).max() * 111_195 < 1


def test_importing_the_readers_loads_no_heavy_library():
    code = "import sys, wherenext.readers; print(*{'numba', 'pandas', 'pynmea2', 'tzfpy'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout.split() == []
