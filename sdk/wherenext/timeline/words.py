"""The texts that events refer to, and the standard type that a word counts as."""

import re
from collections.abc import Mapping

import numpy as np

from wherenext.observations import MODES, STAY_TYPES
from wherenext.timeline.rows import Table

NO_WORD = 0
_FIRST_WORDS = ("", *STAY_TYPES, *MODES)
HOME, WORK, OTHER, FIRST_MODE = (_FIRST_WORDS.index(word) for word in ("home", "work", "other", MODES[0]))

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
        self._stay_types = np.array([NO_WORD], np.int32)

    def number(self, text: str | None) -> int:
        if not text:
            return NO_WORD
        if text not in self._numbers:
            self._numbers[text] = len(self.texts)
            self.texts.append(text)
        return self._numbers[text]

    @property
    def stay_types(self) -> Table:
        """For each word, the standard type that it counts as when a stay has it."""
        if new := self.texts[len(self._stay_types) :]:
            names = (self.stands_for.get(text) or standard_type(text, trip=False) for text in new)
            numbers = [self._numbers[name] if name in STAY_TYPES else OTHER for name in names]
            self._stay_types = np.append(self._stay_types, np.array(numbers, np.int32))
        return self._stay_types
