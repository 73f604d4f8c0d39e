"""Turns the files and the state named on the command line into an engine."""

import functools
from collections import Counter
from collections.abc import Sequence
from datetime import datetime
from pathlib import Path
from typing import NamedTuple

from wherenext import arguments, jit
from wherenext.cli.terminal import note, progress_bars
from wherenext.engine import Engine
from wherenext.errors import InputError
from wherenext.observations import GivenEvent, History
from wherenext.results import Event

_DETAILS = ("place", "lat", "lon", "category", "purpose", "mood", "company", "distance_m")
_BAR_FROM_BYTES = 20 << 20
_COMPILE_FROM_RECORDS = 20_000  # Plain Python is through fewer than this before Numba has loaded.


class Inputs(NamedTuple):
    """What a command was asked to read, and how."""

    paths: list[str] | None
    state: Path | None = None
    tz: str | None = None
    user: str | None = None
    bundle: Path | None = None
    venues: Path | None = None
    week_rollover: bool = False


def load(inputs: Inputs, at: str | None = None, *, may_be_empty: bool = False) -> tuple[Engine, float]:
    """An engine that has seen everything up to the time `at`, and that time. By default it is the last observation."""
    if not (inputs.paths or inputs.state):
        raise InputError("name one or more files, or a --state")
    asked, until = None if at is None else parse_time("--at", at), None
    jit.use_numba(False)
    # Without this, a file that cannot be read would leave a new, empty state behind.
    is_new = inputs.paths and not (inputs.state and inputs.state.exists())
    engine = Engine(
        None if is_new else inputs.state, inputs.bundle, inputs.tz, venues=inputs.venues, read_only=not inputs.paths
    )
    history = _read(inputs, engine)
    if is_new and inputs.state:
        engine = Engine(inputs.state, engine.bundle, inputs.tz, venues=engine.venues)
    with engine:
        skipped = Counter(engine.skipped)
        if inputs.paths:
            engine.add_history(history)
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in (Counter(engine.skipped) - skipped).items())
    if asked is not None:
        until = arguments.asked(resolve(asked, engine))
        engine = _replayed(engine, None if inputs.state else history, until)
    if (last_seen := engine.last_seen) is None:
        if may_be_empty:
            return engine, 0.0
        cause = (
            f"no record is usable: skipped {reasons}" if reasons else f"{inputs.state or 'the input'} holds no history"
        )
        raise InputError(f"nothing was observed by {at}" if at else cause)
    jit.use_numba(False)  # One forecast is done plain about as soon as its kernels would load, let alone compile.
    if reasons:
        note(f"Skipped: {reasons}.")
    return engine, last_seen.timestamp() if until is None else until


def parse_time(option: str, text: str) -> datetime | float:
    try:
        return datetime.fromisoformat(text) if "-" in text else float(text)
    except ValueError:
        raise InputError(f"{option} {text!r} is not a time: write it as 2026-03-10T17:30, or in Unix seconds") from None


def resolve(asked: datetime | float, engine: Engine) -> datetime | float:
    """A time without an offset is the person's local time, as the timeline has it then."""
    if not isinstance(asked, datetime) or asked.tzinfo:
        return asked
    edges = [edge for event in engine.timeline() for edge in (event.start, event.end)]
    nearest = min(edges, key=lambda edge: abs(edge.replace(tzinfo=None) - asked), default=None)
    return asked.replace(tzinfo=engine.zone or (nearest or datetime.now().astimezone()).tzinfo)


def _read(inputs: Inputs, engine: Engine) -> History:
    if not inputs.paths:
        return History()
    from wherenext.readers import read, size_of

    with progress_bars(wanted=(size_of(inputs.paths) or 0) > _BAR_FROM_BYTES) as show:
        progress = functools.partial(show, "Reading")
        history = read(
            inputs.paths, user=inputs.user, tz=engine.zone, progress=progress, week_rollover=inputs.week_rollover
        )
    jit.use_numba(len(history.fixes) + 10 * len(history.events) >= _COMPILE_FROM_RECORDS)
    return history


def _replayed(whole: Engine, history: History | None, until: float) -> Engine:
    """A new engine that has seen the history up to a time. A state keeps no fixes, so there its events are replayed."""
    engine = Engine(None, whole.bundle, whole.zone, settings=whole.settings, venues=whole.venues)
    engine.add_history((history or History(events=_as_given(whole.timeline()))).until(until))
    if history is None:
        known = {place.id for place in engine.places()}
        for place in whole.places():
            if place.name and place.id in known:
                engine.label_place(place.id, name=place.name)
    return engine


def _as_given(events: Sequence[Event]) -> list[GivenEvent]:
    given = []
    for event in events:
        details = {name: getattr(event, name) for name in _DETAILS}
        details["mode" if event.kind == "trip" else "type"] = event.type
        (start, start_offset_s), (end, end_offset_s) = arguments.instant(event.start), arguments.instant(event.end)
        if event.kind != "gap":
            given.append(
                GivenEvent(
                    start, None if event.check_in or event.open else end, start_offset_s, end_offset_s, **details
                )
            )
    return given
