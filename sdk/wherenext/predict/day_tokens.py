"""A local day as 24 tokens: what each hour's most-visited place means to this person.

The trainer encodes with this too, so the two cannot drift apart. A day's tokens come from that day and the four weeks
before it, so they cost the same however long the history is.
"""

import bisect
import functools
import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from wherenext.timeline.days import Where, most_visited
from wherenext.timeline.events import CHECK_IN, ONGOING, first_from
from wherenext.timeline.grid import distance_m
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table
from wherenext.timeline.settings import DAY_S, HOUR_S
from wherenext.timeline.stays import GAP, STAY, TRIP
from wherenext.timeline.taxonomy import high_level
from wherenext.timeline.words import HOME, OTHER, Words

_RANKED = tuple(f"place {rank}" for rank in range(1, 7))
_PASTIMES = ("leisure", "nightlife", "sport", "outdoors", "culture")
_ERRANDS = ("services", "health", "community")
_FAR = ("work", "school", "shop", "food", "leisure", "friends", "station or hotel", "frequent place", "other")
MEANINGS = (
    *("no record", "travelling", "home", "work", "school", "shop", "food", "friends", "station or hotel"),
    *(*_PASTIMES, *_ERRANDS, *_RANKED, "other", *(f"{meaning}, far" for meaning in _FAR), "very far"),
)
"""What each token stands for. The order is part of the bundle format."""
TOKENS = {meaning: token for token, meaning in enumerate(MEANINGS)}
NO_RECORD, TRAVELLING = TOKENS["no record"], TOKENS["travelling"]
TO_COME = len(MEANINGS)  # What a network reads for the hours of today that are still ahead.

FAR_M, VERY_FAR_M = 30e3, 1000e3  # From home. The paper has another city and another country.
RANKED_DAYS = 28
SILENCE_S = 3.0 * HOUR_S  # A stay is believed through this long without a fix.
_WHEN_FAR = (
    {meaning: meaning for meaning in _FAR}
    | dict.fromkeys(_PASTIMES, "leisure")
    | dict.fromkeys(_ERRANDS, "other")
    | dict.fromkeys(_RANKED, "frequent place")
)
_OF_GROUP = {name: name for name in (*_PASTIMES, *_ERRANDS)} | {"social": "friends", "travel": "station or hotel"}
_WIDEST_OFFSET_S = 14 * HOUR_S
_USED = ["start", "end", "start_offset_s", "end_offset_s", "kind", "source", "place", "type", "category", "lat", "lon"]


class DayFacts(NamedTuple):
    """All that a day's tokens depend on, beside the timeline's words.

    Attributes:
        midnight: When the day begins, in local time.
        events: Those of the weeks before, and from the index `first` on those that may reach into the day.
        until: When the last of them ends, or the day does if that is earlier.
        silences: The start and end of each long time without an observation.
    """

    midnight: int
    events: Table
    first: int
    until: float
    silences: tuple[tuple[float, float], ...]

    def key(self) -> tuple[object, ...]:
        """Equal for facts that give the same tokens. The event in progress may grow beyond the day."""
        if not len(self.events):
            return ()
        start, end, *rest = self.events[-1:][_USED].item()
        last = start, min(end, self.until), repr(rest)  # As text, NaN equals itself.
        return self.midnight, self.until, self.silences, self.events[:-1].tobytes(), last


def known_until(events: Table, now: float) -> float:
    """How far the events reach by `now`. One given without an end goes on for up to a day, unless it is a check-in."""
    last = events[-1]
    goes_on = last["source"] == ONGOING and not (len(events) > 1 and events[-2]["source"] == CHECK_IN)
    return min(now, float(last["end"]) + goes_on * DAY_S)


def facts_of(events: Table, observed: Table, day: int, now: float = math.inf) -> DayFacts:
    """What was known by `now` of a day counted from 1970. `observed` has the spans of the timeline's coverage."""
    midnight = day * DAY_S
    stop = first_from(events, min(midnight + DAY_S + _WIDEST_OFFSET_S, math.nextafter(now, math.inf)))
    while stop and events[stop - 1]["start"] + events[stop - 1]["start_offset_s"] >= midnight + DAY_S:
        stop -= 1
    if not stop:
        return DayFacts(midnight, events[:0], 0, -math.inf, ())
    last = events[stop - 1]
    begins = midnight - int(last["end_offset_s"])
    until = min(known_until(events, now) if stop == len(events) else now, begins + DAY_S + 2 * HOUR_S)
    oldest, first = (
        max(0, first_from(events[:stop], time) - 1)
        for time in (begins - RANKED_DAYS * DAY_S, begins - _WIDEST_OFFSET_S)
    )
    low = max(0, bisect.bisect_left(observed["end"], begins - _WIDEST_OFFSET_S) - 1)
    spans = observed[low : bisect.bisect_right(observed["start"], until, low) + 1].tolist()
    holes = ((before[1], min(after[0], now)) for before, after in pairwise(spans))
    silences = tuple(hole for hole in holes if hole[1] - hole[0] > SILENCE_S)
    return DayFacts(midnight, events[oldest:stop], first - oldest, until, silences)


