"""The place ranker's input. The trainer encodes with this too, so the two cannot drift apart.

The input has a slot for somewhere new, one for all the known places that are not listed, and one for each listed
place, followed by what they have in common. No slot holds an id or a position, so one ranker serves any city.
"""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wherenext.bundle.loader import NamedCounts
from wherenext.bundle.runtime import Matrix
from wherenext.predict import population
from wherenext.predict.markov import Chain
from wherenext.predict.place_counts import SITUATION, WAYS, log_share, situation, summed, weigh
from wherenext.predict.visits import Question, Visits
from wherenext.timeline.grid import offsets_m
from wherenext.timeline.ledger import Ledger
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import HOUR_S, weekday_of
from wherenext.timeline.words import HOME, WORK

NEW, REST, FIRST_PLACE = 0, 1, 2
KNOWN_SLOTS, VENUE_SLOTS = 32, 2
SLOTS = FIRST_PLACE + KNOWN_SLOTS + VENUE_SLOTS
_OWN_FEATURES = 22
FEATURES = 2 * WAYS + _OWN_FEATURES  # The first says whether the slot is in use.
COMMON = 4 * WAYS + SITUATION
WIDTH = SLOTS * FEATURES + COMMON

_UNKNOWN_M = 3000.0
_SHORTLIST = np.array([0.05, 1, 1, 1, 1, 0, 2, 2] + [0] * 4 + [1, 0, 1] + [0] * 4 + [1] + [0] * 10, np.float32)


class Encoded(NamedTuple):
    """The ranker's input, and what its slots stand for: the person's `places`, then public `venues` new to them.

    `chain` is the N-MMC's chance for each place that the person has, and `types` its latest type or 0.
    """

    row: Matrix
    places: Table
    venues: list[str]
    chain: Table
    types: Table


def encode(
    visits: Visits, question: Question, chain: Chain, ledger: Ledger, tables: Mapping[str, NamedCounts]
) -> Encoded:
    """Describe the likeliest next places of a person who has made at least one visit."""
    place, places = visits.place, ledger.places.rows.view[: chain.places]
    here = places[place[-1]]
    away_m = np.abs(offsets_m(places["lat"], places["lon"], here["lat"], here["lon"])).astype(np.float32)
    away_m[np.isnan(away_m)], away_m[place[-1]] = _UNKNOWN_M, 0.0
    weights = weigh(visits, question, away_m, places["category"], chain.outing_gap_s)
    stale = question.now - visits.end[-1] > chain.outing_gap_s
    chances = chain.probabilities(weekday_of(question.now + question.offset_s), stale=stale)

    scores = np.bincount(place, np.einsum("w,wv->v", _SHORTLIST, weights), len(places)) * (1 + 3 / (1 + away_m / 300))
    listed = np.argsort(-scores, kind="stable")[: min(KNOWN_SLOTS, np.count_nonzero(scores))]
    order = np.arange(len(place))
    first, last = np.zeros(len(places), np.intp), np.zeros(len(places), np.intp)
    first[place[::-1]], last[place] = order[::-1], order
    types, standard = np.where(scores > 0, visits.type[last], 0), visits.standard[last[listed]]

    slot_of = np.full(len(places), REST)
    slot_of[listed] = FIRST_PLACE + np.arange(len(listed))
    counts, totals = summed(weights, place, slot_of[place], first[place] == order, SLOTS), weights.sum(axis=1)
    shares = np.sqrt(counts / (totals + np.float32(0.2)))

    row = np.zeros(WIDTH, np.float32)
    slots, common = row[:-COMMON].reshape(SLOTS, FEATURES), row[-COMMON:]
    slots[:, _OWN_FEATURES:-WAYS], slots[:, -WAYS:] = np.log1p(3 * counts[:SLOTS]) / 3, shares[:SLOTS]
    slots[NEW, :4] = 1, 1, 0, log_share(chances[-1:])[0]
    slots[REST, :3] = np.count_nonzero(scores) > len(listed), 0, 1
    known = slice(FIRST_PLACE, FIRST_PLACE + len(listed))
    visit_counts, age_h = counts[known, 0], (question.now - visits.start[first[listed]]) / HOUR_S
    since_h = np.maximum(question.now - visits.end[last[listed]], 0) / HOUR_S
    slots[known, 0] = 1
    slots[known, 3:16] = np.transpose([
        log_share(chances[listed]), listed == place[-1], last[listed] == len(place) - 2,
        np.log1p(since_h) / 4, np.log1p(age_h) / 4, np.log(len(place) - last[listed]) / 3,
        np.log((since_h + 1) / (age_h / visit_counts + 1)) / 3,
        np.log1p(away_m[listed] / 100) / 3, 1 / (1 + away_m[listed] / 300),
        np.log1p(np.bincount(place, visits.end - visits.start)[listed] / (600 * visit_counts)) / 3,
        standard == HOME, standard == WORK,
        (places["category"][listed] == here["category"]) & (here["category"] > 0),
    ])  # fmt: skip
    slots[known, 16:20] = _population_features(visits, listed, standard, shares[known, 1] ** 2, ledger, tables)
    venues = _venue_features(slots, place[-1], listed, ledger, tables[population.VENUES])

    common[: 4 * WAYS] = np.concatenate([np.log1p(totals) / 4, shares[NEW], shares[SLOTS], shares[SLOTS + 1]])
    common[4 * WAYS :] = situation(visits, question, counts[slot_of[place[-1]], 0], chain.outing_gap_s)
    return Encoded(row, listed, venues, chances, types)


def _population_features(
    visits: Visits, listed: Table, types: Table, shares: Table, ledger: Ledger, tables: Mapping[str, NamedCounts]
) -> Table:
    """For type and for category: the chance that people go to one like this next, and this place's part of it."""
    texts, categories, features = ledger.words.texts, ledger.places.rows.view["category"], []
    for name, recent, words in (
        (population.TYPES, visits.standard[1 - population.ORDER :], types),
        (population.CATEGORIES, categories[visits.place[1 - population.ORDER :]], categories[listed]),
    ):
        table = tables[name]
        symbol_of = {word: table.symbols.get(texts[word], -1) for word in set(words.tolist())}
        chances = population.next_chances(table, [texts[word] for word in recent.tolist()])
        chances = chances[[symbol_of[word] for word in words.tolist()]]
        features += [log_share(chances), log_share(chances * shares / (np.bincount(words, shares)[words] + 1e-9))]
    return np.transpose(features)


def _venue_features(slots: Matrix, current: int, listed: Table, ledger: Ledger, table: NamedCounts) -> list[str]:
    """Mark where other people went from this public venue, and list the commonest that this person has not seen."""
    places = ledger.places
    here = places.rows.buffer[current]
    if (symbol := population.venue_of(table, places.ids[current], here["lat"], here["lon"])) < 0:
        return []
    people = population.successors(table.counts, (symbol,))
    visitors = population.successors(table.counts, ())[symbol]
    ids = [places.ids[index] for index in listed.tolist()]
    unseen = [name for venue in people if (name := table.vocabulary[venue]) not in places.index_of][:VENUE_SLOTS]
    went = np.array([people.get(table.symbols.get(place_id, -1), 0) for place_id in ids + unseen])
    used = slots[FIRST_PLACE : FIRST_PLACE + len(went)]
    used[:, 0], used[:, 20], used[:, 21] = 1, np.log1p(went) / 2, np.sqrt(went / visitors)
    return unseen
