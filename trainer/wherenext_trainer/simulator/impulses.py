"""What a person does unplanned: when they go out, and what for."""

import math
from itertools import accumulate

from wherenext_trainer.simulator.activities import LOOP, PASTIMES, Activity
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.places import Place
from wherenext_trainer.simulator.traits import Traits

_TOTAL_WEIGHT = sum(activity.weight for activity in PASTIMES)


class Impulses:
    """Hours count from a local midnight, and may pass 24."""

    def __init__(self, dice: Dice, traits: Traits) -> None:
        self._dice, self._traits = dice, traits
        # For a working day and a day off, and each hour: the running sum of the pastimes' rates.
        self._rates = [[self._running_rates(hour, day_off) for hour in range(24)] for day_off in (False, True)]
        self._last_after: dict[Place, Activity] = {}

    def next_outing_h(self, from_h: float, until_h: float, day_off: bool, energy: float) -> float | None:
        """The first event of a Poisson process whose rate follows the time of day."""
        patience = self._dice.expovariate(energy * self._traits.outings)
        hour, last = from_h - self._traits.late_h, until_h - self._traits.late_h
        while hour < last:
            whole = math.floor(hour)
            rate = self._rates[day_off][whole % 24][-1]
            if patience < rate * (whole + 1 - hour):
                hour += patience / rate
                return hour + self._traits.late_h if hour < last else None
            patience -= rate * (whole + 1 - hour)
            hour = whole + 1
        return None

    def pastime(self, hour: float, day_off: bool) -> Activity:
        rates = self._rates[day_off][math.floor(hour - self._traits.late_h) % 24]
        return self._dice.choices(PASTIMES, cum_weights=rates)[0]

    def onward(self, here: Place, doing: Activity, hour: float, day_off: bool) -> Activity | None:
        """What comes after `doing`, or None for going home."""
        dice, traits = self._dice, self._traits
        own_hour = (hour - traits.late_h - 5) % 24 + 5
        awake = min(max((23.5 - own_hour) / 7, 0.2), 1.1)
        if not dice.chance(min(doing.onward * traits.chaining * awake, 0.8)):
            return None
        activity = self._last_after.get(here)
        if activity is None or not dice.chance(traits.habit):
            more_of_the_same = doing.weight > 0 and dice.chance(0.2)
            activity = doing if more_of_the_same else self.pastime(hour, day_off)
        if activity is LOOP:
            return None
        self._last_after[here] = activity
        return activity

    def _running_rates(self, hour: int, day_off: bool) -> list[float]:
        tastes = self._traits.tastes
        rates = (tastes[each] * each.by_hour[hour] * (each.weekend if day_off else 1.0) for each in PASTIMES)
        return [rate / _TOTAL_WEIGHT for rate in accumulate(rates)]
