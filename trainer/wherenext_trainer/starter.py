"""The simulated people that the starter bundle is trained on."""

from collections.abc import Iterator

import numpy as np

from wherenext.observations import History
from wherenext_trainer.simulator import phone_fixes, record, simulate_person

# How each group is recorded, its share of the people, and how many days it is followed for. Short histories are
# there because every device has one at first.
_GROUPS = (
    ("diary", 0.42, (3, 8)),
    ("diary", 0.2, (14, 56)),
    ("phone", 0.2, (14, 70)),
    ("logger", 0.08, (40, 300)),
    ("check-ins", 0.1, (200, 330)),
)
_INTERVALS_S = (30, 60, 60, 120, 300, 600, 1200, 1200)


def starter_histories(people: int, seed: int) -> Iterator[History]:
    """Simulated lives, each as one kind of source would have recorded it."""
    random = np.random.default_rng(seed)
    for _ in range(people):
        recording, _, days = _GROUPS[random.choice(len(_GROUPS), p=[share for _, share, _ in _GROUPS])]
        own_seed = int(random.integers(1 << 31, 1 << 32))  # Far from the seeds that tests and the demo use.
        person = simulate_person(own_seed, int(random.integers(*days)))
        if recording == "phone":
            yield History(phone_fixes(person, own_seed, interval_s=float(random.choice(_INTERVALS_S))))
        else:
            yield History(events=record(person, recording, own_seed)[1:])
