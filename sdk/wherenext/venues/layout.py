"""The venue file: a header, a card in JSON, a directory of bands, and rectangles, all little-endian.

A point is a rectangle of no size, and an outline is covered by one or more. They are sorted by size class,
then by band of latitude, then by longitude, so the ones near a position lie in a few short runs.
"""

import struct

import numpy as np

from wherenext.timeline.grid import grid_row
from wherenext.timeline.rows import layout

FORMAT_VERSION = 1
IDENTIFIER = b"WNXV"
HEADER = struct.Struct("<4s5I")  # Identifier, version, card bytes, bands, rectangles, CRC-32 of card and directory.

RECTANGLE = layout(
    centre="<c8",  # lon + i lat. Single precision is right to a metre.
    halves="<u2",  # Half its length plus 256 times half its width, each as an index into HALVES_M.
    turn="u1",  # The direction of its length, as an index into TURNS.
    area="u1",  # Of the whole venue, as an index into AREAS_M2.
    category="<u2",
    outline="<u2",  # The same for all rectangles of one venue, and 0 for a venue that has only one.
)
MAX_CATEGORIES = MAX_OUTLINE = 0xFFFF

HALVES_M = (20 * np.expm1(np.arange(256) / 40)).astype(np.float32)
CORNERS_M = (HALVES_M + 1j * HALVES_M[:, None]).ravel()  # For each value of `halves`, half its length + i width.
AREAS_M2 = (10 * np.expm1(np.arange(256) / 11)).astype(np.float32)
TURNS = np.exp(1j * np.pi * np.arange(256) / 256)

REACH_M = 100.0
"""How far from a position venues are found."""

RADII_M = (50.0, 400.0, 10_000.0)
"""For each size class, how far a rectangle's corners may lie from its centre."""


def band_of(lat: float, size_class: int) -> int:
    """The band that holds a rectangle centred at this latitude. All that is in reach of a position lies in two."""
    return size_class << 20 | grid_row(lat, 2 * (RADII_M[size_class] + REACH_M))
