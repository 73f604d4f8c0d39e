"""How much there is to learn from, and which words enough people have in common to go into a bundle."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from wherenext.bundle.event_types import EventTypes
from wherenext.errors import InputError
from wherenext.observations import MODES, STAY_TYPES
from wherenext.predict.category_cnn import LABELS, Vocabulary
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.stays import STAY, TRIP
from wherenext.timeline.words import standard_type
from wherenext_trainer.dataset.people import MIN_PEOPLE, Person
from wherenext_trainer.dataset.tracks import is_example

MAX_WORDS, MAX_CATEGORIES = 64, 1000
_STANDARD = (*STAY_TYPES, *MODES)
_MOSTLY = 0.9


class Census:
    """Attributes:
    amounts: The numbers of `people`, `trips`, `events` with a length and a successor, and of visits after a first:
        all `visits`, those `at places` and those `with categories`.
    """

    def __init__(self) -> None:
        self.amounts: Counter[str] = Counter()
        self._users: defaultdict[str, Counter[str]] = defaultdict(Counter)

    def add(self, people: Sequence[Person]) -> None:
        """Count people, among whom are all the parts of each."""
        uses: dict[tuple[str, int, str], None] = {}
        for person in people:
            stays, trips = person.stays, person.events[person.events["kind"] == TRIP]
            columns = {name: stays[name] for name in LABELS} | {"stay": stays["type"], "trip": trips["type"]}
            columns["category"] = person.words.categories(stays["category"], stays["type"])
            for name, words in columns.items():
                used = np.unique(words[words > 0]).tolist()
                uses |= dict.fromkeys((name, person.identity, person.words.texts[word]) for word in used)
            counted = {
                "trips": trips["kind"] == TRIP,
                "events": is_example(person.events),
                "visits": stays["kind"][1:] == STAY,
                "at places": stays["place"][1:] != NO_PLACE,
                "with categories": stays["category"][1:],
            }
            self.amounts.update({name: int(np.count_nonzero(column)) for name, column in counted.items()})
        self.amounts["people"] += len({person.identity for person in people})
        for name, _, text in uses:
            self._users[name][text] += 1

    def common(self, name: str, most: int = MAX_WORDS) -> tuple[str, ...]:
        """The purposes, moods, kinds of company or categories that enough people have."""
        return tuple(sorted(text for text, users in self._users[name].most_common(most) if users >= MIN_PEOPLE))

    def event_types(self, stands_for: Mapping[str, str]) -> EventTypes:
        """The types that enough people use or that `stands_for` names, then the standard ones that none stands for."""
        types: dict[str, str] = {}
        for kind in ("stay", "trip"):
            for rank, (word, users) in enumerate(self._users[kind].most_common()):
                standard = stands_for.get(word) or standard_type(word, trip=kind == "trip")
                if kind == "trip" and standard not in MODES:
                    raise InputError(
                        f"say which of {', '.join(MODES)} the mode {word!r} is like: --stands-for {word}=MODE"
                    )
                if kind == "stay" and (word in MODES or standard in MODES):
                    continue
                if word in stands_for or (users >= MIN_PEOPLE and rank < MAX_WORDS):
                    types[word] = standard or "other"
                elif standard:
                    types.setdefault(standard, standard)
        # Places with no label are `other` whatever else stands for it, so it is always a type of its own.
        types |= {name: name for name in _STANDARD if name == "other" or name not in types.values()}
        return EventTypes(dict(sorted(types.items(), key=lambda item: (_STANDARD.index(item[1]), item[0] != item[1]))))

    def vocabulary(self, base: Vocabulary | None) -> Vocabulary:
        """The CNN's words. Where a base knows most of the categories in use, its words are kept and come first."""
        own = {name: self.common(name) for name in LABELS} | {"low": self.common("category", MAX_CATEGORIES)}
        users = self._users["category"]
        if base and sum(users[category] for category in base.values["low"]) >= _MOSTLY * users.total():
            own = {name: tuple(dict.fromkeys(base.values[name] + words)) for name, words in own.items()}
        return Vocabulary(own["low"], own)


def check_standard(stands_for: Mapping[str, str]) -> None:
    if unknown := set(stands_for.values()) - set(_STANDARD):
        raise InputError(f"a type cannot stand for {min(unknown)!r}: choose from {', '.join(_STANDARD)}")
