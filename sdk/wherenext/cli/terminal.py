"""What both commands do at a terminal: one-line errors, notes and progress on standard error."""

import io
import logging
import os
import re
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import cast

import typer

from wherenext.errors import InputError, WherenextError

_CONTROLS = re.compile("[\x00-\x1f\x7f-\x9f]")


def new_app(description: str) -> typer.Typer:
    # Typer's own tracebacks would print local variables, which hold a person's positions.
    return typer.Typer(help=description, add_completion=False, no_args_is_help=True, pretty_exceptions_enable=False)


def run(app: typer.Typer) -> None:
    logging.basicConfig(format="%(message)s")
    cast(io.TextIOWrapper, sys.stdout).reconfigure(errors="replace")  # A place's name may not fit the locale.
    try:
        app()
    except WherenextError as error:
        sys.exit(f"error: {plain(str(error))}")


def plain(text: str) -> str:
    """A text from a user's file without the control characters that would steer the terminal."""
    return _CONTROLS.sub(" ", text)


def note(text: str) -> None:
    print(plain(text), file=sys.stderr)


def write_private(out: Path, text: str, *, force: bool, but_not: Path | None) -> None:
    """Write a file that only its owner can read, as it holds a person's history. `but_not` is their state."""
    if but_not and out.exists() and out.samefile(but_not):
        raise InputError(f"{out} is the state itself")
    try:
        with open(out, "wb" if force else "xb", opener=lambda path, flags: os.open(path, flags, 0o600)) as file:
            file.write(text.encode(errors="replace"))
    except FileExistsError:
        raise InputError(f"{out} exists: pass --force to replace it") from None
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None


@contextmanager
def progress_bars(*, wanted: bool = True) -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function that shows how much of a named job is done. It shows nothing unless a person is watching."""
    if not (wanted and sys.stderr.isatty()):
        yield lambda *_: None
        return
    from rich.console import Console
    from rich.progress import Progress, TaskID

    tasks: dict[str, TaskID] = {}
    with Progress(console=Console(stderr=True), transient=True) as bars:

        def show(job: str, done: int, total: int) -> None:
            if job not in tasks:
                tasks[job] = bars.add_task(job)
            bars.update(tasks[job], completed=done, total=total)

        yield show
