"""A travel survey: stays and trips in turn, with rounded times, forgotten trips and some wrong labels."""

from wherenext.observations import GivenEvent
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.person import Person
from wherenext_trainer.simulator.units import MINUTE_S

_WRONG_LABELS = {
    ("other", "escort"): 2.0,
    ("other", "other"): 2.0,
    ("leisure", "recreation"): 2.0,
    ("food", "meal"): 1.0,
}


def diary(person: Person, dice: Dice) -> list[GivenEvent]:
    forgetful = dice.betavariate(0.8, 14.0)
    careless = dice.betavariate(0.6, 10.0)
    tick_s = 5 * MINUTE_S if dice.chance(0.15) else MINUTE_S

    events = person.events[:1]
    skip = 0
    for trip, stay in zip(person.events[1::2], person.events[2::2], strict=True):
        if not skip and dice.chance(forgetful):
            skip = dice.randint(1, 4)
        if skip:
            skip -= 1
            events[-1] = events[-1]._replace(end=stay.end, end_offset_s=stay.end_offset_s)
        elif dice.chance(careless):
            type_, purpose = dice.pick(_WRONG_LABELS)
            events += [trip, stay._replace(type=type_, purpose=purpose, category=None)]
        else:
            events += [trip, stay]
    return _rounded(events, tick_s)


def _rounded(events: list[GivenEvent], tick_s: int) -> list[GivenEvent]:
    """No event is rounded away: each lasts at least one tick."""
    rounded = []
    start = events[0].start
    for event in events:
        assert event.end is not None
        end = float(max(round(event.end / tick_s) * tick_s, start + tick_s))
        rounded.append(GivenEvent(start, end, *event[2:]))
        start = end
    return rounded
