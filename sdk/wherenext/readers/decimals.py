"""Reads columns of decimal numbers from clean comma-separated text, several times faster than `np.loadtxt`.

Eight characters are loaded as one 64-bit word and turned into a number with three multiplications, for
all rows at once (the "SWAR" step of fast_float and simdjson).
"""

import numpy as np
from numpy.typing import NDArray

from wherenext.observations import Floats, Ints

_Words = NDArray[np.uint64]

_EACH_BYTE = 0x0101_0101_0101_0101
_PADDING = b"\n" * 24  # So that a word can be loaded at any place in the last line.
_COMMA, _DOT, _MINUS, _NEWLINE, _COLON = b",.-\n:"


def parse_columns(text: bytes, width: int, columns: tuple[int, ...]) -> Floats | None:
    """The given columns, none of them the last, cut to 8 decimals. `None` if anything is irregular.

    Regular text has no letters and `width` cells on every line, and its numbers have at
    most 7 digits before the point.
    """
    data = text + _PADDING
    chars = np.frombuffer(data, dtype=np.uint8)
    line_ends = np.flatnonzero(chars == _NEWLINE)[: 1 - len(_PADDING) - text.endswith(b"\n")]
    commas = np.flatnonzero(chars == _COMMA)
    if chars.max() > _COLON or len(commas) != len(line_ends) * (width - 1):
        return None
    by_line = commas.reshape(len(line_ends), -1)
    line_starts = np.concatenate(([0], line_ends[:-1] + 1))
    if (by_line[:, 0] < line_starts).any() or (by_line[:, -1] > line_ends).any():
        return None
    starts = np.concatenate([by_line[:, column - 1] + 1 if column else line_starts for column in columns])
    values = _numbers_at(data, starts)
    return None if values is None else values.reshape(len(columns), -1)


def _numbers_at(data: bytes, starts: Ints) -> Floats | None:
    chars = np.frombuffer(data, dtype=np.uint8)
    words: _Words = np.ndarray(len(data) - 7, dtype="<u8", buffer=data, strides=(1,))
    negative = chars[starts] == _MINUS
    starts = starts + negative
    whole, whole_length = _leading_digits(words[starts])
    after_whole = starts + whole_length.view(np.int64)
    has_fraction = chars[after_whole] == _DOT
    after_point = after_whole + has_fraction
    fraction, fraction_length = _leading_digits(words[after_point])
    ends_well = (chars[after_point + fraction_length.view(np.int64)] == _COMMA) | (fraction_length == 8)
    sixes = np.uint64(6 * _EACH_BYTE)  # A colon passes for the digit 10, which alone carries when 6 is added.
    has_colon = np.bitwise_or.reduce((whole + sixes) | (fraction + sixes)) & np.uint64(0x10 * _EACH_BYTE)
    if has_colon or not ends_well.all() or whole_length.min() == 0 or whole_length.max() == 8:
        return None
    whole <<= np.uint64(64) - (whole_length << np.uint64(3))
    values = (_value(whole) * np.uint64(10**8) + _value(fraction)).view(np.int64) / 1e8
    return np.negative(values, out=values, where=negative)


def _leading_digits(words: _Words) -> tuple[_Words, _Words]:
    """The values of each word's first run of digits, one to a byte, and the run's length."""
    others = (~words >> np.uint64(4)) & np.uint64(_EACH_BYTE)  # Below the colon, only digits have bit 4 set.
    run = (others - np.uint64(1)) & ~others
    length = ((run & np.uint64(_EACH_BYTE)) * np.uint64(_EACH_BYTE)) >> np.uint64(56)
    return words & run & np.uint64(0x0F * _EACH_BYTE), length


def _value(digits: _Words) -> _Words:
    """Eight digits, the first in the lowest byte, joined into pairs, then fours, then one number."""
    pairs = (digits * np.uint64(10 << 8 | 1) >> np.uint64(8)) & np.uint64(0x00FF_00FF_00FF_00FF)
    fours = (pairs * np.uint64(100 << 16 | 1) >> np.uint64(16)) & np.uint64(0x0000_FFFF_0000_FFFF)
    return fours * np.uint64(10_000 << 32 | 1) >> np.uint64(32)
