"""OwnTracks messages: in the Recorder's `.rec` files, in its API's answers, or one a line."""

from functools import lru_cache, partial
from pathlib import PurePath

from wherenext.readers import json_lines
from wherenext.readers.problems import NO_POSITION, NO_TIME, RecordError
from wherenext.readers.recording import People, Recording
from wherenext.readers.records import Json, optional_metres
from wherenext.readers.sources import TextFile
from wherenext.readers.times import unix_seconds


def read(file: TextFile, people: People) -> None:
    for message in json_lines.objects(file, people.unnamed):
        add_message(message, file.path, people)


def add_message(message: Json, path: PurePath, people: People) -> None:
    """Only a `location` is a fix: a `waypoint` has a position too, but defines a region."""
    kind = message.get("_type", "location")
    if kind == "encrypted":
        people.unnamed.skipped["encrypted message"] += 1
    elif kind == "location":
        user, device = _sender(message, path)
        if (recording := people.recording(user)) is not None:
            recording.add(partial(_add_location, device), message)


def _add_location(device_name: str | None, message: Json, recording: Recording) -> None:
    if message.get("t") == "p":
        raise RecordError("ping that repeats an old position")
    if "tst" not in message:
        raise RecordError(NO_TIME)
    if "lat" not in message or "lon" not in message:
        raise RecordError(NO_POSITION)
    time, lat, lon = unix_seconds(float(message["tst"])), float(message["lat"]), float(message["lon"])
    device = recording.device(device_name) if device_name else 0
    recording.fixes.append(time, lat, lon, optional_metres(message.get("acc")), device=device)


def _sender(message: Json, path: PurePath) -> tuple[str | None, str | None]:
    """The user and the device. The Recorder folds names to lower case, so topics are folded too."""
    if "username" in message:
        return str(message["username"]).lower(), str(message.get("device", "")).lower()
    if stored := _stored_under(path):
        return stored
    topic = str(message.get("topic", "")).lower().split("/")
    return (topic[-2], topic[-1]) if len(topic) >= 3 else (None, None)


@lru_cache(maxsize=1)
def _stored_under(path: PurePath) -> tuple[str, str] | None:
    """From the Recorder's layout, `rec/USER/DEVICE/YYYY-MM.rec`."""
    return (path.parts[-3], path.parts[-2]) if path.parts[-4:-3] == ("rec",) else None
