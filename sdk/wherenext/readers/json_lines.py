"""Logs with one JSON object a line, in which a torn line costs only itself."""

from collections.abc import Iterator

from wherenext.errors import InputError
from wherenext.readers.json_stream import line_object
from wherenext.readers.problems import UNREADABLE
from wherenext.readers.recording import Recording
from wherenext.readers.records import Json
from wherenext.readers.sources import TextFile

_LINES_SAMPLED = 20


def first_objects_have(head: str, key: str) -> bool:
    """Whether `head` begins a log whose objects have `key`, and not a document that merely holds such objects."""
    lines = head.lstrip().split("\n", _LINES_SAMPLED)[:_LINES_SAMPLED]
    if lines[0].startswith(("{", "[")) and not lines[0].rstrip(", \t").endswith("}"):
        return False
    return any(key in (_object_in(line) or ()) for line in lines if not line.startswith("["))


def objects(file: TextFile, skips: Recording) -> Iterator[Json]:
    for line in filter(str.strip, file.lines()):
        if (found := _object_in(line)) is None:
            skips.skipped[UNREADABLE] += 1
        else:
            yield found


def _object_in(line: str) -> Json | None:
    try:
        found: Json = line_object(line)
    except InputError:
        raise
    except ValueError:
        return None
    return found
