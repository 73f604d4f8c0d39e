from collections import Counter

from hypothesis import given
from hypothesis import strategies as st

from wherenext import jit
from wherenext.timeline.counts import NONE, ROOT, CountTable, add_count, insert

SEQUENCES = st.lists(st.lists(st.integers(0, 6) | st.integers(0, 2**31 - 1), min_size=1, max_size=3).map(tuple))


def table_of(sequences):
    table = CountTable()
    for sequence in sequences:
        table.reserve(40)
        node = ROOT
        for symbol in sequence:
            node = insert(table.nodes, table.slots, node, symbol)
        add_count(table.nodes, node, 1)
    return table


@given(SEQUENCES)
def test_agrees_with_a_counter(sequences):
    table, counts = table_of(sequences * 2 + sequences[::2]), Counter(sequences * 2 + sequences[::2])
    for sequence, count in counts.items():
        assert table.nodes[table.find(*sequence)]["count"] == count
        siblings = [other for key, other in counts.items() if key[:-1] == sequence[:-1]]
        summary = table.nodes[table.find(*sequence[:-1])][["total", "kinds", "once", "twice"]].item()
        assert summary == (sum(siblings), len(siblings), siblings.count(1), siblings.count(2))
    assert table.find(1, 2, 3, 4) == NONE


def test_compiled_and_plain_code_hash_alike():
    sequences = [(2**31 - 1 - step * 9973, step) for step in range(300)]
    compiled = table_of(sequences)
    jit.use_numba(False)
    assert table_of(sequences).slots.tolist() == compiled.slots.tolist()
