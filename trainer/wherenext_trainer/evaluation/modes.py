"""Scores travel modes: each labelled trip's fixes go to a new engine, which has to find the mode by itself."""

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from datetime import UTC, date, datetime, timedelta

from wherenext.bundle import Bundle
from wherenext.engine import Engine
from wherenext.observations import Fixes, History
from wherenext.results import Guess
from wherenext.timeline.settings import DAY_S
from wherenext.timeline.words import standard_type
from wherenext_trainer.evaluation.baselines import Succession
from wherenext_trainer.evaluation.marks import LabelledTrip
from wherenext_trainer.evaluation.tally import Sheet
from wherenext_trainer.evaluation.tasks import BUNDLE


def with_standard_modes(trips: Sequence[LabelledTrip], bundle: Bundle) -> Iterator[LabelledTrip]:
    """A label that is no mode, such as "still", is left out."""
    for trip in trips:
        if mode := standard_type(bundle.event_types.by_name.get(trip.mode, trip.mode), trip=True):
            yield trip._replace(mode=mode)


def score_modes(
    trips: Sequence[LabelledTrip], bundle: Bundle, crowd: Succession, since: date | None, sheet: Sheet
) -> None:
    """The baselines see the labels of the person's earlier trips, and no fix."""
    earlier = Succession()
    for mode, fixes in with_standard_modes(trips, bundle):
        if datetime.fromtimestamp(fixes.time[0], UTC).date() >= (since or date.min):
            days = (fixes.time[0] - trips[0].fixes.time[0]) / DAY_S
            for method, guesses in ({BUNDLE: _main_mode(fixes, bundle)} | earlier.guesses(1, crowd)).items():
                sheet.choice("modes", method, days, guesses, mode)
        earlier.add(mode)


def _main_mode(fixes: Fixes, bundle: Bundle) -> list[Guess]:
    """The mode of the most time, which comes with no probability. It is empty if no trip was found."""
    engine, times = Engine(bundle=bundle, tz=UTC), defaultdict[str, timedelta](timedelta)
    engine.add_history(History(fixes))
    for event in engine.timeline():
        if event.kind == "trip" and event.type:
            times[bundle.event_types.by_name[event.type]] += event.end - event.start
    return [Guess(max(times, key=times.__getitem__), math.nan)] if times else []
