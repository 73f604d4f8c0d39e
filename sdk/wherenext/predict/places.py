"""Which place comes next: the ranker's view of the person's counts, narrowed by the way travelled so far."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from wherenext.bundle import Bundle
from wherenext.bundle.loader import NamedCounts
from wherenext.predict import heading
from wherenext.predict.place_encoder import FIRST_PLACE, NEW, REST, Encoded, encode
from wherenext.predict.visits import RecentVisits, question_of
from wherenext.results import Guess
from wherenext.timeline.builder import Timeline
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.stays import GAP, STAY

MODEL_NAME = "places"


class Ranking(NamedTuple):
    """A chance for each of the person's places, then for somewhere new, then for public `venues` new to them."""

    chances: Table
    ids: list[str]
    venues: list[str]
    types: Table  # Each place's latest type as a word, or 0 if it has not been visited lately.
    listed: Table  # The places that have a slot.
    slots: Table  # The ranker's own output.
    fit: Table | None  # How well the way travelled so far fits each slot.

    def top(self, k: int) -> list[Guess]:
        best, known = np.argsort(-self.chances, kind="stable")[:k], len(self.types)
        return [
            Guess(self.ids[index] if index < known else [None, *self.venues][index - known], chance)
            for index, chance in zip(best.tolist(), self.chances[best].tolist(), strict=True)
            if chance > 0
        ]


def encode_question(
    timeline: Timeline, recent: RecentVisits, tables: Mapping[str, NamedCounts], now: float
) -> Encoded | None:
    """The ranker's input at a time, or `None` if the person has been at no place yet."""
    visits = recent.update()
    if not len(visits.place):
        return None
    question = question_of(timeline, visits, now, is_current=timeline.events[-1]["place"] != NO_PLACE)
    return encode(visits, question, recent.chain, timeline.ledger, tables)


def rank_places(timeline: Timeline, recent: RecentVisits, bundle: Bundle, now: float) -> Ranking | None:
    """The chance of each place being the next one stayed at."""
    if (encoded := encode_question(timeline, recent, bundle.tables, now)) is None:
        return None
    slots = bundle.models[MODEL_NAME](encoded.row[np.newaxis])[0].astype(np.float64)
    listed = FIRST_PLACE + len(encoded.places)
    chances = encoded.chain.copy()
    chances[encoded.places] = chances[-1] = 0
    chances *= slots[REST] / max(chances.sum(), 1e-12)
    chances[encoded.places], chances[-1] = slots[FIRST_PLACE:listed], slots[NEW]
    chances = np.append(chances, slots[listed : listed + len(encoded.venues)])
    slot_fit = None
    if (points := _way_so_far(timeline, now)) is not None:
        places = timeline.ledger.places.rows.view[: len(encoded.types)]
        if timeline.events[-1]["kind"] == GAP:
            fit = heading.nearness(points[-1], places)
        else:
            fit = heading.likelihoods(points[0], points, places, encoded.types > 0)
        chances *= np.pad(fit, (0, len(encoded.venues)), "edge")
        slot_fit = np.full(len(slots), fit[-1])
        slot_fit[FIRST_PLACE:listed] = fit[encoded.places]
    ids = timeline.ledger.places.ids
    return Ranking(chances / chances.sum(), ids, encoded.venues, encoded.types, encoded.places, slots, slot_fit)


def _way_so_far(timeline: Timeline, now: float) -> Table | None:
    current = timeline.events[-1]
    if timeline.tracker is None or current["kind"] == STAY:
        return None
    points = timeline.tracker.points
    first, stop = np.searchsorted(points["time"], [current["start"], now], "right")
    return points[max(0, first - 1) : stop] if stop > first else None
