"""Lives one day after another: plans at their times, impulses between them, and a bed at night."""

import math
from datetime import date, datetime, time
from itertools import count
from zoneinfo import ZoneInfo

from wherenext.observations import GivenEvent
from wherenext_trainer.simulator.activities import FRIENDS, HOME, HOTEL, LOOP, STATION, Activity
from wherenext_trainer.simulator.almanac import DAYS_AWAY, DAYS_OFF
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.impulses import Impulses
from wherenext_trainer.simulator.itinerary import Itinerary
from wherenext_trainer.simulator.places import Place, Town
from wherenext_trainer.simulator.plans import Plan, Planner, Stop
from wherenext_trainer.simulator.traits import Traits
from wherenext_trainer.simulator.travel import DETOUR, PACES, Traveller
from wherenext_trainer.simulator.units import HOUR_S, MINUTE_S

_LONGEST_STOP_S = 7 * HOUR_S

# Scales the rate of unplanned outings.
_ENERGY = {"workday": 0.45, "home office": 0.8, "sick": 0.2, "away": 1.4}


class Life:
    def __init__(self, dice: Dice, traits: Traits, name: str, first_day: date) -> None:
        self._dice, self._traits, self._zone = dice, traits, ZoneInfo(traits.city.zone)
        self._ids = (f"{name}-{number}" for number in count())
        self._town = self._home_town = Town(dice, traits, self._ids)
        self._planner = Planner(dice, traits, self._town)
        self._impulses = Impulses(dice, traits)
        self._traveller = Traveller(dice, traits)
        self._base = self._planner.home  # Where outings begin and end.
        self._second_bed = self._town.found(FRIENDS, self._base.point)
        self._resorts: dict[str, tuple[Town, Place]] = {}  # Where each kind of journey last went.
        self._midnight = datetime.combine(first_day, time(), self._zone).timestamp()
        self._itinerary = Itinerary(traits.city, self._base, self._midnight)
        self._doing = HOME
        self._day_off = False

    def live(self, day: date, kind: str) -> None:
        dice, traits = self._dice, self._traits
        # Counted back from noon, so that hours are those on the wall after a change of the clocks.
        self._midnight = datetime.combine(day, time(12), self._zone).timestamp() - 12 * HOUR_S
        self._day_off = kind in (*DAYS_OFF, "away")
        self._planner.drift()
        self._change_base(kind)
        energy = _ENERGY.get(kind, 1.0) * dice.gammavariate(2.0, 0.5)
        for plan in self._planner.plans(day, kind):
            if self._hour < plan.too_late_h:
                self._spend_time(plan.leaves_h - 0.75, energy)
                self._follow(plan)
        self._spend_time(23.75 + traits.late_h, energy)
        self._go_to_base()
        if self._town is self._home_town and self._hour < 21 and dice.chance(traits.sleepovers):
            self._follow(Plan(dice.gauss(20, 1), [Stop(FRIENDS, self._second_bed, dice.gauss(31.5, 0.7))]))
        elif self._hour > 26:  # Asleep after a night shift or a night out.
            self._itinerary.clock += dice.uniform(5, 8) * HOUR_S

    def finish(self) -> list[GivenEvent]:
        self._wait_until(24)
        return self._itinerary.finish()

    @property
    def _hour(self) -> float:
        return (self._itinerary.clock - self._midnight) / HOUR_S

    def _wait_until(self, hour: float) -> None:
        self._itinerary.wait_until(self._midnight + hour * HOUR_S)

    def _change_base(self, kind: str) -> None:
        """Travels to today's bed if it is not last night's: a journey begins or ends, or they move house."""
        dice = self._dice
        if kind not in DAYS_AWAY:
            town, base = self._home_town, self._planner.home
        elif self._town is not self._home_town:
            return
        else:
            if kind not in self._resorts or dice.chance(0.6):
                town, far_m = Town(dice, self._traits, self._ids), dice.log_uniform(80e3, 350e3)
                bed = FRIENDS if kind == "away" and dice.chance(0.4) else HOTEL
                self._resorts[kind] = town, town.found(bed, self._base.point + dice.step(far_m, 0.2), 500.0)
            town, base = self._resorts[kind]
        if base is not self._base:
            self._go_to_base()
            self._wait_until(dice.uniform(6, 8) if kind == "business trip" else dice.uniform(8.5, 16))
            self._visit(Stop(HOME if base is self._planner.home else HOTEL, base))
            self._town, self._base = town, base

    def _follow(self, plan: Plan) -> None:
        if self._itinerary.here is self._base:
            self._wait_until(plan.leaves_h)
        goal = plan.main_stop.place
        for stop in plan.stops:
            if not stop.is_over(self._hour):
                self._visit(stop, goal)

    def _spend_time(self, until_h: float, energy: float) -> None:
        """Chains stops, goes home and goes out again, until it is time for the next plan."""
        while self._hour < until_h:
            here = self._itinerary.here
            if here is self._base:
                # Those who have been out today tend to go out again.
                roused = 1.6 if self._itinerary.since > self._midnight + 6 * HOUR_S else 0.8
                hour = self._impulses.next_outing_h(self._hour, until_h - 0.75, self._day_off, energy * roused)
                if hour is None:
                    return
                self._wait_until(hour)
                self._visit(Stop(self._impulses.pastime(hour, self._day_off)))
            elif activity := self._impulses.onward(here, self._doing, self._hour, self._day_off):
                self._visit(Stop(activity))
            else:
                self._go_to_base()

    def _go_to_base(self) -> None:
        self._visit(Stop(HOME if self._town is self._home_town else HOTEL, self._base))

    def _visit(self, stop: Stop, goal: Place | None = None) -> None:
        """Goes to the stop. If that begins an outing, the mode suits its `goal`, by default this stop."""
        dice, itinerary, activity = self._dice, self._itinerary, stop.activity
        here = itinerary.here
        if activity is LOOP:
            length_s = max(self._length_s(activity), 5 * MINUTE_S)
            itinerary.move(here, self._doing.purpose, "walk", length_s * PACES["walk"].speed_m_s, length_s)
            itinerary.clock += dice.around(20 * MINUTE_S, 0.6)
            return
        there = stop.place or self._town.choose(activity, here, self._base)
        if there is not here:
            if here is self._base:
                self._traveller.set_out(here, goal or there)
            self._travel(there, activity.purpose)
            self._doing = activity
            itinerary.clock += self._length_s(activity, there.pace) if stop.until_h is None else 15 * MINUTE_S
        if stop.until_h is not None:
            self._wait_until(stop.until_h)

    def _length_s(self, activity: Activity, pace: float = 1.0) -> float:
        """Log-normal, with its tail bent so that no stop outlasts a day's opening hours."""
        median_s = activity.median_min * MINUTE_S * self._traits.paces.get(activity, 1.0) * pace
        return _LONGEST_STOP_S * math.tanh(self._dice.around(median_s, 0.8 * activity.spread) / _LONGEST_STOP_S)

    def _travel(self, there: Place, purpose: str) -> None:
        here, traveller = self._itinerary.here, self._traveller
        mode = traveller.mode(here, there, self._base)
        if mode == "transit" and abs(there.point - here.point) > 1500 and self._dice.chance(traveller.via_station):
            self._change_at(self._town.station(here.point), "walk")
            if self._dice.chance(0.25):
                self._change_at(self._town.station((here.point + 2 * there.point) / 3), mode)
        self._move(there, purpose, mode)

    def _change_at(self, station: Place, mode: str) -> None:
        if station is not self._itinerary.here:
            self._move(station, STATION.purpose, mode)
            self._itinerary.clock += self._length_s(STATION, station.pace)

    def _move(self, there: Place, purpose: str, mode: str) -> None:
        route_m = DETOUR * abs(there.point - self._itinerary.here.point)
        self._itinerary.move(there, purpose, mode, route_m, self._traveller.duration_s(mode, route_m))
