"""Tables of fixes: plain CSV, and that of GPSLogger, trackintel and scikit-mobility."""

from collections.abc import Iterable, Iterator, Sequence
from datetime import UTC, tzinfo
from functools import partial
from itertools import repeat

import numpy as np

from wherenext.observations import Fixes, Floats
from wherenext.readers.problems import BAD_POSITION, RecordError
from wherenext.readers.recording import People, Recording
from wherenext.readers.sources import TextFile
from wherenext.readers.table import Batch, Header, batches, by_user, dated, degrees, metres
from wherenext.readers.times import TimeColumn, Zone, machine_times, spelled_zone
from wherenext.timeline.clock import zone_at

_SHORTEST_TIMESTAMP = len("1/1/24 0:00")


def read(header: Header, file: TextFile, people: People) -> None:
    times = TimeColumn()
    zone = header.zone_of("time") or header.zone_of("date") or (UTC if "local_timestamp" in header.columns else None)
    if zone is None and "zone" not in header.columns:
        zone = file.tz or (None if "local" in (header.title("time") + header.title("date")).lower() else UTC)
    for batch in batches(file, header, times, people.unnamed):
        for user, rows in by_user(batch):
            if (recording := people.recording(user)) is not None:
                _add(rows, header, times, zone, recording)


def _add(rows: Batch, header: Header, times: TimeColumn, zone: tzinfo | None, recording: Recording) -> None:
    lat, lon = degrees(rows, "lat"), degrees(rows, "lon")
    cells = _time_cells(rows)
    instants = machine_times(cells, zone)
    if instants is None:
        instants = _read_each(cells, times, repeat(zone) if zone else _own_zones(rows, lat, lon), recording)
    time, utc_offset_s = instants
    readable = ~np.isnan(time)
    located = ~(np.isnan(lat) | np.isnan(lon))
    recording.skipped[BAD_POSITION] += int(np.count_nonzero(readable & ~located))
    readable &= located
    accuracy_m = metres(rows, "accuracy", header) if "accuracy" in rows else None
    devices = np.array([recording.device(name.strip()) for name in rows["device"]]) if "device" in rows else None
    fixes = Fixes(time, lat, lon, accuracy_m, utc_offset_s.astype(np.int32))
    recording.fixes.extend(fixes[readable], None if devices is None else devices[readable])


def _own_zones(rows: Batch, lats: Floats, lons: Floats) -> Iterator[Zone]:
    """The zone of each row's local time: the one that it names, else the one at its position."""
    for name, lat, lon in zip(rows.get("zone", repeat("")), lats.tolist(), lons.tolist(), strict=False):
        yield spelled_zone(name) or (partial(zone_at, lat, lon) if abs(lat) <= 90 and abs(lon) <= 180 else UTC)


def _read_each(cells: Sequence[str], times: TimeColumn, zones: Iterable[Zone], recording: Recording) -> Floats:
    instants: list[float] = []
    for cell, zone in zip(cells, zones, strict=False):
        try:
            instants += times.read(cell, zone)
        except RecordError as reason:
            instants += np.nan, 0
            recording.skipped[str(reason)] += 1
    return np.array(instants).reshape(-1, 2).T


def _time_cells(rows: Batch) -> Sequence[str]:
    cells = dated(rows, "time") if "time" in rows else rows["date"]
    if "local_timestamp" in rows:
        # GPSLogger repeats the time with the local offset, in a column that older versions leave empty.
        cells = [
            local if len(local) >= _SHORTEST_TIMESTAMP else cell
            for local, cell in zip(rows["local_timestamp"], cells, strict=True)
        ]
    return cells
