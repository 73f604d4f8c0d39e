"""Opens a bundle file, checks that it is whole, and gives its parts without copying the tables."""

import functools
import json
import os
import struct
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from wherenext.bundle import bundle_generated
from wherenext.bundle.event_types import EventTypes
from wherenext.bundle.runtime import Model
from wherenext.errors import BundleError
from wherenext.timeline.counts import NODE, CountTable
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import Settings

FORMAT_VERSION = 1
IDENTIFIER = b"WNXB"
STARTER = Path(__file__).with_name("starter.wnb")
MAX_BYTES = 1 << 30

schema: Any = bundle_generated  # flatc writes no type annotations.


@dataclass(frozen=True, slots=True)
class NamedCounts:
    """Counted sequences of words. `symbols` numbers the words; `positions` has a row for each if they are venues."""

    counts: CountTable
    vocabulary: tuple[str, ...]
    symbols: dict[str, int]
    positions: Table

    @staticmethod
    def of(counts: CountTable, vocabulary: Iterable[str], positions: Table) -> "NamedCounts":
        words = tuple(vocabulary)
        return NamedCounts(counts, words, {word: symbol for symbol, word in enumerate(words)}, positions)


@dataclass(frozen=True, slots=True, repr=False, eq=False)
class Bundle:
    """How people in general behave. It is read-only, so any number of engines can share one.

    Attributes:
        settings: The timeline settings that the models were trained with, which an engine takes as its default.
        card: How the bundle was trained.
    """

    event_types: EventTypes
    models: dict[str, Model]
    tables: dict[str, NamedCounts]
    settings: Settings
    card: dict[str, Any]


def load_bundle(path: str | os.PathLike[str] | None = None) -> Bundle:
    """Open a bundle file, or the starter bundle that ships with wherenext."""
    if path is None:
        return _starter()
    if not isinstance(path, str | os.PathLike):
        raise BundleError(f"a bundle is named by a string or a path, not by {path!r:.40}")
    try:
        with Path(path).open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            if size > MAX_BYTES:
                raise BundleError(f"is not a wherenext bundle: it is over the limit of {MAX_BYTES >> 30} GiB")
            bundle = parse(file.read(size))
    except OSError as error:
        raise BundleError(f"cannot read the bundle {path}: {error.strerror}") from None
    except BundleError as error:
        raise BundleError(f"{path} {error}") from None
    # A kind of model that is newer than the bundle comes from the starter.
    return replace(bundle, models=_starter().models | bundle.models)


def checksum(data: bytes | bytearray) -> tuple[int, int]:
    """Where in a bundle its checksum lies, and what it should be."""
    position = schema.Bundle.GetRootAs(data).Header()._tab.Pos + 8
    view = memoryview(data)
    return position, zlib.crc32(view[position + 4 :], zlib.crc32(view[:position]))


def parse(data: bytes) -> Bundle:
    """The bundle that these bytes hold."""
    _check(data)
    root = schema.BundleT.InitFromObj(schema.Bundle.GetRootAs(data))
    return Bundle(
        EventTypes({kind.name.decode(): kind.standsFor.decode() for kind in root.eventTypes}),
        {
            model.name.decode(): Model(
                model.tflite.tobytes(),
                _words(model),
                model.weights.view(np.float16),
                json.loads(model.settings or "{}"),
            )
            for model in root.models
        },
        {
            table.name.decode(): NamedCounts.of(
                CountTable(table.nodes.view(NODE), table.slots), _words(table), table.positions.reshape(-1, 2)
            )
            for table in root.tables
        },
        Settings(**json.loads(root.settings)),
        json.loads(root.card),
    )


@functools.cache
def _starter() -> Bundle:
    return parse(STARTER.read_bytes())


def _words(part: Any) -> tuple[str, ...]:
    return tuple(word.decode() for word in part.vocabulary)


def _check(data: bytes) -> None:
    if not data:
        raise BundleError("is empty, not a wherenext bundle")
    if data[4:8] != IDENTIFIER:
        raise BundleError("is not a wherenext bundle")
    try:
        header = schema.Bundle.GetRootAs(data).Header()
        version, size, stored = header.FormatVersion(), header.Size(), header.Checksum()
    except (struct.error, TypeError, AttributeError):
        raise BundleError("is truncated or damaged: its header cannot be read") from None
    if version > FORMAT_VERSION:
        raise BundleError(
            f"has the newer format {version}, and this wherenext reads up to {FORMAT_VERSION}: upgrade it"
        )
    if len(data) < size:
        raise BundleError(f"is truncated: it has {len(data):,} of its {size:,} bytes")
    if checksum(data)[1] != stored:
        raise BundleError("is damaged or was altered: its checksum does not match")
