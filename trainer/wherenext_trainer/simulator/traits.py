"""What makes one person differ from the next. Drawn once, over ranges wider than any one city's."""

from dataclasses import dataclass
from typing import NamedTuple

from wherenext_trainer.simulator.activities import LOOP, PASTIMES, Activity
from wherenext_trainer.simulator.cities import CITIES, City
from wherenext_trainer.simulator.dice import Dice


class Routine(NamedTuple):
    share: float  # Of the population.
    leaves_h: float  # The usual time of leaving home on a working day.
    works_h: float
    remote: float  # The mean share of working days spent at home.


_ROUTINES = {
    "office": Routine(0.42, 7.7, 8.6, 0.1),
    "student": Routine(0.12, 8.6, 6.5, 0.10),
    "shifts": Routine(0.1, 6.0, 8.3, 0.0),
    "parent": Routine(0.14, 7.9, 7.8, 0.2),
    "retired": Routine(0.12, 9.5, 0.0, 0.0),
    "freelance": Routine(0.1, 9.3, 6.0, 0.35),
}
ROUTINES = tuple(_ROUTINES)

# Hours after the early shift's start, week by week: earlies, lates, nights, and two rotations.
_ROTAS = {(0.0,): 3.0, (4.0,): 2.0, (8.0,): 2.0, (15.5,): 1.0, (0.0, 8.0): 1.5, (0.0, 8.0, 16.0): 1.0}


@dataclass(frozen=True, slots=True)
class Traits:
    routine: str
    city: City
    sprawl: float  # Scales distances.
    late_h: float  # Shifts their free time.
    leaves_h: float
    works_h: float
    rota_h: tuple[float, ...]  # Added to `leaves_h`, week by week in turn.
    weekday_h: tuple[float, ...]  # Added to `works_h`, from Monday on.
    looseness_h: float  # The standard deviation of their times from day to day.
    working_days: frozenset[int]  # Monday is 0.
    remote: float
    lunch_out: float  # The chance on each working day, as are the next three.
    morning_stop: float
    site_visit: float
    dinner_break: float
    outings: float  # Unplanned outings in a whole free day.
    chaining: float  # Scales the chance of another stop before going home.
    tastes: dict[Activity, float]  # Scales how often they do each pastime.
    paces: dict[Activity, float]  # Scales how long it takes them.
    curiosity: float  # Scales the chance of trying a new place.
    fickleness: float  # The share of returns that go by recent visits rather than all.
    habit: float  # The chance of doing what they did last time from the same place.
    sleepovers: float  # The chance of a night at a partner's or a friend's.
    trips_a_year: float


def draw_traits(dice: Dice, routine: str | None = None) -> Traits:
    usual = dice.pick({name: kind.share for name, kind in _ROUTINES.items()})
    routine = usual if routine is None else routine
    if routine not in _ROUTINES:
        raise ValueError(f"unknown routine {routine!r}: choose from {', '.join(ROUTINES)}")
    kind, city = _ROUTINES[routine], dice.choice(CITIES)
    late_h = city.late_h + dice.gauss(0.8 if routine == "student" else -0.25, 0.7)
    tastes = {activity: dice.gammavariate(2.0, 0.5) for activity in PASTIMES}
    tastes[LOOP] *= 5.0 if dice.chance(0.15) else 0.5  # Some have a dog.
    return Traits(
        routine=routine,
        city=city,
        sprawl=dice.around(city.sprawl * (0.6 if routine == "student" else 1.0), 0.35),
        late_h=late_h,
        leaves_h=dice.gauss(kind.leaves_h + 0.6 * late_h, 0.4 if routine == "parent" else 0.9),
        works_h=kind.works_h * dice.around(1.0, 0.11),
        rota_h=dice.pick(_ROTAS) if routine == "shifts" else (0.0,),
        weekday_h=tuple(dice.gauss(-0.4 * (day == 4), 1.3 if routine == "student" else 0.3) for day in range(7)),
        looseness_h=dice.around(0.8 if routine in ("student", "freelance") else 0.33, 0.5),
        working_days=_working_days(dice, routine),
        remote=dice.betavariate(0.6, 0.6 / kind.remote - 0.6) if kind.remote else 0.0,
        lunch_out=dice.betavariate(0.7, 1.0 if routine == "student" else 2.6),
        morning_stop=dice.betavariate(0.35, 2.2),
        site_visit=dice.betavariate(2.0, 2.5) if routine == "freelance" else dice.betavariate(0.3, 2.0),
        dinner_break=dice.betavariate(0.4, 1.5 if routine == "student" else 25.0),
        outings=dice.around(1.5, 0.4),
        chaining=dice.around(1.0, 0.2),
        tastes=tastes,
        paces={activity: dice.around(1.0, 0.25) for activity in PASTIMES},
        curiosity=dice.around(0.55, 0.55),
        fickleness=dice.uniform(0.2, 0.8),
        habit=dice.uniform(0.1, 0.6),
        sleepovers=dice.uniform(0.1, 0.4) if dice.chance(0.12) else 0.01,
        trips_a_year=dice.around(6.0, 0.7),
    )


def _working_days(dice: Dice, routine: str) -> frozenset[int]:
    if routine == "retired":
        return frozenset()
    if routine == "shifts":
        first = dice.randrange(7) if dice.chance(0.6) else 0
        return frozenset((first + day) % 7 for day in range(dice.choice((4, 5, 5))))
    count = dice.pick({3: 0.07, 4: 0.1, 5: 0.76, 6: 0.07})
    return frozenset(dice.sample(range(max(count, 5)), count))
