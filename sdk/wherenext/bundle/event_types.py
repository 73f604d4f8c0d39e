"""A bundle's event types, and which of them any given word counts as."""

from collections.abc import Mapping

from wherenext.errors import InputError
from wherenext.observations import MODES
from wherenext.timeline.words import standard_type


class EventTypes:
    """Types by index. Each stands for a standard type, and each standard type has at least one that stands for it.

    `others` says what further words stand for, such as the types of a bundle that a state was used with before.
    """

    def __init__(self, stands_for: Mapping[str, str], others: Mapping[str, str] | None = None) -> None:
        self.by_name, self._others = stands_for, others or {}
        self.names, self.stands_for = tuple(stands_for), tuple(stands_for.values())
        self.is_trip = tuple(standard in MODES for standard in self.stands_for)
        self._indices = {key: index for index, key in enumerate(zip(self.names, self.is_trip, strict=True))}

    def __len__(self) -> int:
        return len(self.names)

    def check_stay(self, word: str) -> None:
        """Refuse a word that would only count as `other` for want of a meaning."""
        if (word, False) not in self._indices and standard_type(word, trip=False) is None:
            known = ", ".join(name for name, is_trip in self._indices if not is_trip)
            raise InputError(f"unknown type of place {word!r}: this bundle knows {known}")

    def index(self, word: str, *, trip: bool) -> int:
        """The type that a word counts as. An unknown kind of stay is `other`; no mode is that general."""
        if (index := self._indices.get((word, trip))) is not None:
            return index
        if (standard := standard_type(self._others.get(word, word), trip=trip)) is None and trip:
            modes = ", ".join(name for name, is_trip in self._indices if is_trip)
            raise InputError(f"unknown travel mode {word!r}: this bundle knows {modes}")
        standard = standard or "other"
        return self._indices.get((standard, trip), self.stands_for.index(standard))
