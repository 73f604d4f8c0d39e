"""Chooses a file's reader by its content: names have changed over the years, and are translated."""

import re
from collections.abc import Callable
from functools import partial

from wherenext.readers import fix_table, geolife, gpsd, gpx, json_export, json_lines, nmea, owntracks, visit_table
from wherenext.readers.problems import NoHistoryError, TimelineOnPhoneError
from wherenext.readers.recording import People
from wherenext.readers.sources import TextFile
from wherenext.readers.table import candidate_headers

Reader = Callable[[TextFile, People], None]

_PLT_TITLE = re.compile(r"\s*(Geolife trajectory|OziExplorer Track)", re.IGNORECASE)
_GPX_ROOT = re.compile(r"<(\w+:)?gpx[\s>]")
_TAKEOUT_SIDE_FILE = re.compile(r'"(deviceSettings|timelineEdits)"\s*:|\A[^\n]*encrypted Timeline backups')
_NOT_A_TABLE = re.compile(r'\A\s*<|\0|"\s*:')
_TAR_MAGIC = "ustar"
_TAR_HEADER_CHARS = 512


def reader_for(head: str) -> Reader:
    """The reader of a file that begins with `head`."""
    if _PLT_TITLE.match(head):
        return geolife.read
    head = head.replace("\r\n", "\n").replace("\r", "\n")
    start = head.lstrip()
    if not start:
        raise NoHistoryError("the file is empty")
    if _TAR_MAGIC in head[:_TAR_HEADER_CHARS] and "\0" in head[:_TAR_HEADER_CHARS]:
        raise NoHistoryError("it is a tar archive; unpack it first")
    if start.startswith("<") and _GPX_ROOT.search(start):
        return gpx.read
    if _TAKEOUT_SIDE_FILE.search(start):
        raise TimelineOnPhoneError(
            "this Takeout holds no history, as Google now keeps it on the phone; export the Timeline there"
            " (Android: Settings > Location > Location services > Timeline; iOS: Google Maps > Settings)"
        )
    if json_lines.first_objects_have(start, "class"):
        return gpsd.read
    if json_lines.first_objects_have(start, "_type"):
        return owntracks.read
    if start.startswith(("{", "[")) and json_export.recognises(start):
        return json_export.read
    if nmea.SENTENCE.search(start):
        return nmea.read
    return _table_reader(head)


def _table_reader(head: str) -> Reader:
    is_utf16 = "\0" in head[:8]
    headers = [] if is_utf16 else list(candidate_headers(head))
    # A title line can look like a header of one column, so the line with the most known columns wins.
    for header in sorted(headers, key=lambda header: -len(header.columns)):
        if header.has_visits:
            return partial(visit_table.read, header)
        if header.has_fixes:
            return partial(fix_table.read, header)
    is_text_table = not _NOT_A_TABLE.search(head)
    headers = [header for header in headers if is_text_table and len(header.titles) > 1]
    if known := max((header.columns for header in headers), key=len, default=None):
        missing = [name for name in ("time", "lat", "lon") if name not in known]
        raise NoHistoryError(
            f"the table has no {' or '.join(missing)} column; fixes need time, lat and lon, and visits need start"
        )
    raise NoHistoryError("it is not UTF-8 text in a known location format; a table needs a header like time,lat,lon")
