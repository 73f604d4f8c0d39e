"""NMEA 0183 logs. Sentences that share a time of day make one fix; only RMC and ZDA carry its date."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from datetime import date
from itertools import accumulate, groupby, pairwise
from typing import Any, NamedTuple

from wherenext.readers.problems import MALFORMED, NO_FIX
from wherenext.readers.recording import People, Recording
from wherenext.readers.records import Position
from wherenext.readers.sources import TextFile, blocks

# Any talker but P, which marks a maker's own sentence.
SENTENCE = re.compile(r"\$[A-OQ-Z][A-Z](?:RMC|GGA|ZDA),[^$*\n]{0,200}(?:\*[0-9A-Fa-f]{2})?")
NO_DATE = "no date in the log (GGA without RMC)"

_DAY_S = 86_400
_DISORDER_S = 60
_UNIX_EPOCH = date(1970, 1, 1)
_GGA_MEASURED = (1, 2, 3, 4, 5, 9)
_RMC_NOT_MEASURED = ("E", "M", "N", "S")


class Reading(NamedTuple):
    """What a sentence says, or all those about one instant. `void` is a receiver without a fix."""

    time_of_day_s: float
    time: float | None = None
    position: Position | None = None
    void: bool = False


def read(file: TextFile, people: People) -> None:
    recording = people.unnamed
    recording.from_receiver = True
    previous_time = None
    undated: list[Reading] = []
    sentences = (sentence for block in blocks(file.text()) for sentence in sentences_in(block, recording.skipped))
    for reading in merged(sentences, recording.skipped):
        if reading.time is None:
            undated.append(reading)
            continue
        if undated:
            _add_undated(undated, previous_time, reading.time, recording)
            undated.clear()
        if reading.position:
            recording.fixes.append(reading.time, *reading.position)
        previous_time = reading.time
    _add_undated(undated, previous_time, None, recording)


def sentences_in(text: str, skipped: Counter[str]) -> Iterator[Reading]:
    """What each RMC, GGA and ZDA sentence in a text says."""
    import pynmea2

    for sentence in SENTENCE.findall(text):
        try:
            yield _reading(pynmea2.parse(sentence, check=True))
        except MALFORMED:
            skipped["torn sentence or wrong checksum"] += 1


def merged(sentences: Iterable[Reading], skipped: Counter[str]) -> Iterator[Reading]:
    """One reading for each run of sentences about one instant, unless the receiver had no fix then."""
    for time_of_day_s, group in groupby(sentences, key=lambda sentence: sentence.time_of_day_s):
        run = list(group)
        if any(sentence.void for sentence in run):
            skipped[NO_FIX] += 1
            continue
        position = next((sentence.position for sentence in run if sentence.position), None)
        dated = [sentence for sentence in run if sentence.time is not None]
        # A logger that wakes once a day repeats its time of day, so each date is a reading of its own.
        for time, same_date in groupby(dated, key=lambda sentence: sentence.time):
            yield Reading(time_of_day_s, time, next(same_date).position or position)
        if not dated:
            yield Reading(time_of_day_s, None, position)


def step_s(earlier: float, later: float) -> float:
    """How far the clock ran between two times of day. It may have gone back a little."""
    return (later - earlier + _DISORDER_S) % _DAY_S - _DISORDER_S


def _reading(sentence: Any) -> Reading:
    clock = sentence.timestamp
    if clock is None:
        return Reading(-1.0, void=True)
    time_of_day_s = clock.hour * 3600 + clock.minute * 60 + clock.second + clock.microsecond / 1e6
    if sentence.sentence_type == "ZDA":
        return Reading(time_of_day_s, _unix_time(sentence.datestamp, time_of_day_s))
    if sentence.sentence_type == "GGA":
        day, measured = None, sentence.gps_qual in _GGA_MEASURED
    else:
        day, measured = sentence.datestamp, sentence.status == "A" and sentence.mode_indicator not in _RMC_NOT_MEASURED
    if not (measured and sentence.lat and sentence.lon):
        return Reading(time_of_day_s, void=True)
    return Reading(time_of_day_s, _unix_time(day, time_of_day_s), (sentence.latitude, sentence.longitude))


def _unix_time(day: date | None, time_of_day_s: float) -> float | None:
    return None if day is None else (day - _UNIX_EPOCH).days * _DAY_S + time_of_day_s


def _add_undated(readings: list[Reading], before: float | None, after: float | None, recording: Recording) -> None:
    """Date readings by running the clock on from the dated one before, or back from the one after.

    Between two, the longest step is where the receiver was off, perhaps for days, so they part there.
    """
    if before is None and after is None:
        recording.skipped[NO_DATE] += len(readings)
        return
    clock = [before or 0.0, *(reading.time_of_day_s for reading in readings), after or 0.0]
    steps = [step_s(earlier, later) for earlier, later in pairwise(clock)]
    part = 0 if before is None else len(readings) if after is None else steps.index(max(steps))
    forwards = [clock[0] + elapsed for elapsed in accumulate(steps[:part])]
    backwards = [clock[-1] - elapsed for elapsed in accumulate(steps[:part:-1])]
    for reading, time in zip(readings, forwards + backwards[::-1], strict=True):
        if reading.position:
            recording.fixes.append(time, *reading.position)
