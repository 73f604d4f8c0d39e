"""The multi-channel CNN's input and output. The trainer encodes with this too, so the two cannot drift apart.

The input has a step for each of the latest visits, then one for the visit to come, of which only the hour is known.
Each column of a step is an index, with 0 for a missing or unknown value. The output has a chance for each low-level
category and then for each high-level one, both led by the chance of one that the model does not know.
"""

from collections.abc import Mapping, Sequence

import numpy as np

from wherenext.bundle.runtime import Matrix, Model
from wherenext.timeline.rows import Table, layout
from wherenext.timeline.settings import DAY_S, HOUR_S
from wherenext.timeline.taxonomy import high_level

MODEL_NAME = "categories"
STEPS = 13
COLUMNS = ("low", "high", "purpose", "mood", "company", "hour_of_week", "hour_of_day")
LABELS = ("purpose", "mood", "company")
_INDICES = layout(**dict.fromkeys(("low", "high", *LABELS), "i4"))


class Vocabulary:
    """The values that a CNN knows for each column."""

    def __init__(self, categories: Sequence[str], labels: Mapping[str, Sequence[str]]) -> None:
        highs = dict.fromkeys(map(high_level, categories))
        self.values = {"low": tuple(categories), "high": tuple(highs)} | {name: tuple(labels[name]) for name in LABELS}
        self._indices = [{value: index for index, value in enumerate(known, 1)} for known in self.values.values()]

    @staticmethod
    def of(model: Model) -> "Vocabulary":
        return Vocabulary(model.vocabulary, model.settings["labels"])

    def size(self, column: str) -> int:
        """How many indices a column has."""
        return 1 + {"hour_of_week": 7 * 24, "hour_of_day": 24}.get(column, len(self.values.get(column, ())))

    def indices(self, word: str) -> tuple[int, ...]:
        low, high, *labels = self._indices
        return low.get(word, 0), high.get(high_level(word), 0), *(known.get(word, 0) for known in labels)


class WindowEncoder:
    """Encodes for one timeline, looking each of its words up once."""

    def __init__(self, vocabulary: Vocabulary, texts: list[str]) -> None:
        self.vocabulary, self._texts, self._indices = vocabulary, texts, np.zeros(0, _INDICES)

    @property
    def indices(self) -> Table:
        """A row for each of the timeline's words."""
        if new := self._texts[len(self._indices) :]:
            self._indices = np.append(self._indices, np.array(list(map(self.vocabulary.indices, new)), _INDICES))
        return self._indices

    def window(self, stays: Table, categories: Table, local_now: float) -> Matrix:
        """The input after these stays, which have these categories as words."""
        stays, categories, indices = stays[1 - STEPS :], categories[1 - STEPS :], self.indices
        steps = np.zeros((STEPS, len(COLUMNS)), np.float32)
        used = steps[-1 - len(stays) :]
        used[:-1, 0], used[:-1, 1] = indices["low"][categories], indices["high"][categories]
        for column, name in enumerate(LABELS, 2):
            used[:-1, column] = indices[name][stays[name]]
        # 1970 began on a Thursday.
        hours = (np.append(stays["start"] + stays["start_offset_s"], local_now) + 3 * DAY_S) // HOUR_S
        used[:, -2], used[:, -1] = 1 + hours % (7 * 24), 1 + hours % 24
        return steps.ravel()
