"""The event types and purposes that a set of people use."""

from collections import Counter
from collections.abc import Mapping, Sequence

import numpy as np

from wherenext.bundle.event_types import EventTypes
from wherenext.errors import InputError
from wherenext.observations import MODES, STAY_TYPES
from wherenext.timeline.stays import STAY, TRIP
from wherenext.timeline.words import standard_type
from wherenext_trainer.people import MIN_PEOPLE, PersonTimeline

MAX_WORDS = 64
_STANDARD = (*STAY_TYPES, *MODES)


def event_types(people: Sequence[PersonTimeline], stands_for: Mapping[str, str]) -> EventTypes:
    """The types in the data, then the standard types that none of those stands for.

    A type of the data's own counts if it is a familiar word, is named in `stands_for`, or is used by enough people.
    """
    if unknown := set(stands_for.values()) - set(_STANDARD):
        raise InputError(f"a type cannot stand for {min(unknown)!r}: choose from {', '.join(_STANDARD)}")
    types: dict[str, str] = {}
    for kind in (STAY, TRIP):
        for word, users in _users_by_word(people, "type", kind).most_common(MAX_WORDS):
            standard = stands_for.get(word) or standard_type(word, trip=kind == TRIP)
            if kind == TRIP and standard not in MODES:
                raise InputError(f"say which of {', '.join(MODES)} the mode {word!r} is like: --stands-for {word}=MODE")
            if kind == STAY and (word in MODES or standard in MODES):
                continue
            if standard or users >= MIN_PEOPLE:
                types[word] = standard or "other"
    # Places with no label are `other` whatever else stands for it, so it is always a type of its own.
    types |= {name: name for name in _STANDARD if name == "other" or name not in types.values()}
    return EventTypes(dict(sorted(types.items(), key=lambda item: (_STANDARD.index(item[1]), item[0] != item[1]))))


def purposes(people: Sequence[PersonTimeline]) -> tuple[str, ...]:
    """The purposes of visits that enough people give."""
    users = _users_by_word(people, "purpose", STAY)
    return tuple(sorted(word for word, count in users.most_common(MAX_WORDS) if word and count >= MIN_PEOPLE))


def _users_by_word(people: Sequence[PersonTimeline], field: str, kind: int) -> Counter[str]:
    uses = dict.fromkeys(
        (person.identity, person.ledger.words.texts[word])
        for person in people
        for word in np.unique(person.events[field][person.events["kind"] == kind]).tolist()
    )
    return Counter(word for _, word in uses)
