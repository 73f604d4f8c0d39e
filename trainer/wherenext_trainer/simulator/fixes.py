"""A life as a phone records it: sampled unevenly, with the errors and the silences of real receivers."""

import numpy as np
from numpy.typing import NDArray

from wherenext.observations import Fixes, Floats
from wherenext_trainer.simulator.dice import Dice
from wherenext_trainer.simulator.person import Person
from wherenext_trainer.simulator.routes import Points, true_path
from wherenext_trainer.simulator.units import DAY_S, DEGREE_M, HOUR_S, MINUTE_S, utc_offset_s


def phone_fixes(person: Person, seed: int, *, interval_s: float = 60) -> Fixes:
    """Fixes in order of time, about `interval_s` apart while the phone is awake. The seed picks the phone."""
    if not interval_s > 0:
        raise ValueError(f"interval_s must be above zero, not {interval_s}")
    rng = np.random.default_rng(Dice(f"{person.name} phone {seed}").getrandbits(64))
    knot_times, knots = true_path(person.events, rng)
    edges = np.append([event.start for event in person.events], knot_times[-1])
    still = np.array([event.mode is None for event in person.events])

    time = np.arange(edges[0], edges[-1], interval_s)
    time = np.minimum(time + rng.uniform(0.0, 0.2 * interval_s, len(time)), edges[-1])
    time = time[_awake(time, edges, still, rng)]
    event = np.searchsorted(edges[1:-1], time, side="right")

    truth = np.interp(time, knot_times, knots)
    error_m, accuracy_m = _errors(time, still[event], rng)
    return Fixes(
        time=time,
        lat=truth.imag + error_m.imag / DEGREE_M,
        lon=truth.real + error_m.real / (DEGREE_M * np.cos(np.radians(truth.imag))),
        accuracy_m=accuracy_m.round(1),
        utc_offset_s=_utc_offsets_s(person, time),
    )


def _awake(time: Floats, edges: Floats, still: NDArray[np.bool_], rng: np.random.Generator) -> NDArray[np.bool_]:
    """Which fixes are taken: some are missed, the phone dozes through long stays, and its battery dies."""
    starts, ends = edges[:-1], edges[1:]
    dozes = still & (ends - starts > 3 * HOUR_S) & (rng.random(len(starts)) < rng.beta(0.7, 1.5))
    falls_asleep = starts[dozes] + rng.uniform(20 * MINUTE_S, 2 * HOUR_S, dozes.sum())
    wakes = ends[dozes] - rng.uniform(0, 30 * MINUTE_S, dozes.sum())
    dies = _moments(time, rng.uniform(0.01, 0.1), rng)
    revives = dies + rng.lognormal(np.log(3 * HOUR_S), 0.8, len(dies))
    silent = _within(time, np.append(falls_asleep, dies), np.append(wakes, revives))
    awake = ~silent & (rng.random(len(time)) > rng.uniform(0.0, 0.1))
    awake[0] = True
    return np.asarray(awake)


def _errors(time: Floats, indoors: NDArray[np.bool_], rng: np.random.Generator) -> tuple[Points, Floats]:
    """Each fix's error in metres, and the accuracy that the phone claims for it."""
    count = len(time)
    scale_m = np.where(indoors, rng.uniform(6, 18), rng.uniform(2.5, 6))
    scale_m = scale_m * np.exp(0.35 * _wander(time, HOUR_S, rng).real)
    drift = np.where(indoors, _wander(time, 10 * MINUTE_S, rng), _wander(time, 40, rng))
    error_m = scale_m * (drift + 0.15 * _scatter(count, rng))
    accuracy_m = 1.5 * scale_m * rng.lognormal(0.0, 0.25, count)

    # With no sky and no Wi-Fi a phone reports a mast's position for a while, and admits as much.
    jumps = _moments(time, rng.uniform(0.2, 3.0), rng)
    at_mast = indoors & _within(time, jumps, jumps + rng.exponential(4 * MINUTE_S, len(jumps)))
    masts_m = 700 * _scatter(3, rng)
    error_m[at_mast] = masts_m[np.searchsorted(jumps, time[at_mast]) % len(masts_m)]
    accuracy_m[at_mast] = np.abs(error_m[at_mast]) * 1.3 + 200

    # A spike claims to be as good as its neighbours.
    spikes = rng.random(count) < rng.uniform(0.0002, 0.002)
    error_m[spikes] += _scatter(spikes.sum(), rng) * rng.lognormal(np.log(300), 1.0, spikes.sum())
    return error_m, accuracy_m


def _utc_offsets_s(person: Person, time: Floats) -> NDArray[np.int32]:
    """The clocks change on a half hour, so one look-up a half hour is exact."""
    half_hours, index = np.unique(time // (HOUR_S / 2), return_inverse=True)
    return np.array([utc_offset_s(half * HOUR_S / 2, person.zone) for half in half_hours], np.int32)[index]


def _scatter(count: int, rng: np.random.Generator) -> Points:
    return np.asarray(rng.standard_normal(count) + 1j * rng.standard_normal(count))


def _wander(time: Floats, memory_s: float, rng: np.random.Generator) -> Points:
    """Noise of about unit size that changes smoothly over `memory_s`."""
    knots = np.arange(time[0], time[-1] + memory_s, memory_s)
    return np.asarray(np.interp(time, knots, _scatter(len(knots), rng)))


def _moments(time: Floats, per_day: float, rng: np.random.Generator) -> Floats:
    return np.sort(rng.uniform(time[0], time[-1], rng.poisson(per_day * (time[-1] - time[0]) / DAY_S)))


def _within(time: Floats, starts: Floats, ends: Floats) -> NDArray[np.bool_]:
    """Which times lie in any of the spans, which may overlap."""
    return np.asarray(np.searchsorted(np.sort(starts), time) > np.searchsorted(np.sort(ends), time))
