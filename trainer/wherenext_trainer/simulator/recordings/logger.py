"""Stays found in the tracks of a GPS logger that is carried on some days only.

They have ends, positions and ids from clustering, and no meaning.
"""

from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from wherenext.observations import GivenEvent
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.person import Person
from wherenext_trainer.simulator.units import DAY_S, HOUR_S, MINUTE_S, shifted, utc_offset_s


def logger(person: Person, dice: Dice) -> list[GivenEvent]:
    return list(_clustered(_stretched(_logged(person, dice), dice), dice))


def _logged(person: Person, dice: Dice) -> Iterator[GivenEvent]:
    """The stays that are long enough and fall on days with the logger, some cut in two by a bad fix."""
    carried = dice.uniform(0.3, 0.95)
    spell_days = dice.log_uniform(2, 20)
    shortest_s = dice.uniform(10, 35) * MINUTE_S
    missed, missed_at_home = dice.uniform(0.0, 0.35), dice.betavariate(1.0, 2.5)
    cut = dice.betavariate(1.2, 12.0)
    carrying, decided = True, person.events[0].start
    for stay in person.events[::2]:
        assert stay.end is not None
        while decided < stay.start:
            carrying, decided = dice.chance(carried), decided + dice.expovariate(1 / spell_days) * DAY_S
        length_s = stay.end - stay.start
        if not carrying or length_s < shortest_s or dice.chance(missed_at_home if stay.type == "home" else missed):
            continue
        if length_s > 2 * HOUR_S and dice.chance(cut):
            at = float(round(stay.start + length_s * dice.uniform(0.15, 0.75)))
            again = at + dice.randint(1, 20) * MINUTE_S
            yield stay._replace(end=at, end_offset_s=utc_offset_s(at, person.zone))
            yield stay._replace(start=again, start_offset_s=utc_offset_s(again, person.zone))
        else:
            yield stay


def _stretched(logged: Iterator[GivenEvent], dice: Dice) -> Iterator[GivenEvent]:
    """A logger that is off looks as if it had not moved, so a stay can last until the next is near."""
    stretch = dice.uniform(0.2, 0.9)
    stays = list(logged)
    for stay, following in pairwise(stays):
        assert stay.end is not None
        if following.start - stay.start < DAY_S and dice.chance(stretch):
            yield stay._replace(end=max(stay.end, following.start - round(dice.around(12 * MINUTE_S, 1.2))))
        else:
            yield stay
    yield from stays[-1:]


def _clustered(stays: Iterator[GivenEvent], dice: Dice) -> Iterator[GivenEvent]:
    """A place gets several ids, as the signal is lost at one door or another."""
    scatter = dice.log_uniform(0.3, 6.0)
    scatter_m = dice.log_uniform(80, 500)
    memory = dice.choice((10, 30, 100))
    seen: defaultdict[str | None, list[tuple[str, float, float]]] = defaultdict(list)
    for stay in stays:
        assert stay.lat is not None
        assert stay.lon is not None
        spots = seen[stay.place]
        if not spots or dice.chance(scatter / (scatter + 2 + min(len(spots), memory + 20))):
            spots.append((f"{stay.place}.{len(spots)}", *shifted(stay.lat, stay.lon, dice.step(scatter_m, 0.8))))
        else:
            spots.append(dice.choice(spots[-memory:]))
        place, lat, lon = spots[-1]
        yield GivenEvent(stay.start, stay.end, stay.start_offset_s, stay.end_offset_s, place=place, lat=lat, lon=lon)
