"""The input of the ranker that blends three views of the next category: own counts, the place ranker and the CNN.

Its slots are laid out as the place ranker's, with categories for places. None holds a name, so it also ranks categories
that no bundle has seen. The trainer encodes with this too.
"""

from typing import NamedTuple

import numpy as np

from wherenext.bundle.runtime import Matrix
from wherenext.predict import place_encoder
from wherenext.predict.category_cnn import WindowEncoder
from wherenext.predict.place_counts import SITUATION, WAYS, log_share, situation, summed, weigh
from wherenext.predict.place_encoder import FIRST_PLACE, NEW, REST
from wherenext.predict.visits import question_of, visits_in
from wherenext.timeline.builder import Timeline
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import HOUR_S
from wherenext.timeline.stays import STAY
from wherenext.timeline.words import HOME, WORK

SLOTS = FIRST_PLACE + 24
_VIEWS, _OWN = 6, 13  # A slot has its own features, then the other models' views, then the counts.
_WAYS = WAYS + 2
FEATURES = _OWN + _VIEWS + 2 * _WAYS
COMMON = 3 * _WAYS + SITUATION + 3
WIDTH = SLOTS * FEATURES + COMMON
_EVENTS = 768  # How far back to look.


class Links(NamedTuple):
    """Where the other models' outputs belong, for one question or for a batch.

    Attributes:
        lows, highs: Each slot's index in the CNN's output for that level.
        place_slots: The slot that each of the place ranker's slots counts for, or SLOTS for none.
    """

    lows: Table
    highs: Table
    place_slots: Table


class Encoded(NamedTuple):
    """A question, as far as it can be encoded before the other two models have answered.

    `words` are the categories that the person has been to lately, those with a slot first, and `usual` how much so.
    """

    row: Matrix
    window: Matrix
    words: Table
    usual: Table
    links: Links


def encode(timeline: Timeline, encoder: WindowEncoder, place_categories: Table, now: float) -> Encoded | None:
    """Describe the likeliest next categories, if there has been a stay. The place ranker lists places of these."""
    events, ledger = timeline.events[-_EVENTS:], timeline.ledger
    if not len(stays := events.take(np.flatnonzero(events["kind"] == STAY))):
        return None
    categories = ledger.words.categories(stays["category"], stays["type"])
    words, first, keys = np.unique(categories, return_index=True, return_inverse=True)
    highs, order, outing_gap_s = (
        ledger.words.meanings["high"][words],
        np.arange(len(keys)),
        timeline.settings.outing_gap_s,
    )
    visits = visits_in(stays, keys, ledger.words)
    question = question_of(timeline, visits, now, is_current=events[-1]["kind"] == STAY)

    # Categories of one high level count as near each other, and a visit's purpose takes the part of its type.
    apart_m = np.where(highs == highs[keys[-1]], 0, 1e4).astype(np.float32)
    weights = weigh(visits._replace(type=stays["purpose"]), question, apart_m, highs, outing_gap_s)
    first_there = np.zeros(len(ledger.places.ids) + 1, np.intp)
    first_there[stays["place"][::-1]] = order[::-1]
    explored, same_company = first_there[stays["place"]] == order, (stays["company"] == stays["company"][-1])[order - 1]
    weights = np.concatenate([weights, weights[1] * [explored, same_company]])

    usual = np.bincount(keys, weights[1] + weights[4] + weights[7] + 0.05)
    ranked = np.argsort(-usual, kind="stable")
    listed, slot_of = ranked[: SLOTS - FIRST_PLACE], np.full(len(words), REST)
    known = slice(FIRST_PLACE, FIRST_PLACE + len(listed))
    slot_of[listed] = np.arange(known.start, known.stop)
    counts, totals = summed(weights, keys, slot_of[keys], first[keys] == order, SLOTS), weights.sum(axis=1)
    shares = np.sqrt(counts / (totals + np.float32(0.2)))
    last = np.zeros(len(words), np.intp)
    last[keys] = order
    last, standard = last[listed], visits.standard[last[listed]]

    row = np.zeros(WIDTH, np.float32)
    slots, common = row[:-COMMON].reshape(SLOTS, FEATURES), row[-COMMON:]
    slots[:, -2 * _WAYS : -_WAYS], slots[:, -_WAYS:] = np.log1p(3 * counts[:SLOTS]) / 3, shares[:SLOTS]
    slots[NEW, :2], slots[REST, :3], slots[known, 0] = 1, (len(words) > len(listed), 0, 1), 1
    slots[known, 3:_OWN] = np.transpose([
        last == len(keys) - 1, last == len(keys) - 2, apart_m[listed] == 0, np.log(len(keys) - last) / 3,
        np.log1p(np.maximum(now - visits.end[last], 0) / HOUR_S) / 4,
        np.log1p((now - visits.start[first[listed]]) / HOUR_S) / 4,
        np.log1p(np.bincount(keys, visits.end - visits.start)[listed] / (600 * counts[known, 0])) / 3,
        standard == HOME, standard == WORK, np.sqrt(np.bincount(highs, usual)[highs[listed]] / usual.sum()),
    ])  # fmt: skip
    common[: 3 * _WAYS] = np.concatenate([np.log1p(totals) / 4, shares[NEW], shares[SLOTS]])
    common[3 * _WAYS : -3] = situation(visits, question, counts[slot_of[keys[-1]], 0], outing_gap_s)

    lows, highs = np.zeros((2, SLOTS), np.int16)
    lows[known], highs[known] = (encoder.indices[level][words[listed]] for level in ("low", "high"))
    slot_of_word = np.full(len(ledger.words.texts), REST, np.int8)
    slot_of_word[words], place_slots = slot_of, np.full(place_encoder.SLOTS, SLOTS, np.int8)
    place_slots[FIRST_PLACE : FIRST_PLACE + len(place_categories)] = slot_of_word[place_categories]
    window = encoder.window(stays, categories, now + question.offset_s)
    return Encoded(row, window, words[ranked], usual[ranked], Links(lows, highs, place_slots))


def add_views(rows: Matrix, links: Links, by_place: Matrix, by_low: Matrix, by_high: Matrix) -> None:
    """Complete a batch of rows with the two models' outputs. Zeros stand for a model that cannot tell."""
    slots, each = rows[:, :-COMMON].reshape(len(rows), SLOTS, FEATURES), np.arange(len(rows))[:, np.newaxis]
    cells = (each * (SLOTS + 1) + links.place_slots).ravel()
    by_place_slot = np.bincount(cells, by_place.ravel(), len(rows) * (SLOTS + 1)).reshape(len(rows), -1)[:, :SLOTS]
    familiar = (links.lows > 0) & (by_low[:, :1] > 0)
    low, high = by_low[each, links.lows] * familiar, by_high[each, links.highs] * (links.highs > 0)
    low[:, NEW] = np.maximum(1 - low.sum(axis=1), 0) * familiar.any(axis=1)
    views = np.array([by_place_slot, low, high], np.float32)
    slots[:, :, _OWN : _OWN + _VIEWS] = np.concatenate([log_share(views), views[:2], [familiar]]).transpose(1, 2, 0)
    rows[:, -3:] = np.transpose([by_place[:, NEW], by_place[:, REST], familiar[:, FIRST_PLACE]])
