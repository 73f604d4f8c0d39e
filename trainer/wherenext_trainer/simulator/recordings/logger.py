"""Stays found in the tracks of a GPS logger that is carried on some days only.

They have ends, positions and ids from clustering, and no meaning.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from datetime import tzinfo

from wherenext.observations import GivenEvent
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.person import Person
from wherenext_trainer.simulator.units import DAY_S, HOUR_S, MINUTE_S, shifted, utc_offset_s

Spot = tuple[str, float, float]  # An id, a latitude and a longitude.
Stay = tuple[float, float, Spot]  # A start, an end and where.


def logger(person: Person, dice: Dice) -> list[GivenEvent]:
    stays = _stretched(_logged(person, dice), dice)
    return list(_clustered(_cut(stays, dice), person.zone, dice))


def _logged(person: Person, dice: Dice) -> Iterator[Stay]:
    """Most of the stays that are long enough and fall on days with the logger."""
    carried = dice.uniform(0.3, 0.95)
    spell_days = dice.log_uniform(2, 20)
    shortest_s = dice.uniform(15, 50) * MINUTE_S
    missed: dict[str | None, float] = {type_: dice.betavariate(0.4, 3.0) for type_ in ("home", "work", "school")}
    missed_elsewhere = dice.uniform(0.15, 0.9)
    carrying, decided = True, person.events[0].start
    for stay in person.events[::2]:
        if stay.end is None or stay.place is None or stay.lat is None or stay.lon is None:
            continue
        while decided < stay.start:
            carrying, decided = dice.chance(carried), decided + dice.expovariate(1 / spell_days) * DAY_S
        if (
            carrying
            and stay.end - stay.start >= shortest_s
            and not dice.chance(missed.get(stay.type, missed_elsewhere))
        ):
            yield stay.start, stay.end, (stay.place, stay.lat, stay.lon)


def _stretched(logged: Iterable[Stay], dice: Dice) -> list[Stay]:
    """A logger that is off looks as if it had not moved: a stay lasts until the next is near, or runs into it."""
    stretch = dice.uniform(0.3, 0.95)
    stays: list[Stay] = []
    for start, end, spot in logged:
        if stays and start - stays[-1][0] < DAY_S and dice.chance(stretch):
            last_start, last_end, last_spot = stays.pop()
            if spot == last_spot:
                stays.append((last_start, end, spot))
                continue
            stays.append((last_start, max(last_end, start - round(dice.around(25 * MINUTE_S, 1.2))), last_spot))
        stays.append((start, end, spot))
    return stays


def _cut(stays: Iterable[Stay], dice: Dice) -> Iterator[Stay]:
    """A few bad fixes cut a long stay in two."""
    cut = dice.betavariate(1.5, 11.0)
    for start, end, spot in stays:
        if end - start > 2 * HOUR_S and dice.chance(cut):
            at = start + round((end - start) * dice.uniform(0.15, 0.75))
            yield start, at, spot
            yield at + dice.randint(1, 20) * MINUTE_S, end, spot
        else:
            yield start, end, spot


def _clustered(stays: Iterable[Stay], zone: tzinfo, dice: Dice) -> Iterator[GivenEvent]:
    """A place gets several ids, as the signal is lost at one door or another."""
    scatter = dice.log_uniform(0.1, 4.0)
    scatter_m = dice.log_uniform(80, 500)
    memory = dice.choice((10, 30, 100))
    seen: defaultdict[str, list[Spot]] = defaultdict(list)
    for start, end, (place, lat, lon) in stays:
        spots = seen[place]
        if not spots or dice.chance(scatter / (scatter + 2 + min(len(spots), memory + 20))):
            spots.append((f"{place}.{len(spots)}", *shifted(lat, lon, dice.step(scatter_m, 0.8))))
        else:
            spots.append(dice.choice(spots[-memory:]))
        yield GivenEvent(start, end, utc_offset_s(start, zone), utc_offset_s(end, zone), None, *spots[-1])
