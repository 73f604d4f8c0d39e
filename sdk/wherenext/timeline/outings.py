"""Splits visits into outings: runs with no long wait between one visit and the next."""

import numpy as np

from wherenext.jit import kernel
from wherenext.timeline.rows import Table


def outing_starts(visits: Table, previous_end: float, gap_s: float) -> Table:
    """For each visit, whether it begins an outing. To resume, pass the end of the visit before; else minus infinity.

    A check-in is stored with no length, so the time between the starts decides.
    """
    begins = np.empty(len(visits), np.bool_)
    _mark_starts(visits, float(previous_end), float(gap_s), begins)
    return begins


@kernel
def _mark_starts(visits: Table, previous_end: float, gap_s: float, begins: Table) -> None:
    for index in range(len(visits)):
        begins[index] = visits[index]["start"] - previous_end > gap_s
        previous_end = visits[index]["end"]
