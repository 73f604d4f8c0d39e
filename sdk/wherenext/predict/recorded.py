"""Recorded stays as moments see them: by standard type, and by whether their places are far from home or familiar."""

import numpy as np

from wherenext.bundle.event_types import EventTypes
from wherenext.predict.moments import Stay
from wherenext.timeline.clock import starts_and_ends
from wherenext.timeline.grid import distance_m, offsets_m
from wherenext.timeline.ledger import Ledger
from wherenext.timeline.rows import Table
from wherenext.timeline.stays import STAY
from wherenext.timeline.words import HOME

AWAY_M = 100_000.0
_OFTEN_VISITS = 5


class Lens:
    """What these events say of each place. `often` and `away` end with the entry that NO_PLACE finds."""

    def __init__(self, events: Table, ledger: Ledger, types: EventTypes) -> None:
        self._types, self._words, places = types, ledger.words.texts, ledger.places.rows.view
        self.often = np.append(np.bincount(events["place"] + 1, minlength=len(places) + 1)[1:] >= _OFTEN_VISITS, False)
        self.away = np.zeros(len(places) + 1, bool)
        if len(homes := np.flatnonzero(ledger.words.stay_types[events["type"]] == HOME)):
            home = events[homes[-1]]
            self.away[:-1] = np.abs(offsets_m(places["lat"], places["lon"], home["lat"], home["lon"])) > AWAY_M

    def standard(self, word: str) -> str:
        """The standard type of a stay."""
        return self._types.stands_for[self._types.index(word, trip=False)]

    def stays(self, events: Table) -> list[Stay]:
        """The stays among these events. Each is measured from the home last stayed at, so a move is no journey."""
        rows, stays, home = events[events["kind"] == STAY], [], (np.nan, np.nan)
        columns = [rows[field].tolist() for field in ("type", "purpose", "place", "lat", "lon")]
        for start, end, word, purpose, place, lat, lon in zip(*starts_and_ends(rows), *columns, strict=True):
            if (standard := self.standard(self._words[word])) == "home":
                home = lat, lon
            away = distance_m(lat, lon, *home) > AWAY_M
            stays.append(Stay(standard, start, end, self._words[purpose] or None, away, bool(self.often[place])))
        return stays
