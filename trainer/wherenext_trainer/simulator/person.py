"""One simulated person, from a seed."""

from dataclasses import dataclass
from datetime import date
from zoneinfo import ZoneInfo

from wherenext.observations import GivenEvent
from wherenext_trainer.simulator.almanac import draw_days
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.life import Life
from wherenext_trainer.simulator.traits import draw_traits


@dataclass(frozen=True, slots=True)
class Person:
    """The truth about a simulated life.

    `events` are stays and trips in turn, each starting as the last ends, from a stay at home at the
    first midnight to a stay at or after the last. `day_kinds` gives each local date one of: workday,
    home office, weekend, free day (a weekday they never work), holiday, sick, away, business trip,
    and way home (the day that ends either of those).
    """

    name: str
    routine: str
    zone: ZoneInfo
    events: list[GivenEvent]
    day_kinds: dict[date, str]


def simulate_person(seed: int, days: int = 56, *, routine: str | None = None) -> Person:
    """A person's life over `days` days. The same arguments give the same person.

    The days lie in 2023 to 2025; a life too long for that begins earlier. `routine` is one of `ROUTINES`;
    by default the seed picks one.
    """
    name = f"sim{seed}"
    dice = Dice(name)
    traits = draw_traits(dice, routine)
    day_kinds = draw_days(dice, traits, days)
    life = Life(dice, traits, name, min(day_kinds))
    for day, kind in day_kinds.items():
        life.live(day, kind)
    return Person(name, traits.routine, ZoneInfo(traits.city.zone), life.finish(), day_kinds)
