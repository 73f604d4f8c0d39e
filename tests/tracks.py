"""Invented tracks, written as a person would tell their day."""

import math
from datetime import datetime
from zoneinfo import ZoneInfo

import numpy as np

from wherenext import Engine
from wherenext.observations import Fixes, History

MINUTE, HOUR, DAY = 60, 3600, 86400
LIMA = ZoneInfo("America/Lima")
MONDAY = datetime(2025, 6, 2, tzinfo=LIMA).timestamp()
HOME, WORK, SHOP = (0, 0), (4000, 3000), (-900, 500)


class Track:
    """Fixes at metres east and north of an origin, which is in Lima unless another is given."""

    def __init__(self, start=MONDAY, interval=MINUTE, origin=(-12.05, -77.04), noise_m=8, seed=0):
        self.time, self.interval, self.origin, self.at = start, interval, origin, HOME
        self.rows, self._noise_m, self._random = [], noise_m, np.random.default_rng(seed)

    def position(self, at):
        lat = self.origin[0] + at[1] / 111_195
        return lat, (self.origin[1] + at[0] / 111_195 / math.cos(math.radians(lat)) + 180) % 360 - 180

    def fix(self, at=None, accuracy=12):
        """One fix, which may be somewhere that the person is not."""
        noisy = np.add(self.at if at is None else at, self._random.normal(0, self._noise_m, 2))
        self.rows.append((self.time, *self.position(noisy), accuracy))
        self.time += self.interval
        return self

    def stay(self, seconds, seen_at=None, accuracy=12):
        for _ in range(round(seconds / self.interval)):
            self.fix(seen_at, accuracy)
        return self

    def go(self, to, speed=8.0):
        steps, start = max(1, round(math.dist(self.at, to) / speed / self.interval)), np.array(self.at)
        for step in range(steps):
            self.fix(start + (np.array(to) - start) * step / steps)
        self.at = to
        return self

    def silent(self, seconds, resume_at=None):
        self.time += seconds
        self.at = resume_at or self.at
        return self

    def until(self, time):
        return self.stay(time - self.time)

    def workday(self, home=HOME, work=WORK, leave_h=8, back_h=17):
        midnight = self.time - (self.time - MONDAY) % DAY
        self.until(midnight + leave_h * HOUR).go(work).until(midnight + back_h * HOUR).go(home)
        return self.until(midnight + DAY)

    @property
    def fixes(self):
        return Fixes(*np.array(self.rows).T)

    def engine(self, **options):
        return engine_with(self.fixes, **options)

    def timeline(self, **options):
        return self.engine(**options).timeline()


def engine_with(*parts, **options):
    engine = Engine(**options)
    for part in parts:
        engine.add_history(part if isinstance(part, History) else History(part))
    return engine


def kinds(events):
    return " ".join(event.kind for event in events)


def minutes_off(time, seconds):
    return abs(time.timestamp() - seconds) / MINUTE