def tokens_of(facts: DayFacts, words: Words) -> list[int]:
    """The 24 hours of the wall clock, also on a day when the clocks change. An hour without a stay may be a trip."""
    if not len(facts.events):
        return [NO_RECORD] * 24
    rows, texts, standard = facts.events[facts.first :][_USED].tolist(), words.texts, words.stay_types
    home, ranks = _home(facts.events, standard), None
    stays, trips = [], []
    for number, (start, end, *offsets_s, kind, source, place, type_, category, lat, lon) in enumerate(rows, 1):
        if source == CHECK_IN or (source == ONGOING and number == len(rows)):
            end = max(start + 1, facts.until if source == ONGOING else start)
        elif end > facts.until:
            end, offsets_s[1] = facts.until, offsets_s[end - facts.until < facts.until - start]
        if kind == GAP or end + offsets_s[1] <= facts.midnight:
            continue
        if kind == TRIP:
            trips.append((start, end, offsets_s))
            continue
        meaning = _meaning(texts[standard[type_]], texts[category])
        if meaning == "other" and place != NO_PLACE:
            ranks = _ranks(facts, words) if ranks is None else ranks
            meaning = ranks.get(place, meaning)
        token = _token(meaning, distance_m(*home, lat, lon) if meaning != "home" else 0.0)
        stays += _heard(start, end, offsets_s, facts, (place, token))
    tokens = [token for _, token in most_visited(stays, 24, (NO_PLACE, NO_RECORD))]
    if NO_RECORD not in tokens:
        return tokens
    moving = most_visited((part for trip in trips for part in _heard(*trip, facts, TRAVELLING)), 24, NO_RECORD)
    return [token or trip for token, trip in zip(tokens, moving, strict=True)]


def is_enough(tokens: Sequence[int]) -> bool:
    """Whether these first hours of a day say enough to name it: half of them are recorded, and at least three."""
    return len(tokens) - tokens.count(NO_RECORD) >= max(3, len(tokens) / 2)


def _heard(
    start: float, end: float, offsets_s: list[int], facts: DayFacts, where: Where
) -> list[tuple[float, float, Where]]:
    """The parts of an event outside the silences, in seconds from midnight. Each edge has the nearer end's offset."""
    if not facts.silences:
        return [(start + offsets_s[0] - facts.midnight, end + offsets_s[1] - facts.midnight, where)]
    edges = [start]
    for begins, ends in facts.silences:
        if begins < end and ends > start + 1:
            edges += max(begins, start + 1), min(ends, end)
    local = iter([edge + offsets_s[end - edge < edge - start] - facts.midnight for edge in (*edges, end)])
    return [(first, last, where) for first, last in zip(local, local, strict=True)]


@functools.lru_cache(1024)
def _meaning(type_: str, category: str) -> str:
    """A category refines only the two types that say little."""
    return _OF_GROUP.get(high_level(category).lower(), type_) if type_ in ("leisure", "other") else type_


def _token(meaning: str, from_home_m: float) -> int:
    if from_home_m > FAR_M:
        return TOKENS["very far" if from_home_m > VERY_FAR_M else f"{_WHEN_FAR[meaning]}, far"]
    return TOKENS[meaning]


def _home(events: Table, standard: Table) -> tuple[float, float]:
    """The position of the latest stay at home, or NaN."""
    at_home = np.flatnonzero((standard[events["type"]] == HOME) & (events["kind"] == STAY))
    return (float(events[at_home[-1]]["lat"]), float(events[at_home[-1]]["lon"])) if len(at_home) else (math.nan,) * 2


def _ranks(facts: DayFacts, words: Words) -> dict[int, str]:
    """Of the places without a meaning that were visited more than once, those with the most hours."""
    events = facts.events
    plain = np.flatnonzero((words.stay_types[events["type"]] == OTHER) & (events["place"] != NO_PLACE))
    seconds = np.minimum(events["end"][plain], facts.until) - events["start"][plain]
    totals: dict[int, float] = {}
    again = {}
    places, categories = events["place"][plain].tolist(), events["category"][plain].tolist()
    for place, spent_s, category in zip(places, seconds.tolist(), categories, strict=True):
        if place in totals:
            again[place] = category
        totals[place] = totals.get(place, 0.0) + spent_s
    frequent = [place for place, category in again.items() if _meaning("other", words.texts[category]) == "other"]
    return dict(zip(sorted(frequent, key=totals.__getitem__, reverse=True), _RANKED, strict=False))
