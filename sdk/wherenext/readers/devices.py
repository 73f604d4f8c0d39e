"""Follows the device that the person carries, when an account has several.

The choice is made for each hour, because phones get replaced. The carried device is the one that moves.
"""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from wherenext.observations import EARLIEST_TIME, Fixes, Floats, Ints, latest_time
from wherenext.readers.columns import chunks
from wherenext.readers.limits import MAX_DEVICES
from wherenext.timeline.grid import EARTH_RADIUS_M

MOVE_M = 200.0
ASSUMED_ACCURACY_M = 30.0
HANDOVER_H = 1
NEAR_H = 12
LONGEST_SILENCE_H = 72
WEEK_H = 168

_DEVICE_NUMBERS = MAX_DEVICES + 1


class _Hours(NamedTuple):
    """One row for each hour and device that has fixes, in order of time."""

    hour: Ints
    device: Ints
    position_m: Floats  # Earth-centred, so that the antimeridian is nothing special.
    error_m: Floats


def from_carried_device(fixes: Fixes, devices: Ints, tablets: set[int]) -> NDArray[np.bool_]:
    """Which fixes to keep. Device 0 stands for a format without devices, and is always kept."""
    hours, chosen = _choose(_summarise(fixes, devices), tablets)
    keep = np.ones(len(fixes), dtype=bool)
    for rows in chunks(len(devices)):
        usable = _is_usable(fixes[rows]) & (devices[rows] > 0)
        carried = chosen[np.searchsorted(hours, fixes.time[rows][usable] // 3600)]
        keep[rows][usable] = devices[rows][usable] == carried
    return keep


def _choose(summary: _Hours, tablets: set[int]) -> tuple[Ints, Ints]:
    """The hours with fixes, and the device carried in each, or 0 for none."""
    hours = np.unique(summary.hour)
    chosen, best = np.zeros(len(hours), dtype=np.uint8), np.zeros(len(hours), dtype=np.int64)
    records = {}
    for device in np.setdiff1d(summary.device, [0]):
        own = _Hours(*(column[summary.device == device] for column in summary))
        reports, moves = records[device] = own.hour, _moves(own)
        claim = _claim(reports, moves, hours, is_phone=device not in tablets)
        chosen[claim > best] = device
        best = np.maximum(best, claim)
    # A device that lay still while another was carried does not take over just because that one's log ends.
    first_choice = chosen.copy()
    for device, (reports, moves) in records.items():
        lost = reports[first_choice[np.searchsorted(hours, reports)] != device]
        left_behind = (_count(lost, hours, NEAR_H, NEAR_H) > HANDOVER_H) & (_count(moves, hours, NEAR_H, NEAR_H) == 0)
        chosen[(first_choice == device) & left_behind] = 0
    return hours, chosen


def _moves(own: _Hours) -> Ints:
    steps_m = np.linalg.norm(np.diff(own.position_m, axis=0), axis=1)
    return own.hour[1:].compress(steps_m > MOVE_M + own.error_m[1:] + own.error_m[:-1])


def _claim(reports: Ints, moves: Ints, hours: Ints, *, is_phone: bool) -> Ints:
    """How strong a device's claim to each hour is. It has none before it came into service or after it left."""
    strongest_first = (
        _count(moves, hours, NEAR_H, NEAR_H),
        np.full(len(hours), int(is_phone)),
        _count(moves, hours, WEEK_H, WEEK_H),
        _count(reports, hours, WEEK_H, WEEK_H),
    )
    claim = np.ravel_multi_index(strongest_first, [2 * WEEK_H + 2] * len(strongest_first))
    before, after = _count(reports, hours, LONGEST_SILENCE_H, 0), _count(reports, hours, 0, LONGEST_SILENCE_H)
    return np.where((before > 0) & (after > 0), claim, 0)


def _count(events: Ints, hours: Ints, before_h: int, after_h: int) -> Ints:
    """How many of the sorted `events` fall in a window around each hour."""
    return np.searchsorted(events, hours + after_h, "right") - np.searchsorted(events, hours - before_h)


def _is_usable(fixes: Fixes) -> NDArray[np.bool_]:
    """The rest are left for the timeline to drop and count."""
    on_earth = (np.abs(fixes.lat) <= 90) & (np.abs(fixes.lon) <= 180) & ((fixes.lat != 0) | (fixes.lon != 0))
    return np.asarray(on_earth & (fixes.time >= EARLIEST_TIME) & (fixes.time <= latest_time()))


def _summarise(fixes: Fixes, devices: Ints) -> _Hours:
    """Each device's mean position in each hour, weighted by accuracy so that a mast is not a move."""
    parts = []
    for rows in chunks(len(fixes)):
        usable = _is_usable(fixes[rows])
        chunk = fixes[rows][usable]
        stated_m = np.zeros(len(chunk)) if chunk.accuracy_m is None else chunk.accuracy_m.astype(float)
        weight = np.where(stated_m > 0, np.clip(stated_m, 1, 1e6), ASSUMED_ACCURACY_M) ** -2
        lat, lon = np.radians(chunk.lat, dtype=float), np.radians(chunk.lon, dtype=float)
        direction = np.array([np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)])
        keys = (chunk.time // 3600).astype(np.int64) * _DEVICE_NUMBERS + devices[rows][usable]
        parts.append(_sum_by(keys, np.vstack([np.ones(len(chunk)), weight, direction * weight])))
    keys, sums = _sum_by(np.concatenate([keys for keys, _ in parts]), np.hstack([sums for _, sums in parts]))
    count, weight = sums[:2]
    hour, device = np.divmod(keys, _DEVICE_NUMBERS)
    return _Hours(hour, device, (sums[2:] / weight).T * EARTH_RADIUS_M, np.sqrt(count / weight))


def _sum_by(keys: Ints, rows: Floats) -> tuple[NDArray[Any], Floats]:
    distinct, group = np.unique(keys, return_inverse=True)
    return distinct, np.array([np.bincount(group, row) for row in rows])
