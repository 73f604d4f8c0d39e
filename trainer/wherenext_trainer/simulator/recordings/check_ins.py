"""Check-ins on a social network: the starts of a small and personal share of visits, with their categories."""

from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from wherenext.observations import GivenEvent
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.person import Person
from wherenext_trainer.simulator.units import DAY_S, HOUR_S, MINUTE_S, shifted, utc_offset_s

# For each high-level category: the share of people who ever check in there, and how readily they do.
_APPEAL = {
    "Home": (0.4, 0.9),
    "Work": (0.55, 0.9),
    "Education": (0.8, 0.9),
    "Travel": (0.7, 4.0),
    "Dining": (1.0, 1.5),
    "Nightlife": (1.0, 3.0),
    "Culture": (1.0, 3.0),
    "Sport": (0.8, 3.0),
    "Outdoors": (1.0, 1.5),
}
_OTHER_APPEAL = (0.8, 0.5)
_LANDMARKS = ("Outdoors > Neighbourhood", "Outdoors > Square", "Outdoors > Bridge", "Travel > Road", "Dining > Deli")


class Venue(NamedTuple):
    place: str
    lat: float
    lon: float
    category: str


def check_ins(person: Person, dice: Dice) -> list[GivenEvent]:
    collector = dice.betavariate(0.5, 3.0)  # The chance of checking in at a neighbouring venue as well.
    doubles = dice.betavariate(0.4, 50.0)
    belated = dice.betavariate(0.5, 4.0)
    neighbours: dict[Venue, list[Venue]] = {}
    events: list[GivenEvent] = []
    time = 0.0
    for stay, venue in _shared_visits(person, dice):
        assert stay.end is not None
        length_s = stay.end - stay.start
        delay_s = length_s * dice.random() if dice.chance(belated) else min(dice.around(4 * MINUTE_S, 1.0), length_s)
        time = max(time, stay.start + delay_s)
        if venue not in neighbours:
            neighbours[venue] = _neighbours(venue, dice)
        burst = [venue, *(neighbour for neighbour in neighbours[venue] if dice.chance(collector))]
        if dice.chance(0.3):
            burst.reverse()
        for place, lat, lon, category in burst + burst[-1:] * dice.chance(doubles):
            start, offset_s = float(round(time)), utc_offset_s(time, person.zone)
            events.append(GivenEvent(start, None, offset_s, place=place, lat=lat, lon=lon, category=category))
            time += dice.around(MINUTE_S, 1.2)
    return events


def _shared_visits(person: Person, dice: Dice) -> Iterator[tuple[GivenEvent, Venue]]:
    """The stays that they check in at: by category, by venue, and by a keenness that comes and goes."""
    diligence = dice.around(0.13, 1.25)
    first_visit = dice.around(0.38, 0.75)  # Some show off new places; others defend their regular ones.
    spell_days = dice.log_uniform(5, 60)
    tastes: dict[str, float] = {}
    fondness: dict[str, float] = {}
    last_shared: dict[str, float] = {}
    visits: Counter[str] = Counter()
    keenness, keen_until, today, mood = 1.0, 0.0, 0.0, 1.0
    for stay in person.events[2::2]:
        place, lat, lon, category = stay.place, stay.lat, stay.lon, stay.category
        if place is None or lat is None or lon is None or category is None:
            continue
        if stay.start > keen_until:
            keenness = dice.around(1.3, 0.8) if dice.chance(0.65) else 0.05
            keen_until = stay.start + dice.expovariate(1 / spell_days) * DAY_S
        if (day := (stay.start + stay.start_offset_s) // DAY_S) != today:
            today, mood = day, dice.gammavariate(0.8, 1.25)
        group = category.partition(" > ")[0]
        if group not in tastes:
            share, appeal = _APPEAL.get(group, _OTHER_APPEAL)
            tastes[group] = dice.around(appeal, 0.7) if dice.chance(share) else 0.02
        visits[place] += 1
        novelty = first_visit ** (2 / visits[place])
        if place not in fondness or dice.chance(0.02):
            fondness[place] = dice.gammavariate(0.7, 1 / 0.7)
        odds = diligence * keenness * mood * tastes[group] * fondness[place] * novelty
        if stay.start - last_shared.get(place, 0.0) < 16 * HOUR_S:
            odds *= 0.15
        if dice.chance(odds / (1 + odds)):
            last_shared[place] = stay.start
            yield stay, Venue(place, lat, lon, category)


def _neighbours(venue: Venue, dice: Dice) -> list[Venue]:
    return [
        Venue(f"{venue.place}.{number}", *shifted(venue.lat, venue.lon, dice.step(150, 1.0)), dice.choice(_LANDMARKS))
        for number in range(dice.randint(0, 3))
    ]
