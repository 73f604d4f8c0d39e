"""The real fixes that several benchmarks use."""

import tarfile
import tempfile
from contextlib import contextmanager
from pathlib import Path

from wherenext.readers import read_people


@contextmanager
def geolife_folder(shared):
    with tempfile.TemporaryDirectory() as folder, tarfile.open(shared / "data/geolife-gps.tar.xz") as archive:
        archive.extractall(folder, filter="data")
        yield Path(folder)


def geolife_people(shared):
    with geolife_folder(shared) as folder:
        return [history for _, history in read_people(folder)]


def studentlife_people(shared):
    return [history for _, history in read_people(shared / "data/studentlife-gps")]
