"""What kind of place comes next. The high level is the sum of the low one, so the two cannot disagree."""

from typing import NamedTuple

import numpy as np

from wherenext.bundle import Bundle
from wherenext.predict import category_cnn, category_encoder, place_encoder
from wherenext.predict.category_cnn import Vocabulary, WindowEncoder
from wherenext.predict.category_encoder import Links
from wherenext.predict.place_encoder import FIRST_PLACE, NEW, REST
from wherenext.predict.places import Ranking
from wherenext.results import Guess
from wherenext.timeline.builder import Timeline
from wherenext.timeline.rows import Table
from wherenext.timeline.taxonomy import high_level

MODEL_NAME = "category ranker"


class Chances(NamedTuple):
    """A chance for each of these categories. `None` is one that neither the person nor the bundle has seen."""

    names: list[str | None]
    chances: Table

    def at_high_level(self) -> "Chances":
        highs: dict[str | None, int] = {}
        groups = [highs.setdefault(name and high_level(name), len(highs)) for name in self.names]
        return Chances(list(highs), np.bincount(groups, self.chances))

    def top(self, k: int) -> list[Guess]:
        best = np.argsort(-self.chances, kind="stable")[:k]
        chances = self.chances[best].tolist()
        return [
            Guess(self.names[index], chance) for index, chance in zip(best.tolist(), chances, strict=True) if chance
        ]


class CategoryModel:
    """The CNN and the ranker that blends it, for one timeline."""

    def __init__(self, timeline: Timeline, bundle: Bundle) -> None:
        self._timeline = timeline
        self._cnn, self._ranker = bundle.models[category_cnn.MODEL_NAME], bundle.models[MODEL_NAME]
        self._encoder = WindowEncoder(Vocabulary.of(self._cnn), timeline.ledger.words.texts)

    def chances(self, places: Ranking | None, now: float) -> Chances | None:
        """The chance of each category for the next stay, given what the place ranker expects of it."""
        timeline, vocabulary = self._timeline, self._encoder.vocabulary
        of_places = categories_of(timeline, places.listed, places.types) if places else np.zeros(0, int)
        if (asked := category_encoder.encode(timeline, self._encoder, of_places, now)) is None:
            return None
        output, rows, lows = self._cnn(asked.window[np.newaxis]), asked.row[np.newaxis], vocabulary.size("low")
        by_place = places.slots if places else np.zeros(place_encoder.SLOTS, np.float32)
        links = Links(*(part[np.newaxis] for part in asked.links))
        category_encoder.add_views(rows, links, by_place[np.newaxis], output[:, :lows], output[:, lows:])
        slots = self._ranker(rows)[0].astype(np.float64)
        if places and places.fit is not None:
            slots *= _fit_of_slots(asked.links.place_slots, by_place, places.fit)

        listed = min(len(asked.words), len(slots) - FIRST_PLACE)
        rest = asked.usual[listed:]
        # The CNN says what a new category would be, as far as this person's categories are those that it knows.
        seen, unseen = self._encoder.indices["low"][asked.words], output[0, :lows].astype(np.float64)
        unseen[seen[seen > 0]] = 0
        unseen *= np.count_nonzero(seen) / len(seen) / max(unseen.sum(), 1e-30)
        unseen[0] = max(0.0, 1 - unseen[1:].sum())
        chances = np.concatenate(
            [slots[FIRST_PLACE : FIRST_PLACE + listed], slots[REST] * rest / rest.sum(), slots[NEW] * unseen]
        )
        names = [*(timeline.ledger.words.texts[word] for word in asked.words.tolist()), None, *vocabulary.values["low"]]
        return Chances(names, chances / chances.sum())


def categories_of(timeline: Timeline, places: Table, types: Table) -> Table:
    """The category of each of these places as a word. `types` has the latest type of every place."""
    return timeline.ledger.words.categories(timeline.ledger.places.rows.view["category"][places], types[places])


def _fit_of_slots(place_slots: Table, by_place: Table, fit: Table) -> Table:
    """How well the way travelled fits each category: as its places do, and as somewhere new does for the rest."""
    size, elsewhere = category_encoder.SLOTS + 1, 0.05 * by_place[NEW] + 1e-6
    fitted, before = (np.bincount(place_slots, weights, size)[:-1] for weights in (by_place * fit, by_place))
    ratios: Table = (fitted + elsewhere * fit[NEW]) / (before + elsewhere)
    return ratios
