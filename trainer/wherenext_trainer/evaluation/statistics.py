"""From tallies to scores. An interval comes from resampling whole people, as one person's answers hang together."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np

from wherenext.timeline.rows import Table
from wherenext_trainer.evaluation.replay import PLACE_CLASSES
from wherenext_trainer.evaluation.tally import BINS, FROM_DAYS, NO_ANSWER, Sheet, Tally
from wherenext_trainer.evaluation.tasks import BUNDLE, TASKS, Measure

RESAMPLES = 2000
MAX_CLASSES = 12
REST = "(the rest)"
_CLAIMS = 3 * BINS

Json = dict[str, Any]


class Totals:
    """Everyone's tallies added up, and for each person just enough to resample them."""

    def __init__(self) -> None:
        self._tallies: dict[str, dict[str, Tally]] = defaultdict(dict)
        self._people: dict[tuple[str, str], dict[str, Table]] = defaultdict(dict)

    def add(self, person: str, sheet: Sheet) -> None:
        for (task, method), tally in sheet.tallies.items():
            total = self._tallies[task].setdefault(method, Tally(np.zeros_like(tally.sums)))
            total.sums += tally.sums
            total.claims += tally.claims
            total.confusion.update(tally.confusion)
            people = self._people[task, method]
            people[person] = people.get(person, 0) + np.append(tally.sums.sum(axis=0), tally.claims)

    def summary(self, seed: int) -> Json:
        """The results of each task that had a question, as JSON-ready values."""
        return {task: self._task(task, seed) for task in TASKS if task in self._tallies}

    def _task(self, task: str, seed: int) -> Json:
        tallies, measures = self._tallies[task], TASKS[task].measures
        rows = np.array([list(self._people[task, method].values()) for method in tallies])
        people, questions = rows.shape[1], rows[0, :, 0]
        sums = np.concatenate([rows.sum(axis=1)[np.newaxis], _resampled(rows, seed)])
        scores = {method: _scores(sums[:, index], measures) for index, method in enumerate(tallies)}
        methods = {}
        for method, tally in tallies.items():
            methods[method] = {
                "scores": {name: _estimate(values) for name, values in scores[method].items()},
                "by_days_of_history": _by_history(tally.sums, measures),
                "calibration": _calibration(tally.claims),
            }
            if method != BUNDLE:
                differences = {name: scores[BUNDLE][name] - scores[method][name] for name, *_ in measures}
                methods[method]["bundle_minus_this"] = {name: _estimate(gap) for name, gap in differences.items()}
        confusion = _confusion(tallies[BUNDLE].confusion, PLACE_CLASSES if task == "places" else ())
        return {"questions": int(questions.sum()), "people": people, "methods": methods, "confusion": confusion}


def _resampled(rows: Table, seed: int) -> Table:
    """Sums over people drawn with replacement, the same ones for every method. One person gives none."""
    people, random = rows.shape[1], np.random.default_rng(seed)
    draws = (
        np.bincount(random.integers(people, size=people), minlength=people) for _ in range(RESAMPLES * (people > 1))
    )
    return np.reshape([times @ rows for times in draws], (-1, len(rows), rows.shape[2]))


def _scores(sums: Table, measures: Sequence[Measure]) -> dict[str, Table]:
    """Each score for each row of sums. The calibration error is the mean distance of claims from what came true."""
    scores = {
        measure.name: (100 if measure.is_share else 1) * sums[:, column] / sums[:, 0]
        for column, measure in enumerate(measures, 1)
    }
    count, claimed, held = sums[:, -_CLAIMS:].reshape(-1, BINS, 3).T
    if count[:, 0].any():
        scores["calibration_error"] = 100 * np.abs(claimed - held).sum(axis=0) / np.maximum(1, count.sum(axis=0))
    return scores


def _estimate(values: Table) -> Json:
    """The first value, with the middle 95% of the others."""
    interval = np.percentile(values[1:], [2.5, 97.5]).round(4).tolist() if len(values) > 1 else None
    return {"value": round(float(values[0]), 4), "interval": interval}


def _by_history(sums: Table, measures: Sequence[Measure]) -> list[Json]:
    bands = []
    for first, stop, (count, *totals) in zip(FROM_DAYS, [*FROM_DAYS[1:], None], sums.tolist(), strict=True):
        if count:
            means = zip(measures, np.divide(totals, count).tolist(), strict=True)
            scores = {measure.name: round((100 if measure.is_share else 1) * mean, 4) for measure, mean in means}
            bands.append({"from_days": first, "to_days": stop, "questions": int(count), **scores})
    return bands


def _calibration(claims: Table) -> list[Json]:
    return [
        {"claims": int(count), "claimed": round(100 * claimed / count, 2), "held": round(100 * held / count, 2)}
        for count, claimed, held in claims.tolist()
        if count
    ]


def _confusion(pairs: Counter[tuple[str, str]], order: Sequence[str]) -> Json | None:
    """A row for each truth and a column for each first guess. Classes beyond the commonest are put together."""
    if not pairs:
        return None
    sizes, guessed = Counter[str](), {guess for _, guess in pairs}
    for (truth, _), count in pairs.items():
        sizes[truth] += count
    present = sizes.keys() | guessed
    labels = [label for label in order if label in present] or sorted(
        present, key=lambda label: (-sizes[label], label == NO_ANSWER, label)
    )
    if len(labels) > MAX_CLASSES:
        labels = [*labels[: MAX_CLASSES - 1], REST]
    indices, counts = {label: index for index, label in enumerate(labels)}, np.zeros((len(labels), len(labels)), int)
    for (truth, guess), count in pairs.items():
        counts[indices.get(truth, -1), indices.get(guess, -1)] += count
    return {"labels": labels, "counts": counts.tolist()}
