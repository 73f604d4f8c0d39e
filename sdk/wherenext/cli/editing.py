"""The subcommands that change a state: `label` and `forget`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from wherenext import arguments, jit
from wherenext.cli.loading import parse_time, resolve
from wherenext.cli.options import BundleFile, OwnState
from wherenext.cli.terminal import plain
from wherenext.engine import Engine
from wherenext.errors import InputError, StateError

Text = Annotated[str | None, Option(metavar="TEXT")]


def label(
    state: OwnState,
    place: Annotated[str | None, Argument(help="A place's id or name. With none, the places are listed.")] = None,
    name: Text = None,
    type: Annotated[str | None, Option(help="Such as home, work, school, shop, food or leisure.")] = None,
    category: Annotated[str | None, Option(metavar="PATH", help='Such as "Dining > Cafe".')] = None,
    merge: Annotated[str | None, Option(metavar="PLACE", help="Another place that is this one too.")] = None,
    visit: Annotated[str | None, Option(metavar="ID_OR_TIME", help="A stay's id, or a time during it.")] = None,
    purpose: Text = None,
    mood: Text = None,
    company: Text = None,
    bundle: BundleFile = None,
) -> None:
    """Say what a place or a visit is, or merge two places. An empty text removes a label."""
    of_place, of_visit = (
        {"name": name, "type": type, "category": category},
        {"purpose": purpose, "mood": mood, "company": company},
    )
    if (place is None) != all(text is None for text in (*of_place.values(), merge)):
        raise InputError("a PLACE goes with --name, --type, --category or --merge")
    if (visit is None) != all(text is None for text in of_visit.values()):
        raise InputError("--visit goes with --purpose, --mood or --company")
    with _opened(state, bundle, read_only=place is visit is None) as engine:
        # A call without labels only checks what it names. A merge cannot be undone, so it follows every check.
        if visit is not None:
            engine.label_visit(stay := _stay(engine, visit))
        if place is not None:
            if merge is not None:
                engine.label_place(merge)
                engine.label_place(place, type=type, category=category)
                engine.merge_places(place, merge)
            engine.label_place(place, **of_place)
            print(plain(f"Labelled {place}."))
        if visit is not None:
            engine.label_visit(stay, **of_visit)
            print(f"Labelled stay {stay}.")
        if place is visit is None:
            from wherenext.cli import text

            text.show_places(engine.places())


def forget(
    state: OwnState,
    place: Annotated[str | None, Option(help="A place's id or name.")] = None,
    start: Annotated[str | None, Option("--from", metavar="TIME")] = None,
    end: Annotated[str | None, Option("--to", metavar="TIME", help="The first moment to keep.")] = None,
    everything: Annotated[bool, Option("--everything")] = False,
    keep_days: Annotated[float | None, Option(min=0, help="From now on, keep only so many days. 0 keeps all.")] = None,
    yes: Annotated[bool, Option("--yes", help="Do not ask first.")] = False,
) -> None:
    """Erase a place, a time or everything from a state. It cannot be undone."""
    if (place is not None) + (start is not None or end is not None) + everything + (keep_days is not None) != 1:
        raise InputError("say what to forget, with one of --place, --from and --to, --everything or --keep-days")
    times = [None if text is None else parse_time(option, text) for option, text in (("--from", start), ("--to", end))]
    with _opened(state, None, read_only=False) as engine:
        before = _kept(engine)
        if not yes and sys.stdin.isatty():
            typer.confirm(f"Erase this from {state} for good?", abort=True)
        if keep_days is None:
            first, stop = (None if time is None else resolve(time, engine) for time in times)
            engine.forget(place, start=first, end=stop, everything=everything)
        else:
            engine.set_retention(keep_days or None)
        print(f"{state} held {before}, and now holds {_kept(engine)}.")


@contextmanager
def _opened(state: Path, bundle: Path | None, *, read_only: bool) -> Iterator[Engine]:
    if not state.exists():
        raise StateError(f"there is no state {state}: make one with `wherenext timeline FILE --state {state}`")
    jit.use_numba(not read_only and state.stat().st_size > 1 << 20)
    with Engine(state, bundle, read_only=read_only) as engine:
        yield engine


def _stay(engine: Engine, visit: str) -> int:
    if visit.isdecimal() and len(visit) < 9:  # Anything longer is Unix seconds.
        return int(visit)
    time = arguments.asked(resolve(parse_time("--visit", visit), engine))
    for event in engine.timeline()[::-1]:
        if event.kind == "stay" and event.start.timestamp() <= time <= event.end.timestamp() + 60 * event.check_in:
            return event.id
    raise InputError(f"there is no stay at {visit}")


def _kept(engine: Engine) -> str:
    return f"{sum(event.kind != 'gap' for event in engine.timeline()):,} events at {len(engine.places()):,} places"
