"""The texts that events refer to, and the standard type that a word counts as."""

import functools
import re
from collections.abc import Mapping

import numpy as np

from wherenext.observations import MODES, STAY_TYPES
from wherenext.timeline.rows import Table, layout
from wherenext.timeline.taxonomy import CATEGORY_OF_TYPE, high_level, type_of

NO_WORD = 0
# State files hold words by number, so these must not change.
_FIRST_WORDS = ("", *STAY_TYPES, *MODES, *(CATEGORY_OF_TYPE[type_] for type_ in STAY_TYPES))
_TYPE_TO_CATEGORY = len(STAY_TYPES) + len(MODES)
HOME, WORK, OTHER, FIRST_MODE = (_FIRST_WORDS.index(word) for word in ("home", "work", "other", MODES[0]))
# The standard type that a word counts as when it is a stay's type, and when it is its category; and the word
# for that category's high level.
_MEANING = layout(as_type="i4", as_category="i4", high="i4")

_SYNONYMS = {
    "home": "house residence flat apartment",
    "work": "office job workplace",
    "school": "university college education campus class",
    "shop": "shopping store supermarket grocery groceries",
    "food": "meal restaurant cafe dining lunch dinner",
    "leisure": "gym sport sports recreation social park entertainment",
    "walk": "walking foot run running hike hiking wheelchair",
    "bike": "bicycle cycle cycling biking ebike scooter",
    "car": "drive driving taxi motorcycle motorcycling motorbike truck van vehicle",
    "transit": "bus train tram subway metro rail ferry boat plane airplane flight flying cable funicular gondola",
}
_STANDARD = {word: name for name, words in _SYNONYMS.items() for word in words.split()}
_STANDARD |= {name: name for name in (*STAY_TYPES, *MODES)}


def standard_type(word: str, *, trip: bool) -> str | None:
    """The standard stay type or mode that a word means, if it is a familiar one."""
    # A mode may be a phrase, such as `IN_BUS` or `cable car`. Its first familiar word counts.
    names = map(_STANDARD.get, re.findall("[a-z]+", word.lower()) if trip else [word.lower()])
    return next((name for name in names if name and (name in MODES) == trip), None)


class Words:
    """Texts by number, so that events fit in an array. The standard types have the same numbers everywhere.

    Attributes:
        stands_for: The standard type of each of a bundle's or a trainer's own types.
    """

    def __init__(self, stands_for: Mapping[str, str]) -> None:
        self.stands_for, self.texts = stands_for, list(_FIRST_WORDS)
        self._numbers = {text: number for number, text in enumerate(self.texts)}
        self._meanings = np.zeros(1, _MEANING)

    def number(self, text: str | None) -> int:
        if not text:
            return NO_WORD
        if text not in self._numbers:
            self._numbers[text] = len(self.texts)
            self.texts.append(text)
        return self._numbers[text]

    def keep_only(self, used: Table) -> bool:
        """Blank all other words, and say if there were any. Their numbers are not used again."""
        used = np.append(np.arange(len(_FIRST_WORDS)), used)
        keep = {*used.tolist(), *self.meanings["high"][used].tolist()}
        texts = [text * (number in keep) for number, text in enumerate(self.texts)]
        changed = texts != self.texts
        self.restore(texts)
        return changed

    def restore(self, texts: list[str]) -> None:
        self.texts[:] = texts
        self._numbers = {text: number for number, text in enumerate(texts)} | {"": NO_WORD}

    @property
    def meanings(self) -> Table:
        """A row for each word. A category that says nothing of the type has NO_WORD."""
        if len(self._meanings) == 1 and len(self.texts) == len(_FIRST_WORDS):
            texts, self._meanings = _first_meanings()
            self.restore(texts)
        return self._all_meanings()

    def _all_meanings(self) -> Table:
        while new := self.texts[len(self._meanings) :]:
            self._meanings = np.append(self._meanings, np.array([self._meaning(text) for text in new], _MEANING))
        return self._meanings

    @property
    def stay_types(self) -> Table:
        """For each word, the standard type that it counts as when a stay has it."""
        return self.meanings["as_type"]

    def categories(self, categories: Table, types: Table) -> Table:
        """The categories that stays count as: where one has none, the default for its type."""
        return np.where(categories, categories, self.stay_types[types] + _TYPE_TO_CATEGORY)

    def _meaning(self, text: str) -> tuple[int, int, int]:
        name = self.stands_for.get(text) or standard_type(text, trip=False)
        as_type = self._numbers[name] if name in STAY_TYPES else OTHER
        return as_type, self._numbers[type_of(text) or ""], self.number(high_level(text))


@functools.cache
def _first_meanings() -> tuple[list[str], Table]:
    """The words that every timeline begins with, worked out once. No bundle changes what a standard type stands for."""
    words = Words({})
    return words.texts, words._all_meanings()
