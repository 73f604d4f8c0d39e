"""Chooses a file's reader by its content: names have changed over the years, and are translated."""

from collections.abc import Callable
from functools import partial

from wherenext.readers import fix_table, geolife, visit_table
from wherenext.readers.problems import NoHistoryError
from wherenext.readers.recording import People
from wherenext.readers.sources import TextFile
from wherenext.readers.table import candidate_headers

Reader = Callable[[TextFile, People], None]


def reader_for(head: str) -> Reader:
    """The reader of a file that begins with `head`."""
    start = head.lstrip()
    if not start:
        raise NoHistoryError("the file is empty")
    if start.lower().startswith(("geolife trajectory", "oziexplorer track")):
        return geolife.read
    return _table_reader(head)


def _table_reader(head: str) -> Reader:
    headers = list(candidate_headers(head))
    # A title line can look like a header of one column, so the line with the most known columns wins.
    for header in sorted(headers, key=lambda header: -len(header.columns)):
        if header.has_visits:
            return partial(visit_table.read, header)
        if header.has_fixes:
            return partial(fix_table.read, header)
    if known := max((header.columns for header in headers if len(header.titles) > 1), key=len, default=None):
        missing = [name for name in ("time", "lat", "lon") if name not in known]
        raise NoHistoryError(
            f"the table has no {' or '.join(missing)} column; fixes need time, lat and lon, and visits need start"
        )
    raise NoHistoryError("it is in no known location format; a table needs a header such as time,lat,lon")
