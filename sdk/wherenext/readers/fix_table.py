"""Tables of fixes: plain CSV, and that of GPSLogger, trackintel and scikit-mobility."""

from collections.abc import Sequence
from datetime import UTC, tzinfo

import numpy as np

from wherenext.observations import Fixes, Floats
from wherenext.readers.problems import BAD_POSITION, RecordError
from wherenext.readers.recording import People, Recording
from wherenext.readers.sources import TextFile
from wherenext.readers.table import Batch, Header, batches, by_user, degrees, metres
from wherenext.readers.times import TimeColumn, machine_times

_SHORTEST_TIMESTAMP = len("1/1/24 0:00")


def read(header: Header, file: TextFile, people: People) -> None:
    times = TimeColumn()
    is_utc = header.is_utc("time") or header.is_utc("date") or "local_timestamp" in header.columns
    zone = UTC if is_utc else file.tz or UTC
    for batch in batches(file, header, times, people.unnamed):
        for user, rows in by_user(batch):
            if (recording := people.recording(user)) is not None:
                _add(rows, header, times, zone, recording)


def _add(rows: Batch, header: Header, times: TimeColumn, zone: tzinfo, recording: Recording) -> None:
    lat, lon = degrees(rows, "lat"), degrees(rows, "lon")
    cells = _time_cells(rows)
    instants = machine_times(cells, zone)
    time, utc_offset_s = _read_each(cells, times, zone, recording) if instants is None else instants
    readable = ~np.isnan(time)
    located = ~(np.isnan(lat) | np.isnan(lon))
    recording.skipped[BAD_POSITION] += int(np.count_nonzero(readable & ~located))
    readable &= located
    accuracy_m = metres(rows, "accuracy", header) if "accuracy" in rows else None
    devices = np.array([recording.device(name.strip()) for name in rows["device"]]) if "device" in rows else None
    fixes = Fixes(time, lat, lon, accuracy_m, utc_offset_s.astype(np.int32))
    recording.fixes.extend(fixes[readable], None if devices is None else devices[readable])


def _read_each(cells: Sequence[str], times: TimeColumn, zone: tzinfo, recording: Recording) -> Floats:
    instants: list[float] = []
    for cell in cells:
        try:
            instants += times.read(cell, zone)
        except RecordError as reason:
            instants += np.nan, 0
            recording.skipped[str(reason)] += 1
    return np.array(instants).reshape(-1, 2).T


def _time_cells(rows: Batch) -> Sequence[str]:
    cells = rows.get("time") or rows["date"]
    if "date" in rows and "time" in rows:
        cells = [f"{date} {cell}" if ":" in cell[:3] else cell for date, cell in zip(rows["date"], cells, strict=True)]
    if "local_timestamp" in rows:
        # GPSLogger repeats the time with the local offset, in a column that older versions leave empty.
        cells = [
            local if len(local) >= _SHORTEST_TIMESTAMP else cell
            for local, cell in zip(rows["local_timestamp"], cells, strict=True)
        ]
    return cells
