"""What a person has to do on a given day: work, classes, the school run and weekly habits."""

import math
from datetime import date
from typing import NamedTuple

from wherenext_trainer.simulator import activities
from wherenext_trainer.simulator.activities import CLASS, HOME, LUNCH, SCHOOL_RUN, SITE, WORK, Activity
from wherenext_trainer.simulator.almanac import DAYS_AWAY
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.places import Place, Town
from wherenext_trainer.simulator.traits import Traits

_MORNING_STOPS = {
    activities.COFFEE: 3.0,
    activities.LIFT: 2.0,
    activities.EXERCISE: 1.5,
    activities.ERRAND: 1.5,
    activities.GROCERIES: 1.0,
}
_MIDDAY_STOPS = {LUNCH: 7.0, HOME: 1.0, activities.ERRAND: 1.5, activities.GROCERIES: 1.0, activities.LOOP: 1.0}
_HABITS = {
    activities.EXERCISE: 4.0,
    activities.MEETING: 1.5,
    activities.FRIENDS: 1.5,
    activities.GROCERIES: 1.0,
    activities.DRINKS: 0.5,
    activities.MEAL: 0.5,
    CLASS: 0.3,
}


class Stop(NamedTuple):
    activity: Activity
    place: Place | None = None  # None: chosen on the way.
    until_h: float | None = None  # None: as long as the activity takes.
    closes_h: float = math.inf

    def is_over(self, hour: float) -> bool:
        return hour > (self.closes_h if self.until_h is None else self.until_h)


class Plan(NamedTuple):
    leaves_h: float
    stops: list[Stop]

    @property
    def main_stop(self) -> Stop:
        return max(self.stops, key=lambda stop: stop.until_h or 0.0)

    @property
    def too_late_h(self) -> float:
        """Someone who is still busy at this hour gives the plan up."""
        return max(self.leaves_h + 1.5, (self.main_stop.until_h or 0.0) - 2)


class Habit(NamedTuple):
    weekdays: frozenset[int]
    leaves_h: float
    stop: Stop


