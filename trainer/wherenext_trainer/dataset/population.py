"""Counts the population's n-visits, keeping only what at least MIN_PEOPLE people have in common."""

import zlib
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence

import numpy as np

from wherenext.bundle.loader import NamedCounts
from wherenext.predict.population import CATEGORIES, ORDER, SAME_VENUE_M, TYPES, VENUES
from wherenext.timeline.grid import distance_m
from wherenext.timeline.outings import outing_starts
from wherenext.timeline.words import HOME
from wherenext_converters.tables import to_table
from wherenext_trainer.dataset.people import MIN_PEOPLE, Person

Counts = Counter[tuple[str, ...]]
Position = tuple[float, float]

FOLDS = 5
_RAREST = 0.01  # The share of people below which a run of types or categories is not worth its bytes.
_REPORTS = 101  # Enough for a venue's median position.


class Population:
    """Counts in FOLDS groups of people, so that tables can be made without any one group."""

    def __init__(self, venues: Mapping[str, Position], outing_gap_s: float) -> None:
        self._venues, self._outing_gap_s, self._count = venues, outing_gap_s, 0
        self._people, self._visits = (
            {name: [Counts() for _ in range(FOLDS)] for name in (TYPES, CATEGORIES, VENUES)} for _ in range(2)
        )

    def add(self, people: Sequence[Person]) -> None:
        """Count people, among whom are all the parts of each."""
        self._count += len({person.identity for person in people})
        own: defaultdict[tuple[int, str], Counts] = defaultdict(Counts)
        for person in people:
            for name, sequences in self._n_visits(person).items():
                own[person.identity, name].update(sequences)
        for (identity, name), counts in own.items():
            self._people[name][identity % FOLDS].update(counts.keys())
            # Venues count people rather than visits, so that no one person's habit shows.
            self._visits[name][identity % FOLDS].update(counts.keys() if name == VENUES else counts)

    def tables(self, base: Mapping[str, NamedCounts], without_fold: int | None = None) -> dict[str, NamedCounts]:
        """The bundle's tables, with the base's for any that these people leave empty."""
        tables = {}
        for name in self._people:
            people, visits = (
                sum((part for fold, part in enumerate(counts[name]) if fold != without_fold), Counts())
                for counts in (self._people, self._visits)
            )
            fewest = MIN_PEOPLE if name == VENUES else max(MIN_PEOPLE, _RAREST * self._count)
            shared = {sequence: visits[sequence] for sequence, count in people.items() if count >= fewest}
            tables[name] = to_table(shared, self._venues if name == VENUES else None)
        return tables | {name: table for name, table in base.items() if not tables[name].vocabulary}

    def _n_visits(self, person: Person) -> dict[str, Iterator[tuple[str, ...]]]:
        stays, texts, venues = person.stays, person.words.texts, self._venues
        begins = outing_starts(stays, -np.inf, self._outing_gap_s).tolist()
        here = {
            index: name
            for index, (name, position) in _named_places(person).items()
            if name in venues and distance_m(*position, *venues[name]) <= SAME_VENUE_M
        }
        return {
            TYPES: _runs([texts[word] for word in person.words.stay_types[stays["type"]].tolist()], begins, ORDER),
            CATEGORIES: _runs([texts[word] for word in stays["category"].tolist()], begins, ORDER),
            VENUES: _runs([here.get(index, "") for index in stays["place"].tolist()], begins, 2),
        }


def public_venues(people: Iterable[Person]) -> dict[str, Position]:
    """The median position, to about 10 m, of each id that enough people have and that is nobody's home.

    The people are read twice: first for the hashes of their ids, so that the many private ones are never held.
    """
    hashes = np.fromiter((_hash(name) for person in people for name, _ in _named_places(person).values()), np.uint32)
    values, counts = np.unique(hashes, return_counts=True)
    candidates, homes = set(values[counts >= MIN_PEOPLE].tolist()), set()
    reported: defaultdict[str, dict[int, Position]] = defaultdict(dict)
    for person in people if candidates else ():
        stays = person.stays
        at_home = set(stays["place"][person.words.stay_types[stays["type"]] == HOME].tolist())
        homes |= {name for index, name in enumerate(person.ids) if index in at_home and _hash(name) in candidates}
        for name, position in _named_places(person).values():
            if _hash(name) in candidates and len(reported[name]) < _REPORTS:
                reported[name][person.identity] = position
    return {
        name: tuple(np.median(list(positions.values()), axis=0).round(4).tolist())
        for name, positions in reported.items()
        if len(positions) >= MIN_PEOPLE and name not in homes
    }


def _hash(name: str) -> int:
    return zlib.crc32(name.encode(errors="replace"))


def _named_places(person: Person) -> dict[int, tuple[str, Position]]:
    """The ids and positions that came with the data. A place that the engine made is no public venue."""
    named = np.flatnonzero((person.places["stays"] < 0) & ~np.isnan(person.places["lat"])).tolist()
    positions = person.places[["lat", "lon"]][named].tolist()
    return {index: (person.ids[index], position) for index, position in zip(named, positions, strict=True)}


def _runs(words: list[str], begins: list[bool], order: int) -> Iterator[tuple[str, ...]]:
    """Every run of up to `order` words within an outing. An empty word breaks a run."""
    run: tuple[str, ...] = ()
    for word, begins_outing in zip(words, begins, strict=True):
        run = (*(() if begins_outing else run), word)[-order:] if word else ()
        for first in range(len(run)):
            yield run[first:]
