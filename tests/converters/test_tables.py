from hypothesis import given
from hypothesis import strategies as st

from wherenext_converters.tables import to_table

COUNTS = st.dictionaries(st.lists(st.text("abé", max_size=2), min_size=1, max_size=3).map(tuple), st.integers(1, 99))


@given(COUNTS)
def test_every_count_is_found_whatever_order_they_came_in(counts):
    table = to_table(counts)
    for sequence, count in counts.items():
        assert table.counts.nodes[table.counts.find(*map(table.symbols.get, sequence))]["count"] == count
    assert table.counts.nodes["count"].sum() == sum(counts.values())
    assert to_table(dict(reversed(counts.items()))).counts.nodes.tobytes() == table.counts.nodes.tobytes()
