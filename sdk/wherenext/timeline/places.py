"""The places that stays happen at. A place keeps its id for good, while its centre follows its stays."""

import math

import numpy as np

from wherenext.jit import helper, kernel
from wherenext.timeline.counts import NONE, ROOT, CountTable, find, insert
from wherenext.timeline.grid import DEGREE_M, columns_in, distance_m, east_of, grid_column, grid_row, offsets_m
from wherenext.timeline.rows import Record, Rows, Table, layout

NO_PLACE = -1
# `stays` counts the detected stays that the centre is the mean of; it is -1 where the caller fixed the position.
# The rest are words: the first type and category given with a visit, the person's own labels, what the map
# suggests with what `confidence`, and the `category` that the latest stay ended up with.
PLACE = layout(
    lat="f8", lon="f8", confidence="f8", stays="i4", given_type="i4", given_category="i4", name="i4", label_type="i4",
    label_category="i4", map_category="i4", category="i4",
)  # fmt: skip
_INHERITED = ("given_type", "given_category", "name", "label_type", "label_category")
PLACE_WORDS = (*_INHERITED, "map_category", "category")
_BLANK = (math.nan, math.nan, 0.0, -1, 0, 0, 0, 0, 0, 0, 0)
_GLIMPSE_RADII = 4.0


class Places:
    """Places by index. `ids[index]` is the caller's string for one, or the string made for it.

    A place that was merged into another keeps its row, so that stays near it are still found. `index_of` its id is the
    other's index.
    """

    def __init__(self, settings: Record) -> None:
        self.rows = Rows(PLACE)
        self.ids: list[str] = []
        self.index_of: dict[str, int] = {}
        self._settings = settings
        self._grid = CountTable()  # (row, column, place)
        self._unlisted: list[int] = []
        self.made = 0
        self.merged: list[list[int]] = []  # Pairs of a place and the one that it was merged into.

    def named(self, place_id: str, lat: float, lon: float) -> int:
        """The place that the caller calls so. The first position given for it stands."""
        index = self.index_of.get(place_id)
        if index is None:
            index = self._add_id(place_id)
            self.rows.append(_BLANK)
        place = self.rows.buffer[index]
        if not math.isnan(lat) and math.isnan(place["lat"]):
            place["lat"], place["lon"] = lat, lon
            self._unlisted.append(index)
        return index

    def assign(self, lats: Table, lons: Table, glimpsed: Table) -> Table:
        """The place of each stay, in order: the best one in reach, or else a new one."""
        self.rows.reserve(len(lats))
        self._grid.reserve(3 * (len(lats) + len(self._unlisted)))
        grid, places, found = self._grid, self.rows.buffer, np.empty(len(lats), np.int32)
        unlisted, self._unlisted = np.array(self._unlisted, np.int64), []
        stays = np.array([lats, lons, glimpsed], np.float64)
        self.rows.count = _assign(stays, unlisted, places, len(self.ids), grid.nodes, grid.slots, self._settings, found)
        while len(self.ids) < self.rows.count:
            self.made += 1
            if (place_id := f"place-{self.made}") not in self.index_of:
                self._add_id(place_id)
        return np.array([self.index_of[self.ids[index]] for index in found.tolist()]) if self.merged else found

    def merge(self, kept: int, other: int) -> None:
        """Let the other place stand for the kept one, which takes over whatever it lacks."""
        place, gone = self.rows.buffer[kept], self.rows.buffer[other]
        for field in _INHERITED:
            place[field], gone[field] = place[field] or gone[field], 0
        gone["category"] = gone["map_category"] = 0
        if math.isnan(place["lat"]):
            place["lat"], place["lon"] = gone["lat"], gone["lon"]
        self.index_of = {place_id: kept if index == other else index for place_id, index in self.index_of.items()}
        self.merged = [[index, kept if into == other else into] for index, into in [*self.merged, [other, kept]]]

    def keep_only(self, stays: Table, reach_m: float) -> None:
        """Blank the places that none of these stays is at. Their indices and ids are not made again."""
        keep, merged = np.isin(np.arange(len(self.ids)), stays["place"]), []
        for index, into in self.merged:
            own, place = stays[stays["place"] == into], self.rows.buffer[index]
            if not (np.abs(offsets_m(own["lat"], own["lon"], place["lat"], place["lon"])) > reach_m).all():
                merged.append([index, into])
        keep[[index for index, _ in merged]] = True
        self.rows.view[~keep] = _BLANK
        self.restore(
            self.rows.view, [name * kept for name, kept in zip(self.ids, keep.tolist(), strict=True)], merged, self.made
        )

    def restore(self, rows: Table, ids: list[str], merged: list[list[int]], made: int) -> None:
        self.rows.replace(rows)
        self.ids, self.merged, self.made = ids, merged, made
        self.index_of = {name: index for index, name in enumerate(ids) if name} | {
            ids[index]: into for index, into in merged
        }
        self._grid, self._unlisted = CountTable(), np.flatnonzero(~np.isnan(rows["lat"])).tolist()

    def _add_id(self, place_id: str) -> int:
        self.index_of[place_id] = len(self.ids)
        self.ids.append(place_id)
        return len(self.ids) - 1


