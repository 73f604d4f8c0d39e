"""An evaluation's results as a page, and as lines for the terminal."""

from collections.abc import Mapping
from typing import Any

from wherenext.cli.pages.page import counted, render
from wherenext_trainer.evaluation import plots
from wherenext_trainer.evaluation.tasks import AGAINST, BUNDLE, FREQUENCY, MARKOV, TASKS, USUAL_LENGTH, Measure

_BASELINES = {MARKOV: "Markov chain", FREQUENCY: "Commonest", USUAL_LENGTH: "Usual length"}


def page_of(results: Mapping[str, Any]) -> str:
    return render(
        "evaluation.html",
        "wherenext_trainer.evaluation",
        results=results,
        tasks=TASKS,
        names=_names(results),
        plots=plots,
        score=_score,
        interval=_interval,
        best_baseline=_best_baseline,
    )


def lines_of(results: Mapping[str, Any]) -> list[str]:
    lines, names = [], _names(results)
    width = max(map(len, names.values()))
    for task, result in results["tasks"].items():
        amount = f"{counted(result['questions'], 'question')}, {counted(result['people'], 'person', 'people')}"
        lines.append(f"{TASKS[task].title}: {amount}")
        for method, own in result["methods"].items():
            estimates = ((measure, own["scores"][measure.name]) for measure in TASKS[task].measures)
            cells = (
                f"{one.name} {_score(found['value'], one):>5} {_interval(found, one):<16}" for one, found in estimates
            )
            lines.append(f"  {names[method]:<{width}}  {'  '.join(cells)}".rstrip())
    return lines


def _names(results: Mapping[str, Any]) -> dict[str, str]:
    names = {method: results[method]["name"] for method in (BUNDLE, AGAINST) if results[method]}
    if names.get(AGAINST) == names[BUNDLE]:
        names[AGAINST] += " (against)"
    return names | _BASELINES


def _score(value: float, measure: Measure, sign: str = "") -> str:
    return f"{value:{sign}.{1 if measure.is_share else 3}f}"


def _interval(estimate: Mapping[str, Any], measure: Measure, sign: str = "") -> str:
    if estimate["interval"] is None:
        return ""
    return "({} to {})".format(*(_score(value, measure, sign) for value in estimate["interval"]))


def _best_baseline(methods: Mapping[str, Any], measure: Measure) -> str:
    scores = {method: methods[method]["scores"][measure.name]["value"] for method in _BASELINES if method in methods}
    return (max if measure.is_share else min)(scores, key=scores.__getitem__)
