"""The places that one person knows, and their choice among them.

The choice follows exploration and preferential return (Song and others, 2010): a new place is tried
less often as more are known, and a return copies an earlier visit. Copying a recent one more often
gives bursts, and lets favourites come and go.
"""

import math
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass

from wherenext_trainer.simulator.activities import STATION, Activity
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.traits import Traits
from wherenext_trainer.simulator.units import Point

STATION_SPACING_M = 900.0


@dataclass(frozen=True, slots=True, eq=False)
class Place:
    id: str
    point: Point
    type: str
    category: str
    pace: float  # Scales the length of visits: one cafe is for sitting in, another for taking away.


class Town:
    """One person's places in one town."""

    def __init__(self, dice: Dice, traits: Traits, ids: Iterator[str]) -> None:
        self._dice, self._traits, self._ids = dice, traits, ids
        self._visits: defaultdict[Activity, list[Place]] = defaultdict(list)
        self._last_from: dict[tuple[Place, Activity], Place] = {}
        self._stations: dict[tuple[int, int], Place] = {}

    def found(self, activity: Activity, near: Point, reach_m: float | None = None) -> Place:
        """A new place for the activity."""
        dice = self._dice
        step = dice.step(activity.reach_m * self._traits.sprawl, 0.8) if reach_m is None else dice.step(reach_m)
        category = f"{activity.group} > {dice.choice(activity.venues)}"
        return Place(next(self._ids), near + step, activity.type, category, dice.around(1.0, 0.6 * activity.spread))

    def choose(self, activity: Activity, here: Place, base: Place) -> Place:
        """Where to go from `here` for the activity, for someone who sleeps at `base`."""
        dice, visits = self._dice, self._visits[activity]
        place = None
        if visits and not dice.chance(self._traits.curiosity * activity.novelty * (1 + len(visits)) ** -0.25):
            place = self._last_from.get((here, activity)) if dice.chance(self._traits.habit) else None
            place = place or self._recall(activity, here, base)
        if place is None or place is here:
            next_door = here is not base and dice.chance(0.3)
            near = here if next_door or activity.reach_m < 1500 or dice.chance(0.5) else base
            place = self.found(activity, near.point, 250.0 if next_door else None)
        visits.append(place)
        self._last_from[here, activity] = place
        return place

    def station(self, near: Point) -> Place:
        cell = round(near.real / STATION_SPACING_M), round(near.imag / STATION_SPACING_M)
        if cell not in self._stations:
            self._stations[cell] = self.found(STATION, near, 350.0)
        return self._stations[cell]

    def _recall(self, activity: Activity, here: Place, base: Place) -> Place | None:
        """One of a few remembered visits, the less out of the way the likelier."""
        dice, visits = self._dice, self._visits[activity]
        reach_m = activity.reach_m * self._traits.sprawl
        weights: defaultdict[Place, float] = defaultdict(float)
        for _ in range(3):
            recent = dice.chance(self._traits.fickleness)
            back = dice.log_uniform(1, len(visits) + 1) if recent else dice.uniform(1, len(visits))
            place = visits[-min(int(back), len(visits))]
            out_of_way_m = min(abs(place.point - here.point), 2 * abs(place.point - base.point) + reach_m)
            if place is not here and out_of_way_m < 12 * reach_m:
                weights[place] += math.pow(1 + out_of_way_m / reach_m, -2)
        return dice.pick(weights) if weights else None
