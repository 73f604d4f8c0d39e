"""The geometry of the page's line charts. A point is a pair of shares of the frame, from its bottom left."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from wherenext_trainer.evaluation.tasks import AGAINST, BUNDLE, Measure

MIN_QUESTIONS = 20  # A point that rests on fewer is mostly noise.
_QUARTERS = [(share / 4, f"{25 * share}%") for share in range(5)]

Ticks = list[tuple[float, str]]
Point = tuple[float, float, str]


class Plot(NamedTuple):
    """Lines by the name of their style. Each point has the text that it shows when pointed at."""

    lines: dict[str, list[Point]]
    x_ticks: Ticks
    y_ticks: Ticks
    x_title: str
    diagonal: bool = False


def history_plot(methods: Mapping[str, Any], measure: Measure) -> Plot | None:
    """A measure by days of history, if two or more bands have enough questions."""
    bands = {
        method: [band for band in result["by_days_of_history"] if band["questions"] >= MIN_QUESTIONS]
        for method, result in methods.items()
    }
    if len(any_bands := next(iter(bands.values()))) < 2:
        return None
    values = [band[measure.name] for own in bands.values() for band in own]
    low, high, y_ticks = _scale(0, max(values), "%" * measure.is_share)
    x_ticks = [(index / (len(any_bands) - 1), f"{band['from_days']}+") for index, band in enumerate(any_bands)]
    lines = {
        method: [
            (
                x,
                (band[measure.name] - low) / (high - low),
                f"{band[measure.name]:.3g} over {band['questions']:,} questions",
            )
            for (x, _), band in zip(x_ticks, own, strict=True)
        ]
        for method, own in bands.items()
    }
    return Plot(lines, x_ticks, y_ticks, "Days of history")


def calibration_plot(methods: Mapping[str, Any]) -> Plot | None:
    """How often the bundles' claims held against the chance that they were given."""
    lines = {
        method: [
            (
                part["claimed"] / 100,
                part["held"] / 100,
                "{claimed:.0f}% claimed, {held:.0f}% of {claims:,} held".format(**part),
            )
            for part in result["calibration"]
            if part["claims"] >= MIN_QUESTIONS
        ]
        for method, result in methods.items()
        if method in (BUNDLE, AGAINST)
    }
    return Plot(lines, _QUARTERS, _QUARTERS, "Chance given", diagonal=True) if lines[BUNDLE] else None


def learning_plot(curve: Sequence[Sequence[float | None]]) -> Plot | None:
    """The two losses by epoch. One that was not measured, or that overflowed, has no point."""
    losses = {
        name: [(epoch, loss) for epoch, pair in enumerate(curve) if (loss := pair[side]) is not None]
        for side, name in enumerate(("training", "validation"))
    }
    if not (values := [loss for own in losses.values() for _, loss in own]):
        return None
    (low, high, y_ticks), last = _scale(min(values), max(values), ""), max(1, len(curve) - 1)
    lines = {
        name: [(epoch / last, (loss - low) / (high - low), f"epoch {epoch + 1}: {loss:g}") for epoch, loss in own]
        for name, own in losses.items()
    }
    x_ticks = [(epoch / last, str(epoch + 1)) for epoch in range(0, len(curve), math.ceil(len(curve) / 8))]
    return Plot(lines, x_ticks, y_ticks, "Epoch")


def _scale(least: float, most: float, unit: str) -> tuple[float, float, Ticks]:
    """Round limits around two values, with up to six ticks."""
    rough = max(most - least, 1e-3) / 4
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * factor for factor in (1, 2, 2.5, 5, 10) if power * factor >= rough)
    first = math.floor(least / step)
    count = max(1, math.ceil(most / step) - first)
    ticks = [(index / count, f"{(first + index) * step:g}{unit}") for index in range(count + 1)]
    return first * step, (first + count) * step, ticks
