"""How one person gets from place to place, and how long it takes."""

import math
from typing import NamedTuple

from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.places import Place
from wherenext_trainer.simulator.traits import Traits

DETOUR = 1.25  # A route's length over the straight line's.
LONG_HAUL_M = 60_000.0


class Pace(NamedTuple):
    speed_m_s: float  # Over one kilometre.
    gain: float  # Speed grows with this power of the distance, as longer trips use faster roads.
    top_m_s: float
    overhead_s: float  # Parking, waiting, finding the door.


PACES = {
    "walk": Pace(1.3, 0.0, 2.0, 45),
    "bike": Pace(3.4, 0.12, 6.0, 60),
    "car": Pace(4.8, 0.33, 26.0, 130),
    "transit": Pace(3.3, 0.38, 38.0, 180),
}


class Traveller:
    """Chooses modes. A car or a bicycle that leaves home stays with its owner until they are back."""

    def __init__(self, dice: Dice, traits: Traits) -> None:
        self._dice = dice
        city = traits.city
        drives = dice.chance(city.drivers * {"student": 0.4, "parent": 1.2}.get(traits.routine, 1.0))
        self._lifts = dice.around(0.06 if drives else 0.15, 0.8)  # As a passenger, or by taxi.
        self._likes = {
            "car": dice.around(2.5, 1.2) if drives else 0.0,
            "bike": dice.around(1.2, 1.0) if dice.chance(city.cyclists) else 0.0,
            "transit": dice.around(0.12 if drives else 0.6, 1.0),
        }
        self._walks_m = dice.around(950.0 if drives else 1400.0, 0.35)
        self._speeds = {mode: dice.around(1.0, 0.12) for mode in PACES}
        self._usual: dict[Place, str] = {}
        self._vehicle: str | None = None
        self._parked = 0j
        self._tour = "walk"
        self.via_station = dice.betavariate(0.8, 1.0)  # The chance that a wait for transit is a stop of its own.

    def set_out(self, base: Place, goal: Place) -> str:
        """The mode for an outing whose main stop is `goal`."""
        mode = self._usual.get(goal)
        if mode is None or self._dice.chance(0.25):
            mode = self._choose(abs(goal.point - base.point), self._likes)
        self._usual.setdefault(goal, mode)
        self._tour, self._parked = mode, base.point
        self._vehicle = mode if mode in ("car", "bike") and self._likes[mode] else None
        return mode

    def mode(self, here: Place, there: Place, base: Place) -> str:
        """The mode of one trip of the outing."""
        distance_m = abs(there.point - here.point)
        if self._vehicle:
            strolling = here is not base and there is not base
            if strolling and abs(there.point - self._parked) < 0.6 * self._walks_m:
                return "walk"
            self._parked = there.point
            return self._vehicle
        if here is base and distance_m > self._walks_m and self._tour != "walk":
            return self._tour
        likes = {"transit": self._likes["transit"], "car": 0.0}
        if self._tour in likes:
            likes[self._tour] += 0.6
        return self._choose(distance_m, likes)

    def duration_s(self, mode: str, route_m: float) -> float:
        pace = PACES[mode]
        speed_m_s = min(pace.speed_m_s * math.pow(max(route_m, 300) / 1000, pace.gain), pace.top_m_s)
        seconds = pace.overhead_s + route_m / (speed_m_s * self._speeds[mode])
        return self._dice.around(seconds, 0.1 if mode in ("walk", "bike") or route_m > LONG_HAUL_M else 0.22)

    def _choose(self, distance_m: float, likes: dict[str, float]) -> str:
        return self._dice.pick(
            {
                "walk": math.pow(self._walks_m / (distance_m + 1), 3) * 2 * math.exp(-distance_m / 6000),
                "bike": likes.get("bike", 0.0) * math.exp(-((distance_m / 8000) ** 2)),
                "car": likes["car"] + self._lifts,
                "transit": likes["transit"] * min(distance_m / 2500, 1.5),
            }
        )
