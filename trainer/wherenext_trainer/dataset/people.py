"""People's histories as the timelines that a device would make of them."""

import functools
import hashlib
from collections.abc import Callable, Iterable, Mapping
from datetime import tzinfo
from pathlib import Path
from typing import NamedTuple

from wherenext.arguments import plausible
from wherenext.errors import InputError
from wherenext.observations import History
from wherenext.readers import parts_of, people_in
from wherenext.timeline.builder import Timeline
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import Settings
from wherenext.timeline.stays import STAY
from wherenext.timeline.words import Words
from wherenext.venues import load_venues

MIN_PEOPLE = 5  # Nothing that fewer people than this have in common goes into a bundle by name.

Source = Callable[[], Iterable[tuple[str, History]]]  # Gives names and histories, on whichever worker calls it.


class Person(NamedTuple):
    """A finished timeline. Those with one `identity`, such as a user's monthly files, count as one person."""

    identity: int
    events: Table
    places: Table
    ids: list[str]
    words: Words
    observed: Table

    @property
    def stays(self) -> Table:
        stays: Table = self.events[self.events["kind"] == STAY]
        return stays


class Recipe(NamedTuple):
    """How histories become timelines."""

    settings: Settings = Settings()
    zone: tzinfo | None = None
    stands_for: Mapping[str, str] = {}
    venues: Path | None = None

    def person(self, name: str, history: History) -> Person:
        categorise = load_venues(self.venues).categorise if self.venues else None
        timeline = Timeline(self.settings, self.zone, self.stands_for, categorise)
        timeline.add_history(plausible(history))
        events, ledger = timeline.events.copy(), timeline.ledger
        identity = int.from_bytes(hashlib.blake2b(name.encode(errors="replace"), digest_size=7).digest())
        places, observed = ledger.places.rows.view.copy(), timeline.coverage.spans.view.copy()
        return Person(identity, events, places, ledger.places.ids, ledger.words, observed)

    def people(self, source: Source) -> list[Person] | InputError:
        """Everyone in a source who has an event, or why it cannot be read."""
        try:
            return [person for name, history in source() if len((person := self.person(name, history)).events)]
        except InputError as error:
            return error


def sources_in(paths: Iterable[Path], zone: tzinfo | None) -> list[Source]:
    """A source for each file or sub-folder that these paths hold."""
    return [functools.partial(people_in, part.absolute(), zone) for path in paths for part in parts_of(path)]
