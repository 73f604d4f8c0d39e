"""`wherenext-trainer train`, `starter` and `convert`. Keras and the rest load only once the arguments are good."""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import replace
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

from wherenext.bundle import Bundle, load_bundle
from wherenext.cli.terminal import note, progress_bars
from wherenext.errors import InputError
from wherenext.timeline.clock import parse_zone
from wherenext.venues import load_venues
from wherenext_converters.writer import to_bytes, write_bundle
from wherenext_trainer.commands.backend import check_backend, choose_backend, native_logs_hidden
from wherenext_trainer.commands.options import Dask, Data, Jobs, Seed, SettingsFile, VenueFile, Zone, require
from wherenext_trainer.commands.outputs import check_outside
from wherenext_trainer.dataset.census import check_standard
from wherenext_trainer.dataset.people import Recipe, Source, sources_in
from wherenext_trainer.draft import SUFFIX, Draft, read_draft, write_draft
from wherenext_trainer.starter import starter_sources

_LARGE_VISITS = 50_000

Out = Annotated[Path, Option(metavar="FILE", help=f"The bundle to write, or a {SUFFIX} file to convert elsewhere.")]


def train(
    data: Data,
    out: Out,
    base: Annotated[Path | None, Option(metavar="BUNDLE", help="What to start from. By default, the starter.")] = None,
    seed: Seed = 0,
    settings: SettingsFile = None,
    tz: Zone = None,
    venues: VenueFile = None,
    stands_for: Annotated[
        list[str] | None, Option(metavar="OWN=STANDARD", help="What a type of your own is like, such as gym=leisure.")
    ] = None,
    jobs: Jobs = None,
    dask: Dask = None,
) -> None:
    """Train each model that the data supports, and take the others from the base."""
    check_backend()
    _check_out(out)
    start, zone = load_bundle(base), parse_zone(tz)
    likes = {own: standard for own, _, standard in (pair.rpartition("=") for pair in stands_for or [])}
    if "" in likes:
        raise InputError("write --stands-for as OWN=STANDARD, such as gym=leisure")
    check_standard(likes)
    if venues:
        load_venues(venues)
    recipe = Recipe(start.settings, zone, {**start.event_types.by_name, **likes}, venues and venues.absolute())
    sources = sources_in(data, zone)
    check_outside(out, data)
    _train(sources, recipe, start, out, seed, settings, jobs, dask, _stamps([*data, *filter(None, [venues])]))


def starter(
    out: Out,
    people: Annotated[int, Option(min=50)] = 6000,
    seed: Seed = 0,
    settings: SettingsFile = None,
    jobs: Jobs = None,
    dask: Dask = None,
) -> None:
    """Train a bundle from nothing on simulated people, as the one that ships with wherenext was."""
    check_backend()
    _check_out(out)
    _train(starter_sources(people, seed), Recipe(), None, out, seed, settings, jobs, dask, [people])


def convert(
    draft: Annotated[Path, Argument(help=f"What `train --out NAME{SUFFIX}` wrote.")],
    out: Annotated[Path, Option(metavar="FILE", help="The bundle to write.")],
) -> None:
    """Turn a draft from another machine into a bundle. This is the only step that needs TensorFlow."""
    require("keras", "tensorflow")
    _check_out(out)
    os.environ["KERAS_BACKEND"] = "tensorflow"
    _convert(read_draft(draft), out)


def _check_out(out: Path) -> None:
    if out.suffix != SUFFIX and not find_spec("tensorflow"):
        raise InputError(
            f"converting needs TensorFlow: write --out {out.with_suffix(SUFFIX)}, and `convert` it elsewhere"
        )
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"cannot write {out}: it must be a file in a folder that exists and can be written to")
    if out.is_file() and out.stat().st_size and out.suffix not in (".wnb", SUFFIX):
        raise InputError(f"{out} exists, and only a .wnb file is replaced")


def _stamps(paths: Iterable[Path]) -> list[object]:
    """What shows that a file has changed since a run was interrupted."""
    files = (file for path in paths for file in (sorted(path.rglob("*")) if path.is_dir() else [path]))
    return [(str(file.absolute()), file.stat().st_size, file.stat().st_mtime_ns) for file in files if file.is_file()]


def _train(
    sources: Sequence[Source],
    recipe: Recipe,
    base: Bundle | None,
    out: Path,
    seed: int,
    settings_file: Path | None,
    jobs: int | None,
    dask: str | None,
    stamps: list[object],
) -> None:
    from wherenext_trainer.dataset.preparation import prepare
    from wherenext_trainer.dataset.workers import workers
    from wherenext_trainer.job import Job, Stopwatch, work_folder
    from wherenext_trainer.settings import read_settings

    settings, asked_for = read_settings(settings_file), os.environ.get("KERAS_BACKEND")
    recipe = recipe._replace(settings=replace(recipe.settings, **settings.timeline))
    fingerprint = hashlib.sha256(repr((stamps, recipe, seed, settings, asked_for, base and to_bytes(base))).encode())
    with work_folder(out.with_name(f"{out.name}.work"), fingerprint.hexdigest(), note) as folder:
        with native_logs_hidden(), progress_bars() as show:
            job = Job(folder, settings, seed, stopwatch := Stopwatch(show), note)
            with workers(jobs, dask):
                dataset = prepare(sources, recipe, base, job)
            backend = choose_backend(large=dataset.amounts["visits"] >= _LARGE_VISITS)
            from wherenext_trainer import training

            draft = training.train(dataset, recipe.settings, base, job)
        print(f"Trained on {', '.join(draft.bundle.card['devices'])}. {stopwatch}")
        if out.suffix == SUFFIX:
            write_draft(draft, out)
            print(f"Wrote {out}. Where TensorFlow is: wherenext-trainer convert {out} --out {out.with_suffix('.wnb')}")
        elif backend == "tensorflow" and not settings.mixed_precision:
            _convert(draft, out)
        else:  # Keras keeps its backend and precision for the life of a process.
            write_draft(draft, path := folder / f"trained{SUFFIX}")
            if failed := subprocess.call([sys.executable, "-m", "wherenext_trainer", "convert", path, "--out", out]):
                raise Exit(failed)


def _convert(draft: Draft, out: Path) -> None:
    with native_logs_hidden():
        from wherenext_trainer import conversion

        bundle = conversion.convert(draft)
    write_bundle(bundle, out)
    for name, facts in bundle.card["trained"].items():
        print(
            f"{name}: trained on {facts['examples']:,} examples, validation loss {facts['validation_loss']}, "
            f"{facts['int8_accuracy']:.1f}% right as int8 and {facts['float_accuracy']:.1f}% as float"
        )
    for name in bundle.card["from_base"]:
        print(f"{name}: taken from the base, as the data has too little for it")
    print(f"Wrote {out} ({out.stat().st_size / 1000:,.0f} kB) from {bundle.card['people']:,} people.")
