"""Which kind of day each date is for one person."""

from datetime import date, timedelta

from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.traits import Traits

FIRST_DATE, LAST_DATE = date(2023, 1, 2), date(2025, 12, 29)

DAYS_OFF = ("weekend", "holiday")
DAYS_AWAY = ("away", "business trip")


def draw_days(dice: Dice, traits: Traits, days: int) -> dict[date, str]:
    """Consecutive dates and their kinds. The night after a day away is spent away too."""
    if days < 1:
        raise ValueError(f"days must be at least 1, not {days}")
    spare = max((LAST_DATE - FIRST_DATE).days - days, 0)
    first = LAST_DATE - timedelta(days + dice.randint(0, spare))
    kinds: list[str] = []
    while len(kinds) < days:
        weekday = (first.weekday() + len(kinds)) % 7
        ordinary = _ordinary_day(dice, traits, weekday)
        spell = _spell(dice, traits, weekday) if kinds else []
        kinds += spell or [ordinary]
    return {first + timedelta(index): kind for index, kind in enumerate(kinds[:days])}


def _ordinary_day(dice: Dice, traits: Traits, weekday: int) -> str:
    if weekday not in traits.working_days:
        if traits.working_days and dice.chance(0.06):
            return "workday"
        return "weekend" if weekday >= 5 else "free day"
    if dice.chance(0.07 if weekday in (0, 4) else 0.035):  # Public holidays and single days of leave.
        return "holiday"
    return "home office" if dice.chance(traits.remote * (1.3 if weekday in (0, 4) else 0.8)) else "workday"


def _spell(dice: Dice, traits: Traits, weekday: int) -> list[str]:
    """The run of unusual days that begins today, if any does."""
    trips_a_day = traits.trips_a_year / 365
    if dice.chance(trips_a_day * (2.0 if weekday in (4, 5) else 0.3)):
        return ["away"] * dice.pick({1: 4, 2: 4, 3: 2, 5: 1, 7: 1, 13: 0.5}) + ["way home"]
    if weekday < 3 and traits.routine in ("office", "freelance") and dice.chance(trips_a_day):
        return ["business trip"] * dice.randint(1, 4 - weekday) + ["way home"]
    if dice.chance(2.5 / 365):
        return ["sick"] * dice.randint(1, 4)
    return []
