"""GPX 1.0 and 1.1 tracks. Waypoints and routes are plans, not fixes."""

from xml.parsers import expat

from wherenext.errors import InputError
from wherenext.readers.limits import check_nesting, check_record_size
from wherenext.readers.problems import CUT_SHORT, NoHistoryError
from wherenext.readers.recording import People, Recording
from wherenext.readers.sources import BLOCK_CHARS, TextFile
from wherenext.readers.times import iso_instant


def read(file: TextFile, people: People) -> None:
    track = _Track(people.unnamed)
    # Expat builds no tree, and without namespace processing it forgives the undeclared prefixes of extensions.
    parser = expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler = track.start
    parser.EndElementHandler = track.end
    parser.CharacterDataHandler = track.text
    parser.EntityDeclHandler = _refuse_entity
    text = file.text()
    block = text.read(BLOCK_CHARS).lstrip()
    try:
        while block:
            check_record_size(track.chars_since_tag)
            track.chars_since_tag += len(block)
            parser.Parse(block)
            block = text.read(BLOCK_CHARS)
    except expat.ExpatError as error:
        raise InputError(f"the XML is invalid: {error}") from None
    if track.depth:  # A logger that is still running, or was killed, has not closed its tags.
        people.unnamed.skipped[CUT_SHORT] += 1
    elif not track.points:
        raise NoHistoryError("it has no track points with times; routes and waypoints do not say when anyone was there")


def _refuse_entity(*_: object) -> None:
    raise InputError("it declares XML entities, which GPX never needs and which can expand without limit")


class _Track:
    """Collects `trkpt` elements from the parser's events."""

    def __init__(self, recording: Recording) -> None:
        self.depth = 0
        self.points = 0
        self.chars_since_tag = 0
        self._recording = recording
        self._point: dict[str, str] = {}
        self._point_depth = 0
        self._in_time = False

    def start(self, name: str, attributes: dict[str, str]) -> None:
        self.depth += 1
        self.chars_since_tag = 0
        check_nesting(self.depth)
        local_name = name.rpartition(":")[2]
        if local_name == "trkpt":
            self._point, self._point_depth = {**attributes, "time": ""}, self.depth
        self._in_time = local_name == "time" and 0 < self._point_depth == self.depth - 1

    def text(self, text: str) -> None:
        if self._in_time:
            self._point["time"] += text

    def end(self, _: str) -> None:
        if self.depth == self._point_depth:
            self._recording.add(_add_point, self._point)
            self._point_depth = 0
            self.points += 1
        self.depth -= 1
        self._in_time = False


def _add_point(point: dict[str, str], recording: Recording) -> None:
    time, utc_offset_s = iso_instant(point["time"].strip())
    recording.fixes.append(time, float(point["lat"]), float(point["lon"]), utc_offset_s=utc_offset_s)
