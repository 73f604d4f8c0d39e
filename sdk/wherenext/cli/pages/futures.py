"""The futures as strips on one time axis, each with its moments below it."""

from collections.abc import Sequence
from datetime import datetime, timedelta
from typing import NamedTuple

from wherenext.cli.pages.legend import Legend
from wherenext.cli.pages.strips import Block
from wherenext.cli.text import clock_text as clock
from wherenext.results import Future

_HOUR = timedelta(hours=1)
_SPANS_H = (4, 8, 12, 24, 32, 48)


class Lane(NamedTuple):
    """One future. `steps` and `moments` tell all of it, also what lies beyond the axis."""

    probability: float
    blocks: list[Block]
    steps: list[str]
    moments: list[Block]


class Axis(NamedTuple):
    start: datetime
    span: timedelta

    def extent(self, start: datetime, end: datetime | None) -> tuple[float, float]:
        """The left edge and the width of the part of a time that is on the axis."""
        left = min(1.0, max(0.0, (start - self.start) / self.span))
        return left, (1.0 if end is None else min(1.0, max(left, (end - self.start) / self.span))) - left

    @property
    def ticks(self) -> list[tuple[float, str]]:
        step_h = next(hours for hours in (1, 2, 3, 6, 12) if self.span <= 5.5 * hours * _HOUR)
        whole = self.start.replace(minute=0, second=0, microsecond=0)
        times = (whole + hours * _HOUR for hours in range(1, self.span // _HOUR + 1))
        ticks = [((time - self.start) / self.span, time) for time in times if time.hour % step_h == 0]
        return [(at, f"{time:{'%H:%M' if time.hour else '%a'}}") for at, time in ticks if 0.04 < at < 0.96]


def lanes_of(futures: Sequence[Future], now: datetime, legend: Legend) -> tuple[Axis, list[Lane]]:
    """The axis is about as long as the shortest future, so that most strips fill it."""
    reach = min((future.events[-1].start - now for future in futures), default=_HOUR)
    axis = Axis(now, _HOUR * next((hours for hours in _SPANS_H if hours * _HOUR >= reach), _SPANS_H[-1]))
    return axis, [_lane(future, axis, legend) for future in futures]


def _lane(future: Future, axis: Axis, legend: Legend) -> Lane:
    blocks, steps, now = [], [], axis.start
    for event in (future.current, *future.events):
        caption, place = legend.caption(event), event.place and legend.name(event.place)
        steps.append(f"{clock(event.start, now)} {caption}" + f" ({place})" * (place not in (None, caption)))
        # The last event is only known to start, so it is drawn as a beginning.
        left, width = axis.extent(event.start, event.end or event.start + axis.span / 12)
        if width:
            blocks.append(Block(left, width, legend.look(event.type), caption, steps[-1], fades=event.end is None))
    moments = [
        Block(*axis.extent(start, end), "", name, f"{clock(start, now)} to {clock(end, start)}")
        for name, start, end in future.moments
    ]
    return Lane(future.probability, blocks, steps, moments)
