"""Examples for the place ranker, made by replaying each person and asking as an app would."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wherenext.bundle.loader import NamedCounts
from wherenext.observations import GivenEvent
from wherenext.predict.place_encoder import FIRST_PLACE, NEW, REST, WIDTH, Encoded
from wherenext.predict.places import encode_question
from wherenext.predict.visits import RecentVisits
from wherenext.timeline.builder import Timeline
from wherenext.timeline.events import CHECK_IN
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Record, Table

_ASKED_AFTER_LEAVING, _ASKED_ON_LEAVING, _ASKED_ON_ARRIVAL = 0.1, 0.5, 0.15  # The rest are asked in mid-stay.


class Examples(NamedTuple):
    """The ranker's inputs, the slot that was right for each, and how far through its person's history it was."""

    rows: NDArray[np.float16]
    slots: Table
    progress: Table


def visits_of(person: Timeline) -> Table:
    """The stays that the ranker can learn from."""
    visits: Table = person.events[person.events["place"] != NO_PLACE]
    return visits


def examples_of(
    person: Timeline, tables: Mapping[str, NamedCounts], share: float, random: np.random.Generator
) -> Examples:
    """Ask after about `share` of a person's visits. The replay knows only what had happened by then."""
    stays = visits_of(person)
    visits = [_given(person, stay) for stay in stays]
    asked = np.flatnonzero(random.random(max(0, len(visits) - 1)) < share)
    replay = Timeline(person.settings, None, person.ledger.words.stands_for)
    recent, added = RecentVisits(replay), 0
    rows, slots = np.empty((len(asked), WIDTH), np.float16), np.empty(len(asked), np.int32)
    for example, index in enumerate(asked.tolist()):
        for visit in visits[added:index]:
            replay.add_event(visit)
        visit, added = visits[index], index + 1
        now = _time_to_ask(visit, visits[added], random)
        unfinished = visit.end is not None and now < visit.end
        replay.add_event(visit._replace(end=None) if unfinished else visit)
        encoded = encode_question(replay, recent, tables, now)
        assert encoded is not None
        rows[example], slots[example] = encoded.row, _right_slot(encoded, replay, visits[added].place or "")
        if visit.end is not None and unfinished:
            replay.end_event(visit.end, visit.end_offset_s)
    return Examples(rows, slots, asked / max(1, len(visits) - 1))


def _time_to_ask(visit: GivenEvent, following: GivenEvent, random: np.random.Generator) -> float:
    draw, share, left = random.random(), random.random(), visit.end or visit.start
    if draw < _ASKED_AFTER_LEAVING:
        return left + share * max(0.0, following.start - left)
    if draw < _ASKED_AFTER_LEAVING + _ASKED_ON_LEAVING:
        return left
    return visit.start + (draw < 1 - _ASKED_ON_ARRIVAL) * share * (left - visit.start)


def _given(person: Timeline, stay: Record) -> GivenEvent:
    texts = person.ledger.words.texts
    place = person.ledger.places.rows.buffer[stay["place"]]
    return GivenEvent(
        float(stay["start"]),
        None if stay["source"] == CHECK_IN else float(stay["end"]),
        int(stay["start_offset_s"]),
        int(stay["end_offset_s"]),
        place=person.ledger.places.ids[stay["place"]],
        lat=float(place["lat"]),
        lon=float(place["lon"]),
        type=texts[stay["given_type"]],
        category=texts[stay["category"]],
    )


def _right_slot(encoded: Encoded, replay: Timeline, place_id: str) -> int:
    ids = replay.ledger.places.ids
    listed = [ids[index] for index in encoded.places.tolist()] + encoded.venues
    if place_id in listed:
        return FIRST_PLACE + listed.index(place_id)
    index = replay.ledger.places.index_of.get(place_id, len(ids))
    return REST if index < len(encoded.types) and encoded.types[index] else NEW
