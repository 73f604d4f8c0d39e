"""A study's results as CSV files, and as one Markdown page."""

import csv
import io
from collections.abc import Iterable, Sequence

import numpy as np

from wherenext_trainer.lifestyles.evaluation import MEASURES, Scores
from wherenext_trainer.lifestyles.study import Study

Rows = list[Sequence[object]]  # The first is the heading.

_LEVEL = 0.05


def csv_files(study: Study) -> dict[str, str]:
    """By file name. People are numbered, and no file has a position or a user id."""
    cohort, ranking = study.cohort, study.ranking
    people = np.unique(cohort.people, return_inverse=True)[1] + 1
    names = [study.lifestyles[label].name for label in study.found.labels[cohort.days]]
    experiments = {"five folds": study.new_days, "new people": study.new_people}
    tables: dict[str, Rows] = {
        "lifestyles": [
            ("name", "description", "share", *map(str, range(24))),
            *((one.name, one.description, one.share, *one.typical_day) for one in study.lifestyles),
        ],
        "days": [("person", "date", "lifestyle"), *zip(people, cohort.dates.astype("M8[D]"), names, strict=True)],
        "index": [
            ("lifestyles", "Calinski-Harabasz"),
            *((count, f"{at:.1f}") for count, at in study.found.curve.items()),
        ],
        "five_folds": _means(study.new_days),
        "new_people": _means(study.new_people),
        "folds": [
            ("experiment", "model", "fold", *MEASURES),
            *(
                (experiment, model, number, *_percent(row))
                for experiment, scores in experiments.items()
                for model, rows in scores.items()
                for number, row in enumerate(rows, 1)
            ),
        ],
        "nemenyi": [
            ("model", "mean rank", *ranking.ranks),
            *(
                (model, f"{mean:.2f}", *(f"{p_value:.3g}" for p_value in row))
                for (model, mean), row in zip(ranking.ranks.items(), ranking.pairs, strict=True)
            ),
        ],
    }
    return {f"{name}.csv": _csv(rows) for name, rows in tables.items()}


def summary(study: Study) -> str:
    cohort, ranking, labels = study.cohort, study.ranking, study.found.labels
    best = min(ranking.ranks, key=ranking.ranks.__getitem__)
    p_values = dict(zip(ranking.ranks, ranking.pairs[list(ranking.ranks).index(best)], strict=True))
    alike = [model for model, p_value in p_values.items() if p_value >= _LEVEL and model != best]
    lifestyles = ((one.name, f"{one.share:.1%}", one.description) for one in study.lifestyles)
    parts = (
        "# Lifestyles",
        f"{len(np.unique(cohort.people)):,} people, {len(cohort.fortnights):,} fortnights, {len(cohort.days):,} days, "
        f"{len(labels):,} of them unique. The largest of {len(study.lifestyles)} lifestyles has "
        f"{np.bincount(labels).max() / len(labels):.1%} of the unique days.",
        _markdown([("Lifestyle", "Days", "Typical day"), *lifestyles]),
        "## New days: five folds over the unique days",
        _markdown(_means(study.new_days)),
        "## New people: each left out in turn",
        _markdown(_means(study.new_people)),
        f"Friedman's test of accuracy on new people: chi-squared {ranking.statistic:.1f}, p = {ranking.p_value:.2g}. "
        f"{best} ranks first, at {ranking.ranks[best]:.2f} on average. Nemenyi's test at {_LEVEL:.0%} cannot tell it "
        f"from: {', '.join(alike) or 'none of the others'}.",
    )
    return "\n\n".join(parts) + "\n"


def _means(scores: Scores) -> Rows:
    return [("model", *MEASURES), *((model, *_percent(np.nanmean(rows, axis=0))) for model, rows in scores.items())]


def _percent(shares: Iterable[float]) -> list[str]:
    return [f"{100 * share:z.1f}" for share in shares]


def _csv(rows: Rows) -> str:
    csv.writer(text := io.StringIO(), lineterminator="\n").writerows(rows)
    return text.getvalue()


def _markdown(rows: Rows) -> str:
    lines = [f"| {' | '.join(map(str, row))} |" for row in rows]
    return "\n".join([lines[0], "|" + "---|" * len(rows[0]), *lines[1:]])
