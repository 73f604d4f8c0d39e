"""How the way travelled so far bears on where a trip is going."""

import numpy as np

from wherenext.timeline.grid import offsets_m
from wherenext.timeline.rows import Record, Table

_LOOK_BACK_S = 300.0
_SLACK_M = 150.0
_ODD_ROUTES = 0.03
_SHARPNESSES = np.linspace(0, 16, 129)
_NORMALISERS = np.i0(_SHARPNESSES)


def likelihoods(origin: Record, points: Table, places: Table, visited: Table) -> Table:
    """How well a trip's points so far fit each place as its destination, and last of all somewhere new.

    A trip heads towards its destination, give or take the roads, and does not go far beyond it. Somewhere new may
    lie in any direction, about as far off as the `visited` places do.
    """
    latest = points[-1]
    earlier = points[max(0, int(np.searchsorted(points["time"], latest["time"] - _LOOK_BACK_S)) - 1)]
    to_places = offsets_m(places["lat"], places["lon"], latest["lat"], latest["lon"])
    lats, lons = np.array([origin["lat"], earlier["lat"]]), np.array([origin["lon"], earlier["lon"]])
    come, lately = -offsets_m(lats, lons, latest["lat"], latest["lon"])
    from_origin = to_places + come
    reach = 1 / (1 + (abs(come) / (1.15 * np.abs(from_origin) + _SLACK_M)) ** 8)
    fit = reach * _agreement(from_origin, come, 5.0) * _agreement(to_places, lately, 1.5)
    # Lingering at a place is most likely a stay that has yet to last long enough.
    fit *= 1 + 10 / (1 + (np.abs(to_places) / _SLACK_M) ** 4) / (1 + (abs(lately) / _SLACK_M) ** 2)
    anywhere = float(np.nanmean(np.append(reach[visited], [1.0, 0.0])))
    round_trip = np.abs(from_origin) < _SLACK_M
    fit = np.where(round_trip, anywhere * _agreement(to_places, lately, 0.7), fit)
    return np.append(np.where(np.isnan(fit), anywhere, fit) + _ODD_ROUTES * anywhere, anywhere)


def nearness(point: Record, places: Table) -> Table:
    """The same for someone who has just turned up at a point after a gap, and is most likely staying there."""
    apart_m = np.abs(offsets_m(places["lat"], places["lon"], point["lat"], point["lon"]))
    fit: Table = np.nan_to_num(1 / (1 + (apart_m / (2 * _SLACK_M)) ** 2), nan=_ODD_ROUTES)
    return np.append(fit, _ODD_ROUTES)


def _agreement(directions: Table, movement: complex, concentration: float) -> Table:
    """The von Mises density of the angle between them, relative to a uniform one. Short ways say little."""
    lengths_m = np.abs(directions)
    sharpness = concentration * abs(movement) / (abs(movement) + 2 * _SLACK_M) * lengths_m / (lengths_m + _SLACK_M)
    cosines = (directions * movement.conjugate()).real / (lengths_m * abs(movement) + 1e-9)
    agreement: Table = np.exp(sharpness * cosines) / np.interp(sharpness, _SHARPNESSES, _NORMALISERS)
    return agreement
