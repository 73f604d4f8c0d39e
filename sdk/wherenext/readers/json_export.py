"""JSON documents: hands each record to the reader of its format, which its keys give away."""

import re
from typing import Any

from wherenext.readers import google_records, google_semantic, google_timeline, overland, owntracks
from wherenext.readers.json_stream import CutShortError, array_items
from wherenext.readers.problems import CUT_SHORT, UNREADABLE
from wherenext.readers.recording import People
from wherenext.readers.sources import TextFile

_ARRAYS = (None, "locations", "data", "timelineObjects", "semanticSegments", "rawSignals")
_TELLING_KEY = re.compile(
    r'"(locations|latitudeE7|timelineObjects|semanticSegments|rawSignals|userLocationProfile|tst'
    r'|topCandidate|timelinePath|timelineMemory|horizontal_accuracy)"\s*:'
)


def recognises(head: str) -> bool:
    """An archive holds much other JSON, which need not be parsed to be passed over."""
    return _TELLING_KEY.search(head) is not None


def read(file: TextFile, people: People) -> None:
    try:
        for key, record in array_items(file.text()):
            if key in _ARRAYS:
                _add(record, file, people)
    except CutShortError:
        people.unnamed.skipped[CUT_SHORT] += 1


def _add(record: Any, file: TextFile, people: People) -> None:
    recording = people.unnamed
    if not isinstance(record, dict):
        recording.skipped[UNREADABLE] += 1
    elif "tst" in record or "_type" in record:
        owntracks.add_message(record, file.path, people)
    elif "latitudeE7" in record or "timestamp" in record or "timestampMs" in record:
        recording.add(google_records.add_record, record)
    elif "placeVisit" in record or "activitySegment" in record:
        recording.add(google_semantic.add_object, record)
    elif "startTime" in record:
        recording.add(google_timeline.add_segment, record)
    elif "position" in record:
        recording.add(google_timeline.add_position, record["position"])
    elif "properties" in record:
        recording.add(overland.add_feature, record)
