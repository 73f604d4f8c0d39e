"""The work on one file or one person, in a form that can be sent to another process or machine."""

import functools
from collections.abc import Sequence
from datetime import date, tzinfo
from pathlib import Path
from typing import NamedTuple

from wherenext.bundle import Bundle, load_bundle
from wherenext.errors import InputError
from wherenext.observations import History
from wherenext_trainer.dataset.people import Recipe
from wherenext_trainer.evaluation.baselines import EventCounts
from wherenext_trainer.evaluation.modes import score_modes, with_standard_modes
from wherenext_trainer.evaluation.replay import Replay
from wherenext_trainer.evaluation.steps import Step, steps_of
from wherenext_trainer.evaluation.subjects import Subject, earlier_than, joined, scored_steps, subjects_in
from wherenext_trainer.evaluation.tally import Sheet
from wherenext_trainer.evaluation.tasks import BUNDLE


class Examiner(NamedTuple):
    """`bundles` has the file of each method, with `None` for the starter. `wanted` holds groups of tasks."""

    bundles: dict[str, Path | None]
    wanted: frozenset[str]
    zone: tzinfo | None = None
    venues: Path | None = None
    since: date | None = None

    def bundle(self, method: str = BUNDLE) -> Bundle:
        path = self.bundles[method]
        return _loaded(path, path.stat().st_mtime_ns) if path and path.is_file() else load_bundle(path)

    def read(self, path: Path) -> list[Subject] | InputError:
        """Everyone in a file or folder, or why it cannot be read."""
        try:
            return subjects_in(path, self.zone)
        except InputError as error:
            return error

    def read_earlier(self, path: Path) -> tuple[list[Subject], EventCounts] | InputError:
        """The same for earlier history, with what the baselines learn from it about people in general."""
        if isinstance(subjects := self.read(path), InputError):
            return subjects
        counts = EventCounts()
        try:
            for subject in subjects:
                self._count(subject, counts)
        except InputError as error:
            return InputError(f"{path}: {error}")
        return subjects, counts

    def examine(self, subject: Subject, others: Sequence[History], crowd: EventCounts) -> Sheet | InputError:
        """Replay one person after their earlier history, or say why that cannot be done."""
        sheet = Sheet()
        try:
            if self.wanted - {"modes"}:
                earlier = earlier_than(subject, others)
                steps = self._steps(joined(earlier, subject.history))
                replay = Replay({method: self.bundle(method) for method in self.bundles}, crowd, self.wanted, sheet)
                replay.run(steps, scored_steps(steps, subject, earlier, self.since))
            if "modes" in self.wanted:
                score_modes(subject.labelled_trips(), self.bundle(), crowd.modes, self.since, sheet)
        except InputError as error:
            return InputError(f"the person {subject.name}: {error}")
        return sheet

    def _steps(self, history: History) -> list[Step]:
        bundle = self.bundle()
        person = Recipe(bundle.settings, self.zone, bundle.event_types.by_name, self.venues).person("", history)
        return list(steps_of(person, bundle.event_types)) if len(person.events) else []

    def _count(self, subject: Subject, counts: EventCounts) -> None:
        history = subject.history
        if "events" in self.wanted and (len(history.fixes) or any(event.mode for event in history.events)):
            for step in self._steps(history):
                counts.types.add(step.type)
                counts.lengths.add(step)
                if step.cut_short:
                    counts.types.add(None)
        for trip in with_standard_modes(subject.labelled_trips(), self.bundle()):
            counts.modes.add(trip.mode)
        counts.types.add(None)
        counts.modes.add(None)


@functools.lru_cache(maxsize=2)
def _loaded(path: Path, _changed_ns: int) -> Bundle:
    """A cluster's worker outlives a run, so the time of the file is part of the key."""
    return load_bundle(path)
