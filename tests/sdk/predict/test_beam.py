import itertools
import math

import numpy as np
import pytest

from lives import Life
from wherenext import load_bundle
from wherenext.predict import beam
from wherenext.predict.event_encoder import LONGEST_S, SHORTEST_S, SPANS, STEP
from wherenext.predict.event_model import EventModel, Prediction


def median_s(chances, first, stop):
    cumulative = np.append(0, np.cumsum(chances[first:stop]))
    position = first + np.interp(cumulative[-1] / 2, cumulative, np.arange(len(cumulative)))
    return SHORTEST_S * (LONGEST_S / SHORTEST_S) ** (position / len(chances))


def peaks(chances):
    """One range of bins, or two if the deepest valley parts two real peaks."""
    bins, shares = len(chances), np.cumsum(chances) / chances.sum()
    depths = {
        cut: min(chances[:cut].max(), chances[cut:].max()) - 2 * chances[cut]
        for cut in range(1, bins)
        if 0.15 <= shares[cut - 1] <= 0.85
    }
    cut = max(depths, key=depths.get, default=0)
    if cut and depths[cut] > 0 and median_s(chances, cut, bins) > 1.5 * median_s(chances, 0, cut):
        return [(0, cut), (cut, bins)]
    return [(0, bins)]


def exhaustive(model, prediction, local, depth):
    """Every hypothesis, as its chance and its last type and start."""
    by_bucket = np.repeat(prediction.next_types, len(prediction.durations) // SPANS, axis=0).astype(float)
    for kind, chances in enumerate(by_bucket.T * prediction.durations):
        for first, stop in peaks(chances):
            chance, seconds = chances[first:stop].sum(), median_s(chances, first, stop)
            if depth == 1:
                yield chance, kind, local + seconds
            else:
                steps = np.array([(local + seconds, seconds, 0, kind, -1)] * 2, STEP)
                onward = Prediction.of(model.run(steps, [prediction.state])[-1])
                yield from ((chance * p, *rest) for p, *rest in exhaustive(model, onward, local + seconds, depth - 1))


@pytest.mark.parametrize(("depth", "width"), [(1, 3), (2, 22), (3, 200)])
def test_a_beam_wide_enough_to_lose_nothing_equals_exhaustive_search(either_way, depth, width):
    model, life = EventModel(load_bundle()), Life().office_days(4)
    timeline = life.engine._keeper.timeline
    steps = model.encoder.steps(timeline.events, timeline.ledger.words.texts)
    prediction, local = Prediction.of(model.run(steps)[-1]), steps[-1]["local"]
    found = beam.search(model, prediction, local, width, depth)
    expected = sorted(exhaustive(model, prediction, local, depth), reverse=True)
    for choice, (chance, kind, start) in zip(found[-1][:20], expected, strict=False):
        assert (choice["chance"], choice["type"]) == (pytest.approx(chance, rel=0.02), kind)
        assert math.isclose(choice["local"], start, abs_tol=60)


def test_futures_differ_and_have_clock_times_places_and_moments():
    life = Life().office_days(15)
    futures = life.engine.futures(now=life.at(7))
    assert [len(future.events) for future in futures] == [8] * 5
    assert 0 < sum(future.probability for future in futures) <= 1
    for first, second in itertools.combinations(futures, 2):
        assert first.probability >= second.probability
        assert any(
            a.type != b.type or abs((a.start - b.start).total_seconds()) > 1800
            for a, b in zip(first.events, second.events, strict=True)
        )
    drive, work, _, home = futures[0].events[:4]
    assert (drive.type, work.place, home.place, work.start.hour, work.end.hour) == ("car", "office", "flat", 8, 17)
    assert futures[0].current.end == drive.start
    assert [moment.name for moment in futures[0].moments[:2]] == ["commute to work", "commute home"]
