"""Writes a bundle file."""

import json
import struct
from dataclasses import asdict
from pathlib import Path
from typing import Any

import flatbuffers
import numpy as np

from wherenext.bundle import Bundle
from wherenext.bundle.loader import FORMAT_VERSION, IDENTIFIER, checksum, schema
from wherenext.errors import BundleError
from wherenext_converters.atomic import write_atomically


def to_bytes(bundle: Bundle) -> bytes:
    """A bundle as its file holds it."""
    types, header = bundle.event_types, _part(schema.HeaderT, formatVersion=FORMAT_VERSION)
    root = _part(
        schema.BundleT,
        header=header,
        eventTypes=[
            _part(schema.EventTypeT, name=name, standsFor=standard)
            for name, standard in zip(types.names, types.stands_for, strict=True)
        ],
        models=[
            _part(
                schema.ModelT,
                name=name,
                tflite=np.frombuffer(model.tflite, np.uint8),
                weights=model.weights.view(np.uint16),
                vocabulary=model.vocabulary,
                settings=json.dumps(model.settings),
            )
            for name, model in bundle.models.items()
        ],
        tables=[
            _part(
                schema.CountTableT,
                name=name,
                nodes=table.counts.nodes.view(np.int32),
                slots=table.counts.slots,
                vocabulary=table.vocabulary,
                positions=table.positions.ravel(),
            )
            for name, table in bundle.tables.items()
        ],
        settings=json.dumps(asdict(bundle.settings)),
        card=json.dumps(bundle.card),
    )
    header.size = len(_pack(root))  # The header has a fixed size, so filling it in leaves the length as it is.
    data = _pack(root)
    struct.pack_into("<I", data, *checksum(data))
    return bytes(data)


def write_bundle(bundle: Bundle, path: Path) -> None:
    """Write a bundle whole or not at all, so that a failure leaves any earlier file as it was."""
    try:
        write_atomically(path, to_bytes(bundle))
    except OSError as error:
        raise BundleError(f"cannot write {path}: {error.strerror}") from None


def _part(kind: type[Any], **fields: Any) -> Any:
    part = kind()
    vars(part).update(fields)
    return part


def _pack(root: Any) -> bytearray:
    builder = flatbuffers.Builder()
    builder.Finish(root.Pack(builder), IDENTIFIER)
    return bytearray(builder.Output())
