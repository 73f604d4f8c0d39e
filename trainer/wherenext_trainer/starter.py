"""The simulated people that the starter bundle is trained on."""

import functools

import numpy as np

from wherenext.observations import GivenEvent, History
from wherenext_trainer.dataset.people import Source
from wherenext_trainer.simulator import phone_fixes, record, simulate_person

# How each group is recorded, its share of the people, and how many days it is followed for. Short histories are
# there because every device has one at first.
_GROUPS = (
    ("diary", 0.38, (3, 8)),
    ("diary", 0.13, (14, 56)),
    ("mapped", 0.08, (5, 70)),
    ("phone", 0.19, (14, 70)),
    ("logger", 0.08, (40, 300)),
    ("check-ins", 0.1, (200, 330)),
    ("prompts", 0.04, (10, 40)),
)
_INTERVALS_S = (30, 60, 60, 120, 300, 600, 1200, 1200)


def starter_sources(people: int, seed: int) -> list[Source]:
    """Simulated lives, each as one kind of source would have recorded it."""
    random, sources = np.random.default_rng(seed), list[Source]()
    for _ in range(people):
        recording, _, days = _GROUPS[random.choice(len(_GROUPS), p=[share for _, share, _ in _GROUPS])]
        own_seed = int(random.integers(1 << 31, 1 << 32))  # Far from the seeds that tests and the demo use.
        life = own_seed, int(random.integers(*days)), recording, float(random.choice(_INTERVALS_S))
        sources.append(functools.partial(_recorded, *life))
    return sources


def _recorded(seed: int, days: int, recording: str, interval_s: float) -> list[tuple[str, History]]:
    person = simulate_person(seed, days)
    if recording == "phone":
        return [(person.name, History(phone_fixes(person, seed, interval_s=interval_s)))]
    if recording == "mapped":
        return [(person.name, History(events=_as_mapped(record(person, "diary", seed)[1:], seed)))]
    return [(person.name, History(events=record(person, recording, seed)[1:]))]


def _as_mapped(events: list[GivenEvent], seed: int) -> list[GivenEvent]:
    """A diary with only what a venue table or some labels tell a phone: the categories of some public places."""
    random = np.random.default_rng(seed)
    share = random.uniform(0.2, 1.0)
    known = {place: random.random() < share for place in dict.fromkeys(event.place for event in events)}
    bare = [event._replace(type=None, purpose=None) for event in events]
    return [
        stripped if known[event.place] and event.type not in ("home", "work") else stripped._replace(category=None)
        for event, stripped in zip(events, bare, strict=True)
    ]
