"""Runs cleaning, stay detection and leg splitting over a stream of fixes, keeping only the points still needed."""

from collections import Counter
from typing import NamedTuple

import numpy as np

from wherenext.observations import Fixes
from wherenext.timeline.cleaning import POINT, clean, may_be_spike, new_cleaner
from wherenext.timeline.grid import offsets_m
from wherenext.timeline.legs import LEG, ROUTE, split_legs
from wherenext.timeline.rows import Record, Rows, Table, join
from wherenext.timeline.stays import DETECTOR, EDGE_S, SEGMENT, detect

_BLOCK = 8192  # Small enough for the three kernels to find the points in the processor's cache.


class Found(NamedTuple):
    """Stays and trips in order, a route for each, and the legs of all the trips."""

    segments: Table
    routes: Table
    legs: Table

    @staticmethod
    def joined(parts: list["Found"]) -> "Found":
        return parts[0] if len(parts) == 1 else Found(*(join(list(column)) for column in zip(*parts, strict=True)))


class Tracker:
    """Takes fixes in time order. However they are cut into calls, it finds the same segments."""

    def __init__(self, settings: Record, skipped: Counter[str]) -> None:
        self._settings, self._skipped = settings, skipped
        self.kept = Rows(POINT)
        self.cleaner, self.detector = new_cleaner(), np.zeros(1, DETECTOR)

    @property
    def staying(self) -> bool:
        """Whether the first segment of `under_way` is a stay that will not be taken back."""
        return bool(self.detector[0]["staying"])

    @property
    def points(self) -> Table:
        """The latest points: those of the trip under way, or the last minutes of a stay."""
        return self.kept.view

    def feed(self, fixes: Fixes) -> Found:
        """Take more fixes, at least one, and return the segments that they finish."""
        return Found.joined([self._feed(fixes[start : start + _BLOCK]) for start in range(0, len(fixes), _BLOCK)])

    def under_way(self) -> Found:
        """What follows the finished segments, up to the last point. Later fixes may change it."""
        return self._detect(len(self.kept), self.detector.copy(), preview=True)

    def keep_bases_at(self, places: Table) -> None:
        """Forget the centres of long stays but those near these places."""
        for base in self.detector[0]["bases"]:
            if not (np.abs(offsets_m(places["lat"], places["lon"], *base)) <= 2 * self._settings["radius_m"]).any():
                base[:] = 0

    def _feed(self, fixes: Fixes) -> Found:
        points, cleaner = self.kept, self.cleaner[0]
        points.reserve(len(fixes))
        stop = points.count + len(fixes)
        new = points.buffer[points.count : stop]
        new["time"], new["lat"], new["lon"] = fixes.time, fixes.lat, fixes.lon
        new["accuracy_m"] = 0 if fixes.accuracy_m is None else np.fmax(fixes.accuracy_m, 0)
        new["offset_s"] = 0 if fixes.utc_offset_s is None else fixes.utc_offset_s
        points.count = clean(points.buffer, points.count, stop, cleaner, self._settings)
        for field, reason in (("vague", "too vague"), ("spikes", "spike")):
            if cleaner[field]:
                self._skipped[reason] += int(cleaner[field])
                cleaner[field] = 0
        unsure = points.count > 0 and may_be_spike(points.buffer[points.count - 1], self._settings)
        found = self._detect(points.count - unsure, self.detector, preview=False)
        self._drop_read_points()
        return found

    def _detect(self, stop: int, detector: Table, *, preview: bool) -> Found:
        points = self.kept.buffer
        segments = np.empty(2 * stop + 2, SEGMENT)
        segments = join([segments[: detect(points, stop, detector[0], self._settings, segments, preview)]])
        routes, legs = np.zeros(len(segments), ROUTE), np.empty(stop + len(segments), LEG)
        return Found(segments, routes, join([legs[: split_legs(points, segments, routes, legs)]]))

    def _drop_read_points(self) -> None:
        state, points = self.detector[0], self.points
        first = state["first"]
        if state["staying"]:
            first = np.searchsorted(points["time"], points[state["inside"]]["time"] - EDGE_S)
        if first := max(0, first - 1):
            self.kept.replace(points[first:])
            for field in ("cursor", "first", "inside"):
                state[field] -= first
            state["cluster"]["first"] -= first
