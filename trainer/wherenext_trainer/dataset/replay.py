"""Examples for the next place and category, made by replaying each person and asking as an app would."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np

from wherenext.bundle.loader import NamedCounts
from wherenext.observations import GivenEvent
from wherenext.predict import category_encoder, place_encoder
from wherenext.predict.categories import categories_of
from wherenext.predict.category_cnn import COLUMNS, LABELS, STEPS, Vocabulary, WindowEncoder
from wherenext.predict.place_encoder import FIRST_PLACE, NEW, REST
from wherenext.predict.places import encode_question
from wherenext.predict.visits import RecentVisits
from wherenext.timeline.builder import Timeline
from wherenext.timeline.events import CHECK_IN
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Record, Table, layout
from wherenext.timeline.settings import Settings
from wherenext.timeline.words import NO_WORD
from wherenext_trainer.dataset.people import Person

_ASKED_AFTER_LEAVING, _ASKED_ON_LEAVING, _ASKED_ON_ARRIVAL = 0.1, 0.5, 0.15  # The rest are asked in mid-stay.

# `place` and `category` are the slots that were right, and `levels` the CNN's low and high class. `visit` counts the
# person's visits before the question.
_PLACE_QUESTION = {"visit": "i4", "place_row": ("f2", place_encoder.WIDTH), "place": ("i4", 1)}
_CATEGORY_QUESTION = {
    "category_row": ("f2", category_encoder.WIDTH),
    "window": ("i2", STEPS * len(COLUMNS)),
    "lows": ("i2", category_encoder.SLOTS),
    "highs": ("i2", category_encoder.SLOTS),
    "place_slots": ("i1", place_encoder.SLOTS),
    "category": ("i4", 1),
    "levels": ("i4", 2),
}


class Questioner(NamedTuple):
    """Asks after about `share` of the visits, and about categories too if it has a vocabulary for them.

    The share `unlabelled` of the visits lose their purpose, mood and company, as a device's may lack them.
    """

    settings: Settings
    tables: Mapping[str, NamedCounts]
    vocabulary: Vocabulary | None
    share: float = 1.0
    unlabelled: float = 0.0

    def questions(self, person: Person, random: np.random.Generator) -> Table:
        """The encoded questions and their answers. The replay knows only what had happened by then."""
        stays = person.stays
        asked = np.flatnonzero(random.random(max(0, len(stays) - 1)) < self.share)
        fields = _PLACE_QUESTION | (_CATEGORY_QUESTION if self.vocabulary else {})
        questions = np.zeros(len(asked), layout(**fields))  # type: ignore[arg-type]
        questions["visit"], questions["place"] = asked + 1, -1
        replay = Timeline(self.settings, None, person.words.stands_for)
        recent, encoder = (
            RecentVisits(replay),
            self.vocabulary and WindowEncoder(self.vocabulary, replay.ledger.words.texts),
        )
        categories = person.words.categories(stays["category"], stays["type"])
        for question, now in zip(
            questions, _replayed(self._visits(person, random), replay, asked, random), strict=True
        ):
            following, of_places = stays[question["visit"]], np.zeros(0, int)
            if places := encode_question(replay, recent, self.tables, now):
                question["place_row"], of_places = places.row, categories_of(replay, places.places, places.types)
                if following["place"] != NO_PLACE:
                    question["place"] = _place_slot(places, replay, person.ids[following["place"]])
            if encoder and (kinds := category_encoder.encode(replay, encoder, of_places, now)):
                category = person.words.texts[categories[question["visit"]]]
                question["category_row"], question["levels"] = kinds.row, encoder.vocabulary.indices(category)[:2]
                question["category"] = _category_slot(kinds, replay, category)
                question["window"] = kinds.window
                question["lows"], question["highs"], question["place_slots"] = kinds.links
        return questions

    def _visits(self, person: Person, random: np.random.Generator) -> list[GivenEvent]:
        stays = person.stays
        if self.unlabelled and any(stays[name].any() for name in LABELS):
            hidden = random.random(len(stays)) < self.unlabelled
            for name in LABELS:
                stays[name][hidden] = NO_WORD
        return [_given(person, stay) for stay in stays]


def _replayed(visits: list[GivenEvent], replay: Timeline, asked: Table, random: np.random.Generator) -> Iterator[float]:
    """Feeds the replay up to each question in turn, and gives the time of that question."""
    added = 0
    for index in asked.tolist():
        for visit in visits[added:index]:
            replay.add_event(visit)
        visit, added = visits[index], index + 1
        now = _time_to_ask(visit, visits[added], random)
        unfinished = visit.end is not None and now < visit.end
        replay.add_event(visit._replace(end=None) if unfinished else visit)
        yield now
        if visit.end is not None and unfinished:
            replay.end_event(visit.end, visit.end_offset_s)


def _time_to_ask(visit: GivenEvent, following: GivenEvent, random: np.random.Generator) -> float:
    draw, share, left = random.random(), random.random(), visit.end or visit.start
    if draw < _ASKED_AFTER_LEAVING:
        return left + share * max(0.0, following.start - left)
    if draw < _ASKED_AFTER_LEAVING + _ASKED_ON_LEAVING:
        return left
    return visit.start + (draw < 1 - _ASKED_ON_ARRIVAL) * share * (left - visit.start)


def _given(person: Person, stay: Record) -> GivenEvent:
    texts, index = person.words.texts, stay["place"]
    place = () if index == NO_PLACE else (person.ids[index], *person.places[index][["lat", "lon"]].item())
    return GivenEvent(
        float(stay["start"]),
        None if stay["source"] == CHECK_IN else float(stay["end"]),
        int(stay["start_offset_s"]),
        int(stay["end_offset_s"]),
        None,
        *(place or (None, None, None)),
        *(texts[stay[field]] for field in ("given_type", "category", "purpose", "mood", "company")),
    )


def _place_slot(encoded: place_encoder.Encoded, replay: Timeline, place_id: str) -> int:
    ids = replay.ledger.places.ids
    listed = [ids[index] for index in encoded.places.tolist()] + encoded.venues
    if place_id in listed:
        return FIRST_PLACE + listed.index(place_id)
    index = replay.ledger.places.index_of.get(place_id, len(ids))
    return REST if index < len(encoded.types) and encoded.types[index] else NEW


def _category_slot(encoded: category_encoder.Encoded, replay: Timeline, category: str) -> int:
    known = [replay.ledger.words.texts[word] for word in encoded.words.tolist()]
    if category not in known:
        return NEW
    slot = FIRST_PLACE + known.index(category)
    return slot if slot < category_encoder.SLOTS else REST
