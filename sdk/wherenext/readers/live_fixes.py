"""Fixes from a receiver's output as it arrives: gpsd's JSON, NMEA, or both mixed as `gpspipe -r` sends them."""

import math
import re
from collections import Counter
from typing import NamedTuple

from wherenext.readers import gpsd, nmea
from wherenext.readers.json_stream import line_object
from wherenext.readers.problems import MALFORMED, UNREADABLE, RecordError
from wherenext.readers.records import Json
from wherenext.readers.rollover import live_time

MAX_LINE_CHARS = 1 << 16  # Several times gpsd's longest report.
_MAX_SENTENCES = 16  # About one instant. A receiver whose clock stands still would send them without end.
_LONGEST_UNDATED_STEP_S = 3600.0  # After a longer silence, the receiver may have been off for days.
_OF_NO_INTEREST = re.compile(r'\s*$|[$!][A-Z]|.{0,80}\{"class"')


class LiveFix(NamedTuple):
    """The arguments of `Engine.add_fix`."""

    time: float
    lat: float
    lon: float
    accuracy_m: float | None = None


class LiveFixes:
    """Takes bytes in pieces of any size. A fix is held only while more may be said about its instant.

    Attributes:
        skipped: How many records were left out, by reason.
    """

    def __init__(self, *, week_rollover: bool = False, last_time: float = math.nan) -> None:
        self.skipped: Counter[str] = Counter()
        self._week_rollover, self._last_time = week_rollover, last_time
        self._unfinished = ""
        self._report: Json = {}
        self._sentences: list[nmea.Reading] = []
        self._clock: float | None = None  # The time of the last NMEA reading.
        self._ready: list[LiveFix] = []

    def feed(self, data: bytes) -> list[LiveFix]:
        """The fixes that these bytes complete."""
        *lines, unfinished = (self._unfinished + data.decode("latin-1").replace("\r", "\n")).split("\n")
        # Binary messages have no line ends, and a sentence may follow them, so it is the end of a line that is kept.
        self._unfinished = unfinished
        if len(unfinished) > MAX_LINE_CHARS:
            self.skipped[UNREADABLE] += 1
            self._unfinished = unfinished[-MAX_LINE_CHARS // 2 :]
        for line in lines:
            self._read(line)
        return self._take()

    def pause(self) -> list[LiveFix]:
        """The receiver has fallen silent, so nothing more is coming about its last instant."""
        self._release_report()
        self._release_sentences()
        return self._take()

    def _read(self, line: str) -> None:
        if '"TPV"' in line:
            self._read_report(line)
        elif nmea.SENTENCE.search(line):
            for sentence in nmea.sentences_in(line, self.skipped):
                held = self._sentences
                if held and (held[0].time_of_day_s != sentence.time_of_day_s or len(held) >= _MAX_SENTENCES):
                    self._release_sentences()
                self._sentences.append(sentence)
        elif not _OF_NO_INTEREST.match(line):
            self.skipped[UNREADABLE] += 1

    def _read_report(self, line: str) -> None:
        try:
            report = line_object(line[max(line.rfind('{"class"'), 0) :])  # A torn report may come before it.
        except ValueError:
            self.skipped[UNREADABLE] += 1
            return
        if report.get("class") == "TPV":
            if gpsd.instant_of(report) != gpsd.instant_of(self._report):
                self._release_report()
            self._report |= report

    def _release_report(self) -> None:
        report, self._report = self._report, {}
        try:
            if report:
                self._add(*gpsd.fix_in(report))
        except RecordError as reason:
            self.skipped[str(reason)] += 1
        except MALFORMED:
            self.skipped[UNREADABLE] += 1

    def _release_sentences(self) -> None:
        sentences, self._sentences = self._sentences, []
        for reading in nmea.merged(sentences, self.skipped):
            self._clock = self._dated(reading) if reading.time is None else reading.time
            if self._clock is None:
                self.skipped[nmea.NO_DATE] += 1
            elif reading.position:
                self._add(self._clock, *reading.position)

    def _dated(self, reading: nmea.Reading) -> float | None:
        if self._clock is None:
            return None
        step_s = nmea.step_s(self._clock, reading.time_of_day_s)
        return self._clock + step_s if step_s <= _LONGEST_UNDATED_STEP_S else None

    def _add(self, time: float, lat: float, lon: float, accuracy_m: float | None = None) -> None:
        time = live_time(time, self._last_time, always=self._week_rollover)
        if time != self._last_time:
            self._ready.append(LiveFix(time, lat, lon, accuracy_m or None))
        self._last_time = time

    def _take(self) -> list[LiveFix]:
        ready, self._ready = self._ready, []
        return ready
