"""Flat maps about any position, the poles included: east + i north in metres (azimuthal equidistant)."""

import numpy as np

from wherenext.timeline.grid import EARTH_RADIUS_M
from wherenext.timeline.rows import Table


def to_plane(positions: Table, origins: Table) -> Table:
    """Where positions lie from their origins. Both are lon + i lat."""
    lat, origin_lat = np.radians(positions.imag, dtype=float), np.radians(origins.imag, dtype=float)
    lon = np.radians(np.subtract(positions.real, origins.real, dtype=float))
    outward, polar = np.cos(lat) * np.cos(lon), np.sin(lat)
    level = np.cos(lat) * np.sin(lon) + 1j * (polar * np.cos(origin_lat) - outward * np.sin(origin_lat))
    up = polar * np.sin(origin_lat) + outward * np.cos(origin_lat)
    offsets_m: Table = EARTH_RADIUS_M * np.arctan2(np.abs(level), up) * np.exp(1j * np.angle(level))
    return offsets_m


def to_globe(offsets_m: Table, origins: Table) -> Table:
    """The inverse of `to_plane`."""
    arc, origin_lat = np.abs(offsets_m) / EARTH_RADIUS_M, np.radians(origins.imag, dtype=float)
    level, up = np.sin(arc) * np.exp(1j * np.angle(offsets_m)), np.cos(arc)
    equatorial = up * np.cos(origin_lat) - level.imag * np.sin(origin_lat) + 1j * level.real
    polar = up * np.sin(origin_lat) + level.imag * np.cos(origin_lat)
    lon = (origins.real + np.degrees(np.angle(equatorial)) + 180) % 360 - 180
    positions: Table = lon + 1j * np.degrees(np.arctan2(polar, np.abs(equatorial)))
    return positions
