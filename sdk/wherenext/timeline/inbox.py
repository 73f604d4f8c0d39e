"""Holds live fixes for a moment, so that they can be put in order and tracked in batches."""

import bisect

import numpy as np

from wherenext.observations import Fixes
from wherenext.timeline.rows import layout

Fix = tuple[float, float, float, float, int]
FIX = layout(time="f8", lat="f8", lon="f8", accuracy_m="f8", offset_s="i4")
REORDER_S = 60.0
_BATCH = 512


class Inbox:
    """Fixes with the fields of FIX, in order of arrival."""

    def __init__(self) -> None:
        self.fixes: list[Fix] = []

    @property
    def is_full(self) -> bool:
        return len(self.fixes) >= _BATCH

    def take(self, *, everything: bool) -> Fixes:
        """Remove the fixes in time order: all of them, or those too old for a straggler to come before."""
        self.fixes.sort(key=lambda fix: fix[0])
        count = len(self.fixes)
        if not everything:
            ripe = bisect.bisect_right(self.fixes, self.fixes[-1][0] - REORDER_S, key=lambda fix: fix[0])
            count = max(ripe, count // 4 * self.is_full)
        time, lat, lon, accuracy_m, offset_s = np.array(self.fixes[:count]).reshape(-1, 5).T
        del self.fixes[:count]
        return Fixes(time, lat, lon, accuracy_m, offset_s.astype(np.int32))
