"""Lays rectangles out as a venue file."""

import json
import zlib
from collections.abc import Iterable

import numpy as np

from wherenext.timeline.rows import Table
from wherenext.venues.layout import CORNERS_M, FORMAT_VERSION, HEADER, IDENTIFIER, RADII_M, band_of


def to_bytes(rectangles: Table, categories: Iterable[str], venue_count: int, attribution: str) -> bytes:
    size_classes = np.searchsorted(RADII_M, np.abs(CORNERS_M[rectangles["halves"]]))
    centres = rectangles["centre"]
    own_bands = np.fromiter(map(band_of, centres.imag.tolist(), size_classes.tolist()), "<u4")
    order = np.lexsort((centres.real, own_bands))
    bands, starts = np.unique(own_bands[order], return_index=True)
    directory = np.concatenate([bands, starts, [len(order)]]).astype("<u4").tobytes()
    card = json.dumps({"venues": venue_count, "categories": list(categories), "attribution": attribution}).encode()
    card += b" " * (-len(card) % 4)  # Aligns the numbers that follow.
    header = HEADER.pack(IDENTIFIER, FORMAT_VERSION, len(card), len(bands), len(order), zlib.crc32(card + directory))
    return b"".join((header, card, directory, rectangles[order].tobytes()))
