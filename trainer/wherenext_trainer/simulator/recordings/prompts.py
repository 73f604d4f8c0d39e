"""An experience-sampling study: a few times a day, what kind of place they are at, why, how they feel and with whom."""

import bisect

from wherenext.observations import GivenEvent
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.person import Person
from wherenext_trainer.simulator.units import DAY_S, HOUR_S, utc_offset_s

_COMPANY = {"work": "colleagues", "school": "colleagues", "social": "friends", "meal": "friends", "escort": "family"}
_MOODS = ("happy", "calm", "tired", "stressed", "bored")


def prompts(person: Person, dice: Dice) -> list[GivenEvent]:
    answers, every_h, sociable = dice.uniform(0.4, 0.95), dice.uniform(1.5, 4.0), dice.uniform(0.2, 0.9)
    at_home, mood = dice.choice(("alone", "family", "partner")), dice.choice(_MOODS)
    starts, events = [event.start for event in person.events], []
    time = starts[0]
    while (time := time + round(dice.around(every_h * HOUR_S, 0.3))) < starts[-1]:
        event, offset_s = person.events[bisect.bisect_right(starts, time) - 1], utc_offset_s(time, person.zone)
        if 9 * HOUR_S <= (time + offset_s) % DAY_S <= 22 * HOUR_S and dice.chance(answers):
            mood = mood if dice.chance(0.5) else dice.choice(_MOODS)
            company = _COMPANY.get(event.purpose or "", at_home) if dice.chance(sociable) else "alone"
            answer = GivenEvent(time, None, offset_s, category=event.category or "Travel > Road", purpose=event.purpose)
            events.append(answer._replace(mood=mood, company=company))
    return events
