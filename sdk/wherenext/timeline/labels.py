"""What the person says of their places and visits. It beats whatever was given or inferred, in the past too.

In each function `None` leaves a label as it is, and an empty text removes it.
"""

import math

import numpy as np

from wherenext.errors import InputError
from wherenext.timeline.builder import Timeline
from wherenext.timeline.forgetting import drop_unused_words
from wherenext.timeline.stays import STAY
from wherenext.timeline.taxonomy import SEPARATOR


def label_place(timeline: Timeline, place_id: str, name: str | None, type_: str | None, category: str | None) -> None:
    if category:
        parts = [part.strip() for part in category.split(">")]
        if "" in parts:
            raise InputError(f"the category {category!r} has an empty part: write it as 'Dining > Cafe'")
        category = SEPARATOR.join(parts)
    index = place_index(timeline, place_id)
    with timeline.revising(math.inf if type_ is category is None else -math.inf) as ledger:
        for field, text in (("name", name), ("label_type", type_), ("label_category", category)):
            if text is not None:
                ledger.places.rows.view[field][index] = ledger.words.number(text)
    _erase_replaced(timeline)


def label_visit(timeline: Timeline, event_id: int, purpose: str | None, mood: str | None, company: str | None) -> None:
    events = timeline.events
    if not len(found := np.flatnonzero((events["id"] == event_id) & (events["kind"] == STAY))):
        raise InputError(f"there is no stay with the id {event_id!r}")
    with timeline.revising(float(events[found[0]]["start"])) as ledger:
        for field, text in (("purpose", purpose), ("mood", mood), ("company", company)):
            if text is not None:
                ledger.events.view[field][found[0]] = ledger.words.number(text)
    _erase_replaced(timeline)


def merge_places(timeline: Timeline, kept_id: str, other_id: str) -> None:
    """Make all stays at the other place, past and to come, stays at the kept one."""
    kept, other = place_index(timeline, kept_id), place_index(timeline, other_id)
    if kept != other:
        with timeline.revising(-math.inf) as ledger:
            ledger.places.merge(kept, other)
            places = ledger.events.view["place"]
            places[places == other] = kept
        _erase_replaced(timeline)


def place_index(timeline: Timeline, place_id: str) -> int:
    """The place with this id, or else the only one with this name."""
    visited, places, texts = timeline.events["place"], timeline.ledger.places, timeline.ledger.words.texts
    if (index := places.index_of.get(place_id)) is not None:
        return index
    names = places.rows.view["name"].tolist()
    named = [index for index, name in enumerate(names) if name and texts[name] == place_id and index in visited]
    if len(named) > 1:
        raise InputError(f"several places are named {place_id!r}: {', '.join(places.ids[index] for index in named)}")
    if not named:
        raise InputError(f"there is no place with the id or name {place_id!r}")
    return named[0]


def _erase_replaced(timeline: Timeline) -> None:
    timeline.update()  # Until then, stays still have the old type and category.
    drop_unused_words(timeline)
