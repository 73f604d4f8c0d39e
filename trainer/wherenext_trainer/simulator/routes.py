"""Where a person truly is at each moment: still during stays, along winding routes with stops during trips."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from wherenext.observations import Floats, GivenEvent
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.units import DEGREE_M

Points = NDArray[np.complex128]


class Gait(NamedTuple):
    stretch_s: float  # How long one speed is held.
    stopped: float  # The share of stretches spent standing.
    swing: float  # The others' speeds lie within this share of their mean.


_GAITS = {
    "walk": Gait(20, 0.1, 0.4),
    "bike": Gait(25, 0.07, 0.3),
    "car": Gait(30, 0.13, 0.85),
    "transit": Gait(35, 0.22, 0.9),
}


def true_path(events: list[GivenEvent], rng: np.random.Generator) -> tuple[Floats, Points]:
    """Times, and positions as longitude + i latitude, between which movement is straight and steady."""
    times: list[Floats] = []
    points: list[Points] = []
    for index, event in enumerate(events):
        assert event.end is not None
        if event.mode is None:
            times.append(np.array([event.start, event.end]))
            points.append(np.full(2, _position(event)))
        else:
            progress = _progress(_GAITS[event.mode], event.end - event.start, rng)
            times.append(np.linspace(event.start, event.end, len(progress))[1:-1])
            points.append(_along_route(events[index - 1], event, progress[1:-1]))
    return np.concatenate(times), np.concatenate(points)


def _position(event: GivenEvent) -> complex:
    assert event.lat is not None
    assert event.lon is not None
    return complex(event.lon, event.lat)


def _progress(gait: Gait, duration_s: float, rng: np.random.Generator) -> Floats:
    """The share of the route covered at evenly spaced times, from 0 to 1."""
    stretches = max(round(duration_s / gait.stretch_s), 2)
    traffic = min(1500 / duration_s, 1.0)  # Long trips are mostly open road.
    speeds = 1 + rng.uniform(-1.0, 1.0, stretches) * gait.swing * math.sqrt(traffic)
    speeds[1:][rng.random(stretches - 1) < gait.stopped * traffic] = 0.0
    covered = np.concatenate(([0.0], np.cumsum(speeds)))
    return np.asarray(covered / covered[-1])


def _along_route(origin: GivenEvent, trip: GivenEvent, progress: Floats) -> Points:
    """Positions on the route, which is the same each time between the same two places."""
    start, end = _position(origin), _position(trip)
    dice = Dice(str(sorted([f"{start:.5f}", f"{end:.5f}"])))
    east = math.cos(math.radians(start.imag))  # A degree of longitude, in degrees of latitude.
    if start == end:
        corners = np.array([0, 1, 1 + 1j, 1j, 0]) * dice.step((trip.distance_m or 0.0) / 4 / DEGREE_M, 0.0)
    else:
        shares = np.linspace(0.0, 1.0, 7)
        sideways = np.array([0.0, *(dice.gauss(0.0, 0.1) for _ in shares[2:]), 0.0])
        if start.real > end.real:
            sideways = -sideways[::-1]
        corners = (shares + 1j * sideways) * complex((end - start).real * east, (end - start).imag)
    covered = np.concatenate(([0.0], np.cumsum(np.abs(np.diff(corners)))))
    offsets = np.interp(progress * covered[-1], covered, corners)
    return np.asarray(start + offsets.real / east + 1j * offsets.imag)
