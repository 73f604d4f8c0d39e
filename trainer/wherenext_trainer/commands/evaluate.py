"""`wherenext-trainer evaluate`. It runs bundles through the SDK, and so needs neither Keras nor TensorFlow."""

import json
import tempfile
from datetime import datetime
from enum import StrEnum
from importlib.metadata import version
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from wherenext.bundle import Bundle
from wherenext.cli.options import BundleFile
from wherenext.cli.terminal import note, plain, progress_bars
from wherenext.errors import InputError
from wherenext.readers import parts_of
from wherenext.timeline.clock import parse_zone
from wherenext.venues import load_venues
from wherenext_trainer.commands.options import Dask, Data, Jobs, Seed, VenueFile, Zone, require
from wherenext_trainer.commands.outputs import check_folder, write_folder
from wherenext_trainer.evaluation.tasks import AGAINST, BUNDLE

_STARTER = "starter"


class TaskGroup(StrEnum):
    PLACES = "places"
    CATEGORIES = "categories"
    EVENTS = "events"
    LIFESTYLES = "lifestyles"
    MODES = "modes"


def evaluate(
    data: Data,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for evaluation.json and evaluation.html.")],
    bundle: BundleFile = None,
    against: Annotated[str | None, Option(metavar="FILE", help=f"A bundle to compare with, or '{_STARTER}'.")] = None,
    history: Annotated[
        list[Path] | None, Option(metavar="PATH", help="Earlier data, such as the training set. It is not scored.")
    ] = None,
    since: Annotated[
        datetime | None, Option(formats=["%Y-%m-%d"], metavar="DATE", help="Score only from this day on.")
    ] = None,
    task: Annotated[list[TaskGroup] | None, Option(help="By default, each that the data allows.")] = None,
    seed: Seed = 0,
    tz: Zone = None,
    venues: VenueFile = None,
    jobs: Jobs = None,
    dask: Dask = None,
) -> None:
    """Replay held-out histories through the SDK, and score a bundle beside counting baselines."""
    require("joblib", *["distributed"] * bool(dask))
    from wherenext_trainer.dataset.workers import workers
    from wherenext_trainer.evaluation.examiner import Examiner
    from wherenext_trainer.evaluation.presentation import lines_of, page_of
    from wherenext_trainer.evaluation.run import examine_all
    from wherenext_trainer.evaluation.statistics import RESAMPLES

    files = {BUNDLE: bundle and bundle.absolute()}
    if against:
        files[AGAINST] = None if against == _STARTER else Path(against).absolute()
    wanted, first_day = frozenset(map(str, task or TaskGroup)), since.date() if since else None
    examiner = Examiner(files, wanted, parse_zone(tz), venues and venues.absolute(), first_day)
    bundles = {method: _described(examiner.bundle(method), path) for method, path in files.items()}
    if venues:
        load_venues(venues)
    held_out, earlier = _parts(data), _parts(history or [])
    if both := {path.resolve() for path in held_out} & {path.resolve() for path in earlier}:
        raise InputError(f"{min(both)} is both held out and --history: to score only its later part, pass --since")
    check_folder(out, [*data, *(history or [])])
    with tempfile.TemporaryDirectory() as folder, progress_bars() as show, workers(jobs, dask):
        outcome = examine_all(held_out, earlier, examiner, Path(folder), show)
    if not (tasks := outcome.totals.summary(seed)):
        lack = "that takes a scored place or category after another stay, stays with trips, or fixes with their mode"
        raise InputError(f"nothing to score: {outcome.skipped[0] if outcome.skipped else lack}")
    for cause in outcome.skipped:
        note(f"Skipped {cause}")
    results = {
        "wherenext": version("wherenext"),
        BUNDLE: bundles[BUNDLE],
        AGAINST: bundles.get(AGAINST),
        "data": [path.absolute().name for path in data],
        "history": [path.absolute().name for path in history or []],
        "since": first_day and first_day.isoformat(),
        "people": outcome.people,
        "people_with_history": outcome.with_history,
        "skipped": outcome.skipped,
        "seed": seed,
        "resamples": RESAMPLES,
        "tasks": tasks,
    }
    print("\n".join(map(plain, lines_of(results))))
    write_folder(
        out, {"evaluation.json": json.dumps(results, indent=1, allow_nan=False), "evaluation.html": page_of(results)}
    )
    if history:
        print(f"Earlier history was found for {outcome.with_history:,} of {outcome.people:,} people.")
    print(f"Wrote {out / 'evaluation.html'} and {out / 'evaluation.json'}.")


def _parts(paths: list[Path]) -> list[Path]:
    return list(dict.fromkeys(part.absolute() for path in paths for part in parts_of(path)))


def _described(bundle: Bundle, path: Path | None) -> dict[str, Any]:
    """JSON has no NaN or infinity, which a loss may be."""
    curves = {name: facts["curve"] for name, facts in bundle.card.get("trained", {}).items() if facts.get("curve")}
    finite = json.loads(json.dumps(curves), parse_constant=lambda _: None)
    return {"name": path.name if path else "the starter", "learning_curves": finite}
