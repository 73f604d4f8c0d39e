"""Gives places the category that a map suggests for them."""

import math
from collections.abc import Callable

import numpy as np

from wherenext.timeline.events import CHECK_IN, first_from
from wherenext.timeline.ledger import Ledger
from wherenext.timeline.places import NO_PLACE
from wherenext.timeline.rows import Table

# From a position, and the local starts and lengths of stays there, to a category and a confidence.
Categorise = Callable[[float, float, Table, Table], tuple[str, float] | None]

_LATEST_STAYS = 32


def look_up_places(ledger: Ledger, categorise: Categorise, changed_since: float, *, last_is_open: bool) -> float:
    """Look up each place stayed at since a time. Returns the start of the earliest stay whose category may change."""
    events = ledger.events.view
    touched = np.zeros(len(ledger.places.ids) + 1, bool)
    touched[events["place"][first_from(events, changed_since) :]] = True
    touched[NO_PLACE] = False
    rows = np.flatnonzero(touched[events["place"]])
    rows = rows[np.argsort(events["place"][rows], kind="stable")]
    stays = events[rows]
    unknown = (stays["source"] == CHECK_IN) | (last_is_open & (rows == len(events) - 1))
    starts, lengths_s = (
        stays["start"] + stays["start_offset_s"],
        np.where(unknown, np.nan, stays["end"] - stays["start"]),
    )
    for index, first, count in zip(*np.unique(stays["place"], return_index=True, return_counts=True), strict=True):
        place, latest = ledger.places.rows.buffer[index], slice(first + max(0, count - _LATEST_STAYS), first + count)
        if math.isnan(place["lat"]):
            continue
        found = categorise(float(place["lat"]), float(place["lon"]), starts[latest], lengths_s[latest])
        category, place["confidence"] = found or (None, 0.0)
        if (word := ledger.words.number(category)) != place["map_category"]:
            place["map_category"], changed_since = word, min(changed_since, float(stays[first]["start"]))
    return changed_since
