"""How one person gets from place to place, and how long it takes."""

import math
from typing import NamedTuple

from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.places import Place
from wherenext_trainer.simulator.traits import Traits

DETOUR = 1.25  # A route's length over the straight line's.


class Pace(NamedTuple):
    speed_m_s: float  # Over one kilometre.
    gain: float  # Speed grows with this power of the distance, as longer trips use faster roads.
    spread: float  # Of the log of the speed, from trip to trip.
    top_m_s: float
    overhead_s: float  # Parking, waiting, finding the door.


PACES = {
    "walk": Pace(1.3, 0.0, 0.15, 2.0, 45),
    "bike": Pace(3.2, 0.12, 0.15, 6.5, 60),
    "car": Pace(4.4, 0.33, 0.3, 28.0, 110),
    "transit": Pace(3.0, 0.38, 0.3, 40.0, 180),
}


class Traveller:
    """Chooses modes. A car or a bicycle that leaves home stays with its owner until they are back."""

    def __init__(self, dice: Dice, traits: Traits) -> None:
        self._dice = dice
        city = traits.city
        drives = dice.chance(city.drivers * {"student": 0.5, "parent": 1.35}.get(traits.routine, 1.15))
        self._lifts = dice.around(0.12 if drives else 0.2, 0.8)  # As a passenger, or by taxi.
        self._likes = {
            "car": dice.around(2.5, 1.2) if drives else 0.0,
            "bike": dice.around(1.0, 1.1) if dice.chance(city.cyclists) else 0.0,
            "transit": dice.around(0.12 if drives else 0.45, 1.0),
        }
        self._walks_m = dice.around(800.0 if drives else 1400.0, 0.45)
        self._speeds = {mode: dice.around(1.0, 0.12) for mode in PACES}
        self._usual: dict[tuple[Place, Place], str] = {}
        self._vehicle: str | None = None
        self._parked = 0j
        self._tour = "walk"
        self.via_station = dice.betavariate(0.5, 1.6)  # The chance that a wait for transit is a stop of its own.

    def set_out(self, base: Place, goal: Place) -> None:
        """Chooses the mode for an outing whose main stop is `goal`."""
        mode = self._usual.get((base, goal))
        if mode is None or self._dice.chance(0.25):
            commuting = goal.type in ("work", "school")  # Centres have better transit and dearer parking.
            likes = self._likes | {"transit": self._likes["transit"] * (3.5 if commuting else 0.7)}
            mode = self._choose(abs(goal.point - base.point), likes)
        self._usual.setdefault((base, goal), mode)
        self._tour, self._parked = mode, base.point
        self._vehicle = mode if mode in ("car", "bike") and self._likes[mode] else None

    def mode(self, here: Place, there: Place, base: Place) -> str:
        """The mode of one trip of the outing."""
        distance_m = abs(there.point - here.point)
        if self._vehicle:
            strolling = here is not base and there is not base
            if strolling and abs(there.point - self._parked) < 0.4 * self._walks_m:
                return "walk"
            self._parked = there.point
            return self._vehicle
        if self._tour == "walk" and distance_m < 2 * self._walks_m and self._dice.chance(0.8):
            return "walk"
        if here is base and distance_m > self._walks_m and self._tour != "walk":
            return self._tour
        likes = {"transit": self._likes["transit"], "car": 0.0}
        if self._tour in likes:
            likes[self._tour] += 1.0
        return self._choose(distance_m, likes)

    def duration_s(self, mode: str, route_m: float) -> float:
        pace = PACES[mode]
        usual_m_s = pace.speed_m_s * math.pow(max(route_m, 300) / 1000, pace.gain) * self._speeds[mode]
        speed_m_s = min(self._dice.around(usual_m_s, pace.spread), pace.top_m_s)
        return self._dice.around(pace.overhead_s, 0.5) + route_m / speed_m_s

    def _choose(self, distance_m: float, likes: dict[str, float]) -> str:
        return self._dice.pick(
            {
                "walk": math.pow(self._walks_m / (distance_m + 1), 3) * 2 * math.exp(-distance_m / 6000),
                "bike": likes.get("bike", 0.0) * math.exp(-((distance_m / 8000) ** 2)),
                "car": likes["car"] + self._lifts,
                "transit": likes["transit"] * min(distance_m / 3000, 1.3),
            }
        )
