"""`wherenext-trainer simulate`."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Annotated, Literal

from typer import Option

from wherenext.cli.terminal import note, progress_bars
from wherenext.errors import InputError
from wherenext_trainer.commands.options import Seed
from wherenext_trainer.simulated_files import write_person
from wherenext_trainer.simulator import ROUTINES, simulate_person


def simulate(
    out: Annotated[Path, Option(metavar="DIR", help="A new or empty folder, for one file a person.")],
    people: Annotated[int, Option(min=1)] = 20,
    days: Annotated[int, Option(min=1, max=3660)] = 56,
    recording: Literal["phone", "diary", "logger", "check-ins", "prompts"] = "phone",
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
        write = partial(_write, out, days, recording, interval, routine, seed)
        with ProcessPoolExecutor() as pool, progress_bars() as show:
            for done, _ in enumerate(pool.map(write, range(people)), 1):
                show("Simulating", done, people)
    except OSError as error:
        raise InputError(f"cannot write to {out}: {error.strerror}") from None
    note(f"Wrote {people:,} people of {days} days to {out}.")


def _write(
    out: Path, days: int, recording: str, interval_s: float, routine: str | None, seed: int, number: int
) -> None:
    person = simulate_person(own_seed := seed << 32 | number, days, routine=routine)
    write_person(person, recording, own_seed, interval_s, out / f"{number:05}-{person.routine}.csv.gz")
