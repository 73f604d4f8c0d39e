import itertools
from collections import Counter
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tracks import DAY, HOUR, MONDAY
from wherenext import InputError, MarkovChain


def chain_of(*outings, **options):
    """Each outing is a string of places, an hour apart, on a day of its own."""
    chain = MarkovChain(**options)
    for day, outing in enumerate(outings):
        for hour, place in enumerate(outing):
            chain.add(place, MONDAY - 900 * DAY + day * DAY + hour * HOUR / 100)
    return chain


def naive_chances(outings, order):
    """Interpolated Good-Turing smoothing, straight from counters."""
    grams = [
        Counter(outing[first : first + n] for outing in outings for first in range(len(outing) - n + 1))
        for n in range(1, order + 1)
    ]
    unseen = (sum(count == 1 for count in grams[0].values()) + 1) / (grams[0].total() + 2)
    chances = {place: (1 - unseen) * count / grams[0].total() for place, count in grams[0].items()} | {None: unseen}
    for n in range(2, min(order, len(outings[-1]) + 1) + 1):
        seen = Counter(grams[n - 1].values())
        cuts = {r: np.clip(r - ((r + 1) * seen[r + 1] + 2 * r - 1) / (seen[r] + 2), 0.1, 0.9) for r in (1, 2, 3)}
        after = {gram[-1]: count for gram, count in grams[n - 1].items() if gram[:-1] == outings[-1][1 - n :]}
        if total := sum(after.values()):
            kept = {place: (count - cuts[min(count, 3)]) / total for place, count in after.items()}
            chances = {place: kept.get(place, 0) + (1 - sum(kept.values())) * p for place, p in chances.items()}
    return chances


def test_matches_counts_worked_out_by_hand(either_way):
    # Places: a 4, b 2, c 1. One of seven was seen once, so a new place has (1 + 1) / (7 + 2) = 2/9 and each count 1/9.
    # Pairs: ab 2, ba 2, ac 1, ca 1, so N1 = N2 = 2 and N3 = 0.
    # A count of 1 becomes (2 * 2 + 1) / (2 + 2), held to 0.9; one of 2 becomes (0 + 3) / (2 + 2), held to 1.1.
    # After a, b keeps 1.1/3 and c 0.9/3, which frees 1/3 for the order below.
    chances = dict(chain_of("ababaca", max_order=2, adapt=False).top(9))
    assert chances == pytest.approx({"b": 1.1 / 3 + 2 / 27, "c": 0.9 / 3 + 1 / 27, "a": 4 / 27, None: 2 / 27})


OUTINGS = st.lists(st.text("abcde", min_size=1, max_size=12), min_size=1, max_size=12)


@given(OUTINGS, st.integers(1, 5))
def test_agrees_with_a_naive_version(outings, order):
    assert dict(chain_of(*outings, max_order=order, adapt=False).top(9)) == pytest.approx(naive_chances(outings, order))


@given(OUTINGS, st.integers(1, 5), st.integers(1, 6))
def test_probabilities_sum_to_one_and_the_top_are_the_likeliest(outings, order, k):
    chain = chain_of(*outings * 4, max_order=order)
    every = chain.top(99)
    assert sum(guess.probability for guess in every) == pytest.approx(1)
    assert all(first.probability >= second.probability > 0 for first, second in itertools.pairwise(every))
    assert chain.top(k) == every[:k]


def test_no_n_visit_crosses_from_one_outing_to_the_next():
    def after_lunch(wait_h):
        chain = MarkovChain()
        for day in range(9):
            for place, start_h, end_h in (("home", 0, 6), ("home", 6, 7), ("diner", 8, 9), ("pool", 9 + wait_h, 14)):
                chain.add(place, MONDAY + day * DAY + start_h * HOUR, MONDAY + day * DAY + end_h * HOUR)
        chain.add("diner", MONDAY + 10 * DAY)
        return chain.top(1)[0].value

    assert (after_lunch(3.5), after_lunch(3.6)) == ("pool", "home")


def test_a_stale_context_is_dropped():
    chain, last = chain_of(*["aaaabc"] * 9, "b"), MONDAY - 891 * DAY
    assert [chain.top(1, last + hours * HOUR)[0].value for hours in (3, 4)] == ["c", "a"]


def test_the_order_follows_the_persons_record():
    random = np.random.default_rng(0)
    habits = {
        1: lambda: "".join(random.choice(list("abcd"), 8)),
        2: lambda: "".join("abcd"[step] for step in np.cumsum(random.choice([1, 1, 1, 2], 8)) % 4),
        3: lambda: "hahbhchd",
    }
    for order, outing in habits.items():
        assert chain_of(*(outing() for _ in range(60)), max_order=5).order == order


def test_weekday_tables_are_used_only_where_they_help():
    random = np.random.default_rng(0)
    weekly = chain_of(*(f"h{day % 7}" for day in range(140)), "h")
    assert (weekly.uses_weekday, weekly.top(1)[0].value) == (True, "0")
    assert not chain_of(*(f"h{random.integers(7)}" for _ in range(140))).uses_weekday


def test_an_empty_chain_expects_somewhere_new():
    assert MarkovChain().top() == [(None, 1.0)]


def test_visits_out_of_order_are_refused():
    chain = MarkovChain()
    chain.add("a", datetime(2025, 1, 2, tzinfo=UTC))
    with pytest.raises(InputError, match="in order"):
        chain.add("b", datetime(2025, 1, 1, tzinfo=UTC))
