"""Routines given as visits and trips, for tests of forecasts."""

import numpy as np

from tracks import DAY, HOUR, LIMA, MONDAY
from wherenext import Engine
from wherenext.predict.day_tokens import MEANINGS, facts_of, tokens_of
from wherenext.predict.lifestyle import EPOCH


class Life:
    """Stays are given as they begin and ended by the next trip, as an app would give them."""

    def __init__(self, seed=0, **options):
        self.engine, self.day, self.now = Engine(tz=LIMA, **options), 0, MONDAY
        self._random = np.random.default_rng(seed)
        self.engine.add_visit(MONDAY, place="flat", type="home")

    def at(self, hour):
        return MONDAY + self.day * DAY + hour * HOUR

    def go(self, hour, place, type, mode="car"):
        leaves = self.at(hour) + self._random.normal(0, 200)
        self.engine.add_trip(leaves, mode=mode)
        self.now = leaves + 1200 + self._random.normal(0, 60)
        self.engine.add_visit(self.now, place=place, type=type)
        return self

    def office_days(self, days, mode="car", leaves_work_h=17.17):
        for _ in range(days):
            if self.day % 7 < 5:
                self.go(8, "office", "work", mode).go(leaves_work_h, "flat", "home", mode)
            else:
                self.go(10.5, "market", "shop").go(12, "park", "leisure").go(14.5, "flat", "home")
            self.day += 1
        return self


def day_meanings(timeline, day, now):
    """What each of a local day's 24 hours means, as far as that was known by `now`."""
    facts = facts_of(timeline.events, timeline.coverage.spans.view, day.toordinal() - EPOCH, now)
    return tuple(MEANINGS[token] for token in tokens_of(facts, timeline.ledger.words))
