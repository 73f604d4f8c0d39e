"""Each day's lifestyle, and the typical day of those that occur."""

from collections import Counter
from collections.abc import Iterable
from datetime import date
from itertools import groupby
from typing import NamedTuple

from wherenext.cli.pages.strips import Block
from wherenext.engine import Engine
from wherenext.observations import STAY_TYPES
from wherenext.predict.lifestyle import Lifestyle, lifestyles_of
from wherenext.results import Guess

_PASTIMES = ("friends", "nightlife", "sport", "outdoors", "culture")
_LOOKS = {look: look for look in STAY_TYPES} | dict.fromkeys(_PASTIMES, "leisure") | {"travelling": "car"}


class Kind(NamedTuple):
    """A lifestyle with the mark that its days carry, and how many of them there are."""

    mark: str
    lifestyle: Lifestyle
    days: int
    blocks: list[Block]


def lifestyles_on(days: Iterable[date], engine: Engine, now: float) -> tuple[dict[date, Guess], dict[str, Kind]]:
    """The best guess for each day that was observed enough, and the kinds by name, from the commonest down."""
    guesses = {day: found[0] for day in days if (found := engine.lifestyle(day, now))}
    known = {lifestyle.name: lifestyle for lifestyle in lifestyles_of(engine.bundle)}
    counts = Counter(guess.value or "" for guess in guesses.values()).most_common()
    return guesses, {
        name: Kind(_mark(rank), known[name], count, _typical(known[name])) for rank, (name, count) in enumerate(counts)
    }


def _mark(rank: int) -> str:
    again, letter = divmod(rank, 26)
    return f"{chr(ord('A') + letter)}{again + 1 if again else ''}"


def _typical(lifestyle: Lifestyle) -> list[Block]:
    blocks, hour = [], 0
    for meaning, run in groupby(lifestyle.typical_day):
        hours, look = len(list(run)), _LOOKS.get(meaning.removesuffix(", far"), "other")
        if meaning != "no record":
            blocks.append(
                Block(hour / 24, hours / 24, look, meaning, f"{hour:02}:00 to {hour + hours:02}:00 {meaning}")
            )
        hour += hours
    return blocks
