"""Streams the items of a JSON document's arrays, holding one at a time.

The standard decoder does the parsing; this only steps through the outermost object and its arrays.
"""

import json
import re
from collections.abc import Iterator
from typing import IO, Any

from wherenext.errors import InputError
from wherenext.readers.limits import MAX_NESTING, MAX_RECORD_CHARS, check_nesting, check_record_size
from wherenext.readers.sources import BLOCK_CHARS

_TOKEN = re.compile(r"[^ \t\r\n]")
_LONGEST_TORN_TOKEN = 16  # A number, literal or escape this near the end of the buffer may go on in the next.
_decode = json.JSONDecoder(strict=False).raw_decode


class CutShortError(Exception):
    """The text ended inside the document."""


def array_items(stream: IO[str]) -> Iterator[tuple[str | None, Any]]:
    """Each item of each outermost array, with the array's key. Documents may follow one another."""
    cursor = _Cursor(stream)
    while opening := cursor.peek():
        if opening == "[":
            yield from ((None, item) for item in cursor.items())
            continue
        for _ in cursor.members("{", "}"):
            key = str(cursor.value())
            cursor.expect(":")
            if cursor.peek() == "[":
                yield from ((key, item) for item in cursor.items())
            else:
                cursor.value()


def line_object(line: str) -> Any:
    """The JSON object in a line of a log, after whatever prefix the logger wrote."""
    start = line.index("{")
    return _decode_within_limits(line, start)[0]


def _decode_within_limits(text: str, start: int) -> tuple[Any, int]:
    try:
        value, end = _decode(text, start)
    except RecursionError:
        check_nesting(MAX_NESTING + 1)
        raise
    if end - start > 2 * MAX_NESTING and text.count("{", start, end) + text.count("[", start, end) > MAX_NESTING:
        check_nesting(_depth(value))
    return value, end


def _depth(value: Any) -> int:
    depth, level = 0, [value]
    while containers := [item for item in level if isinstance(item, dict | list)]:
        depth += 1
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    return depth


class _Cursor:
    """A position in a stream of JSON text."""

    def __init__(self, stream: IO[str]) -> None:
        self._stream = stream
        self._text = ""
        self._at = 0
        self._lines_before = 0

    def peek(self) -> str:
        """The next character that is not white space, or nothing at the end."""
        while not (token := _TOKEN.search(self._text, self._at)):
            self._at = len(self._text)
            if not self._read_more():
                return ""
        self._at = token.start()
        return token[0]

    def expect(self, character: str) -> None:
        found = self.peek()
        if not found:
            raise CutShortError
        if found != character:
            raise self._invalid(self._at, f"expecting {character!r}")
        self._at += 1

    def members(self, opening: str, closing: str) -> Iterator[None]:
        """Stop at each member of an object or array, for the caller to consume."""
        self.expect(opening)
        while self.peek() != closing:
            yield
            if self.peek() != closing:
                self.expect(",")
        self._at += 1

    def items(self) -> Iterator[Any]:
        return (self.value() for _ in self.members("[", "]"))

    def value(self) -> Any:
        self.peek()
        while True:
            try:
                value, end = _decode_within_limits(self._text, self._at)
            except json.JSONDecodeError as error:
                if error.pos < len(self._text) - _LONGEST_TORN_TOKEN and not error.msg.startswith("Unterminated"):
                    raise self._invalid(error.pos, error.msg.lower()) from None
                if not self._read_more():
                    raise CutShortError from None
            except InputError:
                raise
            except ValueError:  # Python refuses integers of thousands of digits.
                raise self._invalid(self._at, "a number is too long") from None
            else:
                if end < len(self._text) - _LONGEST_TORN_TOKEN or not self._read_more():
                    self._at = end
                    return value

    def _read_more(self) -> bool:
        unread = self._text[self._at :]
        check_record_size(len(unread))
        # Doubling keeps the time linear when one record spans many blocks.
        more = self._stream.read(min(max(BLOCK_CHARS, len(unread)), MAX_RECORD_CHARS + 1 - len(unread)))
        if more:
            self._lines_before += self._text.count("\n", 0, self._at)
            self._text, self._at = unread + more, 0
        return bool(more)

    def _invalid(self, position: int, cause: str) -> InputError:
        line_number = self._lines_before + self._text.count("\n", 0, position) + 1
        return InputError(f"the JSON is invalid at line {line_number:,}: {cause}")
