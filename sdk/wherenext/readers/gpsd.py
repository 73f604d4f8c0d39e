"""gpsd's JSON reports, as `gpspipe -w` logs them."""

import math
from itertools import groupby

from wherenext.readers import json_lines
from wherenext.readers.problems import NO_FIX, NO_POSITION, RecordError
from wherenext.readers.recording import People, Recording
from wherenext.readers.records import Json, optional_metres
from wherenext.readers.sources import TextFile
from wherenext.readers.times import iso_instant

_MODES_WITH_FIX = (2, 3)
_STATUSES_NOT_MEASURED = (5, 8)  # Dead reckoning and simulation.


def read(file: TextFile, people: People) -> None:
    recording = people.unnamed
    recording.from_receiver = True
    reports = (report for report in json_lines.objects(file, recording) if report.get("class") == "TPV")
    for _, repeats in groupby(reports, key=instant_of):
        recording.add(_add_report, {key: value for report in repeats for key, value in report.items()})


def instant_of(report: Json) -> tuple[object, object]:
    """What tells instants apart. One is reported again as each of the receiver's sentences adds to it."""
    return report.get("device"), report.get("time")


def fix_in(report: Json) -> tuple[float, float, float, float]:
    """The time, latitude, longitude and accuracy in a TPV report. Raises `RecordError` if it has no fix."""
    if int(report.get("mode", 0)) not in _MODES_WITH_FIX or report.get("status") in _STATUSES_NOT_MEASURED:
        raise RecordError(NO_FIX)
    if "lat" not in report or "lon" not in report:
        raise RecordError(NO_POSITION)
    eph_m, epx_m, epy_m = (optional_metres(report.get(key)) for key in ("eph", "epx", "epy"))
    time = iso_instant(report.get("time")).time
    return time, float(report["lat"]), float(report["lon"]), eph_m or math.hypot(epx_m, epy_m)


def _add_report(report: Json, recording: Recording) -> None:
    recording.fixes.append(*fix_in(report))
