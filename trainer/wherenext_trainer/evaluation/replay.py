"""Tells engines one person's events as an app would, and asks about each before it is revealed."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from datetime import date, datetime, timedelta
from itertools import pairwise

from wherenext.bundle import Bundle
from wherenext.engine import Engine
from wherenext.results import Guess
from wherenext.timeline.taxonomy import high_level
from wherenext_trainer.evaluation.baselines import EventCounts, Succession
from wherenext_trainer.evaluation.steps import Step
from wherenext_trainer.evaluation.tally import NEW, Sheet
from wherenext_trainer.evaluation.tasks import BUNDLE, USUAL_LENGTH

# Places are different for each person, so their confusion is by how much the person has been there so far.
PLACE_CLASSES = ("most visited", "second", "third", "other top ten", "seldom visited", NEW)
_DAY = timedelta(days=1)
_GUESSES = 6  # Five, and "new".


class Replay:
    """`bundles` are by method. `wanted` holds the groups of tasks to ask about."""

    def __init__(
        self, bundles: Mapping[str, Bundle], crowd: EventCounts, wanted: Collection[str], sheet: Sheet
    ) -> None:
        self._engines = {method: Engine(bundle=bundle) for method, bundle in bundles.items()}
        self._types, self._crowd, self._wanted, self._sheet = bundles[BUNDLE].event_types, crowd, wanted, sheet
        self._events, self._places, self._lows, self._highs = EventCounts(), Succession(), Succession(), Succession()
        self._noons: dict[date, tuple[float, list[Guess]]] = {}

    def run(self, steps: Sequence[Step], scored: Sequence[bool]) -> None:
        """A question counts if the event that answers it is scored. For an event's end, that is the next event."""
        # Among visits with no trips between them, the type and the end of "the next event" mean something else.
        asks_events = "events" in self._wanted and any(step.is_trip for step in steps)
        next_stays = dict(pairwise(index for index, step in enumerate(steps) if not step.is_trip))
        for index, step in enumerate(steps):
            self._begin(step)
            days = (step.start - steps[0].start) / _DAY
            is_due = index + 1 < len(steps) and scored[index + 1]
            if asks_events and is_due and not step.cut_short:
                self._ask_events(step, steps[index + 1], days)
            if "lifestyles" in self._wanted and is_due:
                self._ask_at_noons(step, steps[0].start)
            self._end(step)
            if (following := next_stays.get(index)) and scored[following]:
                self._ask_stays(steps[following], step.end or step.start, days)
        if self._noons:
            self._settle_days(steps[0].start.date(), steps[-1].end or steps[-1].start)

    def _begin(self, step: Step) -> None:
        for engine in self._engines.values():
            told = step.told
            # The other bundle may not know this one's own types.
            for name in ("mode", "type"):
                if name in told and told[name] not in engine.bundle.event_types.by_name:
                    told = told | {name: self._types.by_name.get(told[name], told[name])}
            if step.is_trip:
                engine.add_trip(step.start, **told)
            else:
                engine.add_visit(step.start, **told)
        self._events.types.add(step.type)
        if not step.is_trip:
            category = step.told.get("category")
            self._places.add(step.told.get("place"))
            self._lows.add(category)
            self._highs.add(category and high_level(category))

    def _end(self, step: Step) -> None:
        if step.end:
            for engine in self._engines.values():
                engine.end_event(step.end)
        self._events.lengths.add(step)
        if step.cut_short:
            self._events.types.add(None)

    def _ask_events(self, step: Step, following: Step, days: float) -> None:
        answers = {method: self._next_type(engine, step.start) for method, engine in self._engines.items()}
        for method, guesses in (answers | self._events.types.guesses(1, self._crowd.types)).items():
            self._sheet.choice("events", method, days, guesses, following.type)
        if length_s := step.length_s:
            for method, engine in self._engines.items():
                ends = engine.ends_at(step.start) or ()
                self._sheet.length(method, days, [(end - step.start).total_seconds() for end in ends], length_s)
            self._sheet.length(
                USUAL_LENGTH, days, self._events.lengths.quantiles_s(step, self._crowd.lengths), length_s
            )

    def _next_type(self, engine: Engine, now: datetime) -> list[Guess]:
        """In the types of the bundle under test, so that two bundles meet the same truth."""
        (guess,), own, types = engine.next_events(1, now), engine.bundle.event_types, self._types
        if (name := guess.value or "") in types.by_name:
            return [guess]
        is_trip = own.is_trip[own.names.index(name)]
        return [guess._replace(value=types.names[types.index(own.by_name[name], trip=is_trip)])]

    def _ask_stays(self, following: Step, now: datetime, days: float) -> None:
        def ask(
            task: str,
            truth: str,
            counts: Succession,
            question: Callable[[Engine], list[Guess]],
            label: Callable[[str], str] = str,
        ) -> None:
            answers = {method: question(engine) for method, engine in self._engines.items()}
            for method, guesses in (answers | counts.guesses(5)).items():
                self._sheet.choice(task, method, days, guesses, truth, is_new=truth not in counts.totals, label=label)

        if "places" in self._wanted and (place := following.told.get("place")):
            classes = _place_classes(self._places.totals)
            ask("places", place, self._places, lambda engine: engine.next_places(_GUESSES, now), classes)
        if "categories" in self._wanted and (low := following.told.get("category")):
            high = high_level(low)
            ask("categories_low", low, self._lows, lambda engine: engine.next_categories(_GUESSES, "low", now))
            ask("categories_high", high, self._highs, lambda engine: engine.next_categories(_GUESSES, "high", now))

    def _ask_at_noons(self, step: Step, began: datetime) -> None:
        for noon in _noons_during(step):
            if guesses := self._engines[BUNDLE].lifestyle(noon.date(), noon):
                self._noons[noon.date()] = (noon - began) / _DAY, guesses[:1]

    def _settle_days(self, first: date, now: datetime) -> None:
        """Hold what was said at each noon against the name of the whole day."""
        earlier = Succession()
        for day in (first + number * _DAY for number in range((now.date() - first).days)):
            truth = next((guess.value for guess in self._engines[BUNDLE].lifestyle(day, now)), None)
            if truth and day in self._noons and earlier.totals:
                days, at_noon = self._noons[day]
                for method, guesses in ({BUNDLE: at_noon} | earlier.guesses(1)).items():
                    self._sheet.choice("lifestyles", method, days, guesses, truth)
            earlier.add(truth)


def _noons_during(step: Step) -> Iterator[datetime]:
    noon = step.start.replace(hour=12, minute=0, second=0, microsecond=0)
    while step.end and noon < step.end:
        if noon >= step.start:
            yield noon
        noon += _DAY


def _place_classes(visits: Counter[str]) -> Callable[[str], str]:
    ranks = {place: min(rank, 3) for rank, (place, _) in enumerate(visits.most_common(10))}
    return lambda place: PLACE_CLASSES[ranks.get(place, 4 if place in visits else 5)]
