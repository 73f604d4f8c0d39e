"""Counts the population's n-visits, keeping only what at least MIN_PEOPLE people have in common."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from wherenext.bundle.loader import NamedCounts
from wherenext.predict.population import CATEGORIES, ORDER, SAME_VENUE_M, TYPES, VENUES
from wherenext.timeline.grid import distance_m
from wherenext.timeline.outings import outing_starts
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.stays import STAY
from wherenext.timeline.words import HOME
from wherenext_converters.tables import to_table
from wherenext_trainer.people import MIN_PEOPLE, PersonTimeline

Counts = Counter[tuple[str, ...]]


class Tally(NamedTuple):
    """One person's n-visits for each table, where the places that they were given ids for lie, and their homes."""

    identity: Hashable
    counts: dict[str, Counts]
    positions: dict[str, tuple[float, float]]
    homes: set[str]


def tally(person: PersonTimeline) -> Tally:
    ledger, stays = person.ledger, person.events[person.events["kind"] == STAY]
    begins = outing_starts(stays, -np.inf, person.settings.outing_gap_s).tolist()
    texts, places = ledger.words.texts, ledger.places
    standard = ledger.words.stay_types[stays["type"]]
    # A place that the engine made is no public venue.
    positions = {
        places.ids[index]: (float(place["lat"]), float(place["lon"]))
        for index, place in enumerate(places.rows.view)
        if place["stays"] < 0 and not np.isnan(place["lat"])
    }
    ids = [places.ids[index] if index != NO_PLACE else "" for index in stays["place"].tolist()]
    counts = {
        TYPES: Counter(_n_visits([texts[word] for word in standard.tolist()], begins, ORDER)),
        CATEGORIES: Counter(_n_visits([texts[word] for word in stays["category"].tolist()], begins, ORDER)),
        VENUES: Counter(_n_visits([place if place in positions else "" for place in ids], begins, 2)),
    }
    homes = {place for place, word in zip(ids, standard.tolist(), strict=True) if word == HOME}
    return Tally(person.identity, counts, positions, homes)


def population_tables(tallies: Sequence[Tally], base: Mapping[str, NamedCounts]) -> dict[str, NamedCounts]:
    """The bundle's tables, with the base's for any that these people leave empty.

    Venues count people rather than visits, so that no one person's habit shows.
    """
    tables, tallies = {}, _one_a_person(tallies)
    for name in (TYPES, CATEGORIES):
        people, visits = Counts(), Counts()
        for person in tallies:
            people.update(person.counts[name].keys())
            visits.update(person.counts[name])
        tables[name] = to_table({sequence: visits[sequence] for sequence in _shared(people)})
    venues = _public_venues(tallies)
    people = Counts()
    for person in tallies:
        here = {place for place, position in person.positions.items() if _is_at(position, venues.get(place))}
        people.update(sequence for sequence in person.counts[VENUES] if here.issuperset(sequence))
    tables[VENUES] = to_table({sequence: people[sequence] for sequence in _shared(people)}, venues)
    return tables | {name: table for name, table in base.items() if not tables[name].vocabulary}


def _one_a_person(tallies: Sequence[Tally]) -> list[Tally]:
    people: dict[Hashable, Tally] = {}
    for part in tallies:
        if (known := people.setdefault(part.identity, part)) is not part:
            counts = {name: known.counts[name] + part.counts[name] for name in part.counts}
            people[part.identity] = Tally(
                part.identity, counts, known.positions | part.positions, known.homes | part.homes
            )
    return list(people.values())


def _shared(people: Counts) -> list[tuple[str, ...]]:
    return [sequence for sequence, count in people.items() if count >= MIN_PEOPLE]


def _is_at(position: tuple[float, float], venue: tuple[float, float] | None) -> bool:
    return venue is not None and distance_m(*position, *venue) <= SAME_VENUE_M


def _public_venues(tallies: Sequence[Tally]) -> dict[str, tuple[float, float]]:
    """The median position, to about 10 m, of each id that enough people have and that is nobody's home."""
    reported, homes = defaultdict(list), {home for person in tallies for home in person.homes}
    for person in tallies:
        for place, position in person.positions.items():
            reported[place].append(position)
    return {
        place: tuple(np.median(positions, axis=0).round(4).tolist())
        for place, positions in reported.items()
        if len(positions) >= MIN_PEOPLE and place not in homes
    }


def _n_visits(words: list[str], begins: list[bool], order: int) -> Iterator[tuple[str, ...]]:
    """Every run of up to `order` words within an outing. An empty word breaks a run."""
    run: tuple[str, ...] = ()
    for word, begins_outing in zip(words, begins, strict=True):
        run = (*(() if begins_outing else run), word)[-order:] if word else ()
        for first in range(len(run)):
            yield run[first:]