@helper
def _list_in_grid(place: Record, index: int, nodes: Table, slots: Table, cell_m: float) -> None:
    # A centre that crosses into another cell is listed in both, which does no harm.
    row = grid_row(place["lat"], cell_m)
    cell = insert(nodes, slots, insert(nodes, slots, ROOT, row), grid_column(place["lon"], columns_in(row, cell_m)))
    insert(nodes, slots, cell, index)


@helper
def _best_place(
    lat: float, lon: float, reach_m: float, places: Table, nodes: Table, slots: Table, settings: Record
) -> int:
    """Of the places within reach, the one that is most used for its distance."""
    cell_m, best, best_score = settings["cell_m"], NO_PLACE, 0.0
    span, reach = math.ceil(reach_m / cell_m), reach_m / DEGREE_M
    for row in range(grid_row(max(lat - reach, -90.0), cell_m), grid_row(lat + reach, cell_m) + 1):
        band, columns = find(nodes, slots, ROOT, row), columns_in(row, cell_m)
        for step in range(min(2 * span + 1, columns) if band != NONE else 0):
            node = nodes[find(nodes, slots, band, (grid_column(lon, columns) - span + step) % columns)]["child"]
            while node != NONE:
                index = int(nodes[node]["symbol"])
                metres = distance_m(lat, lon, places[index]["lat"], places[index]["lon"])
                score = max(1, places[index]["stays"]) / (metres + 0.3 * settings["radius_m"]) ** 3
                if metres <= reach_m and score > best_score:
                    best, best_score = index, score
                node = nodes[node]["sibling"]
    return best


@kernel
def _assign(
    stays: Table, unlisted: Table, places: Table, count: int, nodes: Table, slots: Table, settings: Record, found: Table
) -> int:
    for index in unlisted:
        _list_in_grid(places[index], index, nodes, slots, settings["cell_m"])
    for stay in range(len(found)):
        lat, lon, glimpsed = stays[0, stay], stays[1, stay], stays[2, stay] > 0
        reach_m = settings["radius_m"] * (_GLIMPSE_RADII if glimpsed else 1.0)
        index = _best_place(lat, lon, reach_m, places, nodes, slots, settings)
        if index == NO_PLACE:
            index, count = count, count + 1
            places[index]["lat"], places[index]["lon"] = lat, lon
        place = places[index]
        if place["stays"] >= 0:
            place["stays"] += 1
            if distance_m(lat, lon, place["lat"], place["lon"]) <= settings["radius_m"]:
                place["lat"] += (lat - place["lat"]) / place["stays"]
                place["lon"] = east_of(place["lon"] + east_of(lon, place["lon"]) / place["stays"], 0.0)
            _list_in_grid(place, index, nodes, slots, settings["cell_m"])
        found[stay] = index
    return count