class Planner:
    """Knows a person's fixed places and times, which change now and then."""

    def __init__(self, dice: Dice, traits: Traits, town: Town) -> None:
        self._dice, self._traits, self._town = dice, traits, town
        self._job = CLASS if traits.routine == "student" else WORK
        self.home = town.found(HOME, 0j, 4000.0)
        self._workplace = town.found(self._job, self.home.point)
        self._school = town.found(SCHOOL_RUN, self.home.point)
        self._school_runs = dice.uniform(0.4, 1.0), dice.uniform(0.3, 1.0)
        self._lunch_h = dice.gauss(4.0, 0.4)
        self._morning_stop, self._midday_stop = dice.pick(_MORNING_STOPS), dice.pick(_MIDDAY_STOPS)
        self._habits = [self._new_habit() for _ in range(dice.randint(0, 3))]

    def drift(self) -> None:
        """One day's chance of a move, a new job, and one habit giving way to another."""
        dice = self._dice
        if dice.chance(1 / 1200):
            self.home = self._town.found(HOME, self.home.point)
        if dice.chance(1 / (200 if self._job is CLASS else 700)):
            self._workplace = self._town.found(self._job, self.home.point)
        if dice.chance(len(self._habits) / 120):
            self._habits = [*self._habits[1:], self._new_habit()]

    def plans(self, day: date, kind: str) -> list[Plan]:
        """The day's plans, in order."""
        dice, traits = self._dice, self._traits
        if kind == "business trip":
            return [Plan(dice.gauss(8.3, 0.5), [Stop(SITE, None, dice.gauss(16.5, 1.2))])]
        if kind in (*DAYS_AWAY, "way home", "sick"):
            return []
        plans = [self._working_day(day)] if kind == "workday" else []
        if traits.routine == "parent" and day.weekday() < 5 and kind != "holiday":
            plans = self._with_school_runs(plans)
        for habit in self._habits:
            if day.weekday() in habit.weekdays and dice.chance(0.75):
                plans.append(Plan(dice.gauss(habit.leaves_h, 0.25), [habit.stop]))
        return sorted(plans, key=lambda plan: plan.leaves_h)

    def _working_day(self, day: date) -> Plan:
        dice, traits = self._dice, self._traits
        usual_h = traits.leaves_h + traits.rota_h[(day.toordinal() - 1) // 7 % len(traits.rota_h)]
        leaves_h = dice.gauss(usual_h, traits.looseness_h)
        ends_h = dice.gauss(usual_h + 0.4 + traits.works_h + traits.weekday_h[day.weekday()], 1.8 * traits.looseness_h)
        if dice.chance(0.08):
            leaves_h += dice.uniform(1, 5)
        if dice.chance(0.1):
            ends_h += dice.uniform(-4, 2.5)
        stops = [Stop(self._usually(self._morning_stop, _MORNING_STOPS))] if dice.chance(traits.morning_stop) else []
        for at_h, errands in self._breaks(usual_h):
            if leaves_h + 1 < at_h < ends_h - 0.5:
                stops += [Stop(self._job, self._workplace, at_h), *errands]
        if stops and stops[-1].activity in (SITE, CLASS) and dice.chance(0.45):
            return Plan(leaves_h, stops)
        stops.append(Stop(self._job, self._workplace, max(ends_h, leaves_h + 2)))
        if ends_h < 20 and dice.chance(traits.dinner_break):
            stops += [Stop(LUNCH), Stop(self._job, self._workplace, dice.gauss(ends_h + 4, 1))]
        return Plan(leaves_h, stops)

    def _breaks(self, leaves_h: float) -> list[tuple[float, list[Stop]]]:
        """When they leave the workplace during the day, and for what."""
        dice, traits = self._dice, self._traits
        breaks = []
        if dice.chance(traits.lunch_out):
            activity = self._usually(self._midday_stop, _MIDDAY_STOPS)
            at_h = dice.gauss((leaves_h + 8) / 2 + self._lunch_h if leaves_h < 11 else leaves_h + self._lunch_h, 0.5)
            breaks.append((at_h, [Stop(activity, self.home if activity is HOME else None)]))
        if dice.chance(traits.site_visit):
            visits = [Stop(CLASS if self._job is CLASS else SITE)] * dice.pick({1: 6, 2: 2, 3: 1, 4: 0.5})
            breaks.append((leaves_h + dice.uniform(1, 7), visits))
        return sorted(breaks, key=lambda entry: entry[0])

    def _with_school_runs(self, work: list[Plan]) -> list[Plan]:
        dice, run = self._dice, [Stop(SCHOOL_RUN, self._school, closes_h=18.75)]
        there, back = (run if dice.chance(share) else [] for share in self._school_runs)
        if work:
            return [Plan(work[0].leaves_h, there + work[0].stops + back)]
        times_h = self._traits.leaves_h, self._traits.leaves_h + 7.2
        return [
            Plan(dice.gauss(at_h, 0.15), stops) for at_h, stops in zip(times_h, (there, back), strict=True) if stops
        ]

    def _usually(self, favourite: Activity, others: dict[Activity, float]) -> Activity:
        return favourite if self._dice.chance(0.6) else self._dice.pick(others)

    def _new_habit(self) -> Habit:
        dice, traits = self._dice, self._traits
        activity = dice.pick(_HABITS)
        weekdays = frozenset(dice.sample(range(7), dice.randint(1, 3) if activity is activities.EXERCISE else 1))
        by_day = not weekdays & traits.working_days and dice.chance(0.75)
        leaves_h = dice.gauss(10.5, 1.5) if by_day else dice.gauss(18.2, 0.8)
        return Habit(weekdays, leaves_h + traits.late_h, Stop(activity, self._town.found(activity, self.home.point)))
