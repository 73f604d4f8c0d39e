"""What goes into a timeline: position fixes, and events that an app or a file already has.

Times are Unix seconds. A UTC offset of 0 means that the input does not say: `Z` is how times are
stored, not where a person lives.
"""

import time
from collections import Counter
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]

STAY_TYPES = ("home", "work", "school", "shop", "food", "leisure", "other")
MODES = ("walk", "bike", "car", "transit")

EARLIEST_TIME = 347_155_200.0  # 1981: a receiver without a fix reports 1980, an unset clock 1970.
CLOCK_SLACK_S = 600.0


def latest_time() -> float:
    """The latest time that an observation can plausibly have."""
    return time.time() + CLOCK_SLACK_S


@dataclass(frozen=True, slots=True)
class Fixes:
    """Position fixes as columns of equal length, in any order.

    An accuracy that is NaN, zero or negative is unknown. A column that is `None` is unknown throughout.
    """

    time: Floats
    lat: Floats
    lon: Floats
    accuracy_m: Floats | None = None
    utc_offset_s: Ints | None = None

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: slice | Ints | NDArray[np.bool_]) -> "Fixes":
        accuracy_m = None if self.accuracy_m is None else self.accuracy_m[rows]
        utc_offset_s = None if self.utc_offset_s is None else self.utc_offset_s[rows]
        return Fixes(self.time[rows], self.lat[rows], self.lon[rows], accuracy_m, utc_offset_s)


NO_FIXES = Fixes(np.empty(0), np.empty(0), np.empty(0))


class GivenEvent(NamedTuple):
    """A ready-made visit, or a trip if it has a `mode`. A trip's position is where it ends."""

    start: float
    end: float | None = None
    start_offset_s: int = 0
    end_offset_s: int = 0
    mode: str | None = None
    place: str | None = None
    lat: float | None = None
    lon: float | None = None
    type: str | None = None
    category: str | None = None
    purpose: str | None = None
    mood: str | None = None
    company: str | None = None
    distance_m: float | None = None


@dataclass(frozen=True, slots=True)
class History:
    """One person's observations. Where both cover a time, the events stand and the fixes fill the rest.

    `events` are in order of their starts. `skipped` counts the records left out, by reason.
    """

    fixes: Fixes = NO_FIXES
    events: list[GivenEvent] = field(default_factory=list)
    skipped: Counter[str] = field(default_factory=Counter)

    def until(self, time: float) -> "History":
        """What was known at a time. An event then in progress has no end yet, and a trip no destination."""
        events = [event for event in self.events if event.start <= time]
        for index, event in enumerate(events):
            if event.end is not None and event.end > time:
                unknown: dict[str, Any] = {"lat": None, "lon": None, "distance_m": None} if event.mode else {}
                events[index] = event._replace(end=None, **unknown)
        return History(self.fixes[self.fixes.time <= time], events, self.skipped)
