"""Local time: the caller's zone, else the input's own offset, else the position's zone, else the device's."""

import functools
import math
from collections.abc import Callable
from datetime import datetime, timedelta, timezone, tzinfo
from importlib.util import find_spec
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

import numpy as np

from wherenext.errors import InputError
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S

STEADY_S = 5 * DAY_S  # No zone changes its clocks and changes them back so soon.
_SPOTS = 6


def parse_zone(tz: str | tzinfo | None) -> tzinfo | None:
    """A zone from its IANA name."""
    if tz is None or isinstance(tz, tzinfo):
        return tz
    try:
        return ZoneInfo(tz)
    except (ZoneInfoNotFoundError, ValueError, OSError, TypeError):
        raise InputError(f"unknown time zone {tz!r}; give a name such as Europe/Paris") from None


@functools.cache
def fixed_zone(offset_s: int) -> tzinfo:
    """Times go out with a fixed offset: Python subtracts two times of one ZoneInfo wrongly across a clock change."""
    return timezone(timedelta(seconds=offset_s))


@functools.cache
def _zone_finder() -> Callable[[float, float], str] | None:
    if find_spec("tzfpy") is None:
        return None
    from tzfpy import get_tz

    return get_tz


def zone_at(lat: float, lon: float) -> ZoneInfo | None:
    """The zone at a position. It is `None`, the device's own, without a position or without tzfpy."""
    finder = None if math.isnan(lat) else _zone_finder()
    name = finder and finder(lon, lat)
    return ZoneInfo(name) if name else None


def offset_in(zone: tzinfo | None, time: float) -> int:
    """A zone's offset from UTC at a time."""
    local = datetime.fromtimestamp(time, zone) if zone else datetime.fromtimestamp(time, fixed_zone(0)).astimezone()
    return int((local.utcoffset() or timedelta()).total_seconds())


def local_time(time: float, zone: tzinfo | None) -> datetime:
    """A time as it goes out: to the second, and with the fixed offset that the zone has then."""
    return datetime.fromtimestamp(math.ceil(time), fixed_zone(offset_in(zone, time)))


def stored_times(times: Table, offsets_s: Table) -> Table:
    """Times as they go out, in an array of objects, with the offsets stored for them."""
    offsets = offsets_s.tolist()
    zones = {offset_s: fixed_zone(offset_s) for offset_s in set(offsets)}
    local = map(datetime.fromtimestamp, times.tolist(), map(zones.__getitem__, offsets))
    return np.fromiter(local, object, len(times))


def starts_and_ends(events: Table) -> tuple[Table, Table]:
    """The same for events. Most end as the next one starts, and then share its time."""
    starts = stored_times(events["start"], events["start_offset_s"])
    own = np.ones(len(events), bool)
    own[:-1] = (events["end"][:-1] != events["start"][1:]) | (
        events["end_offset_s"][:-1] != events["start_offset_s"][1:]
    )
    ends = np.concatenate([starts[1:], starts[:1]])
    ends[own] = stored_times(events["end"][own], events["end_offset_s"][own])
    return starts, ends


def _offsets_in(zone: tzinfo | None, times: Table) -> Table:
    """Asks the zone about each time only in the periods in which its clocks change."""
    if len(times) < 16:
        return np.array([offset_in(zone, time) for time in times.tolist()])
    periods = times.astype(np.int64) // STEADY_S
    first = int(periods.min())
    edges = np.array([offset_in(zone, period * STEADY_S) for period in range(first, int(periods.max()) + 2)])
    offsets_s = edges[periods - first]
    changing = (offsets_s != edges[periods - (first - 1)]).nonzero()[0]
    offsets_s[changing] = [offset_in(zone, time) for time in times[changing].tolist()]
    return np.asarray(offsets_s)


class Clock:
    """Finds the UTC offset of each event, and remembers enough to tell the local time of a forecast."""

    def __init__(self, zone: tzinfo | None) -> None:
        self.zone = zone
        self.position: tuple[float, float] = (math.nan, math.nan)
        self.spots: dict[str, str] = {}  # The zones last looked up, which spare a restart the loading of tzfpy.

    def offset_s(self, time: float, own_offset_s: int, lat: float, lon: float, *, arrives: bool = False) -> int:
        """The offset at a time, where the person last was if there is no position or they are yet to arrive at it."""
        if not math.isnan(lat) and (not arrives or math.isnan(self.position[0])):
            self.position = (lat, lon)
        if self.zone is None and own_offset_s:
            return own_offset_s
        return offset_in(self.zone or self._zone_at(*self.position), time)

    def offsets_s(self, times: Table, own_offsets_s: Table, lats: Table, lons: Table) -> Table:
        """The offset at each of these times and positions."""
        if len(times):
            self.position = (float(lats[-1]), float(lons[-1]))
        if self.zone:
            return _offsets_in(self.zone, times)
        offsets_s, unknown = own_offsets_s.copy(), (own_offsets_s == 0).nonzero()[0]
        if len(unknown) <= _SPOTS:
            for index in unknown.tolist():
                offsets_s[index] = offset_in(self._zone_at(float(lats[index]), float(lons[index])), times[index])
            return offsets_s
        # Stays recur, so each spot is looked up once.
        lats, lons = lats[unknown].round(3), lons[unknown].round(3)
        _, firsts, spot_of = np.unique(lats * 1e6 + lons, return_index=True, return_inverse=True)
        numbers: dict[tzinfo | None, int] = {}
        zones = [
            numbers.setdefault(zone, len(numbers))
            for zone in map(zone_at, lats[firsts].tolist(), lons[firsts].tolist())
        ]
        for zone, number in numbers.items():
            rows = unknown if len(numbers) == 1 else unknown[np.equal(zones, number)[spot_of]]
            offsets_s[rows] = _offsets_in(zone, times[rows])
        return offsets_s

    def zone_after(self, time: float, offset_s: int) -> tzinfo:
        """The zone for the days after an event: one with rules for clock changes, if one agrees with its offset."""
        zone = self.zone or self._zone_at(*self.position)
        return zone if zone and (self.zone or offset_in(zone, time) == offset_s) else fixed_zone(offset_s)

    def _zone_at(self, lat: float, lon: float) -> tzinfo | None:
        spot = f"{lat:.3f},{lon:.3f}"  # The map of zones is no finer than this.
        name = self.spots.pop(spot, None)
        if zone := ZoneInfo(name) if name else zone_at(round(lat, 3), round(lon, 3)):
            self.spots[spot] = zone.key
            if len(self.spots) > _SPOTS:
                del self.spots[next(iter(self.spots))]
        return zone
