"""The `wherenext-trainer` command."""

import os
import sys
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, Option

from wherenext.bundle import Bundle, load_bundle
from wherenext.cli.terminal import new_app, note, progress_bars, run
from wherenext.errors import InputError, WherenextError
from wherenext.timeline.clock import parse_zone
from wherenext.timeline.settings import Settings
from wherenext_converters.writer import write_bundle
from wherenext_trainer.people import PersonTimeline, read_timelines, timeline_of
from wherenext_trainer.simulated_files import write_person
from wherenext_trainer.simulator import ROUTINES, simulate_person
from wherenext_trainer.starter import starter_histories

app = new_app("Make model bundles for wherenext.")

BundleOut = Annotated[Path, Option(metavar="FILE", help="The bundle to write.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]


def main() -> None:
    run(app)


@app.command()
def simulate(
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder, for one file a person.")],
    people: Annotated[int, Option(min=1)] = 20,
    days: Annotated[int, Option(min=1, max=3660)] = 56,
    recording: Literal["phone", "diary", "logger", "check-ins"] = "phone",
    interval: Annotated[float, Option(min=1, max=1200, help="Seconds between a phone's fixes.")] = 120,
    routine: Annotated[str | None, Option(help=f"One of {', '.join(ROUTINES)}. By default, a mix.")] = None,
    seed: Seed = 0,
) -> None:
    """Write simulated people's phone fixes or visit tables."""
    if routine not in (None, *ROUTINES):
        raise InputError(f"unknown routine {routine!r}: choose from {', '.join(ROUTINES)}")
    try:
        out.mkdir(parents=True, exist_ok=True)
        if any(out.iterdir()):
            raise InputError(f"{out} is not empty: training on it would mix these people with what is there")
        with progress_bars() as show:
            for number in range(people):
                own_seed = seed << 32 | number
                person = simulate_person(own_seed, days, routine=routine)
                write_person(person, recording, own_seed, interval, out / f"{number:05}-{person.routine}.csv.gz")
                show("Simulating", number + 1, people)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    note(f"Wrote {people:,} people of {days} days to {out}.")


@app.command()
def train(
    data: Annotated[list[Path], Argument(help="Visit tables, location files, or folders with one of them a person.")],
    out: BundleOut,
    base: Annotated[Path | None, Option(metavar="BUNDLE", help="What to start from. By default, the starter.")] = None,
    seed: Seed = 0,
    tz: Annotated[str | None, Option(metavar="ZONE", help="Everyone's zone, also of times that state none.")] = None,
    stands_for: Annotated[
        list[str] | None, Option(metavar="OWN=STANDARD", help="What a type of your own is like, such as gym=leisure.")
    ] = None,
) -> None:
    """Train each model that the data supports, and take the others from the base."""
    _check_can_train(out)
    start = load_bundle(base)
    likes = {own: standard for own, _, standard in (pair.rpartition("=") for pair in stands_for or [])}
    if "" in likes:
        raise InputError("write --stands-for as OWN=STANDARD, such as gym=leisure")
    likes = {**start.event_types.by_name, **likes}
    _train(list(read_timelines(data, start.settings, parse_zone(tz), likes)), start, out, seed, likes)


@app.command()
def starter(out: BundleOut, people: Annotated[int, Option(min=20)] = 6000, seed: Seed = 0) -> None:
    """Train a bundle from nothing on simulated people, as the one that ships with wherenext was."""
    _check_can_train(out)
    timelines = [timeline_of(history, Settings(), None, {}) for history in starter_histories(people, seed)]
    _train(timelines, None, out, seed, {})


def _check_can_train(out: Path) -> None:
    if not (find_spec("keras") and find_spec("tensorflow")):
        raise WherenextError('training needs Keras and TensorFlow: run pip install ".[train]" in the wherenext folder')
    if out.is_dir() or not os.access(out.parent, os.W_OK):
        raise InputError(f"cannot write {out}: it must be a file in a folder that exists and can be written to")
    if out.is_file() and out.stat().st_size and out.suffix != ".wnb":
        raise InputError(f"{out} exists, and only a .wnb file is replaced")


def _train(people: Sequence[PersonTimeline], base: Bundle | None, out: Path, seed: int, likes: dict[str, str]) -> None:
    with _native_logs_hidden(), progress_bars() as show:
        from wherenext_trainer import training

        bundle = training.train(people, base, seed=seed, stands_for=likes, report=show)
    write_bundle(bundle, out)
    for name, facts in bundle.card["trained"].items():
        print(f"{name}: trained on {facts['examples']:,} examples, validation loss {facts['validation_loss']}")
    for name in bundle.card["from_base"]:
        print(f"{name}: taken from the base, as the data has too little for it")
    print(f"Wrote {out} ({out.stat().st_size / 1000:,.0f} kB) from {bundle.card['people']:,} people.")


@contextmanager
def _native_logs_hidden() -> Iterator[None]:
    """TensorFlow's C++ side writes screens of notices whatever its log level. Python's own stream stays visible."""
    stream, saved = sys.stderr, os.dup(2)
    with tempfile.TemporaryFile() as log, os.fdopen(saved, "w") as sys.stderr:
        os.dup2(log.fileno(), 2)
        try:
            yield
        finally:
            os.dup2(saved, 2)
            sys.stderr = stream
