"""Turns the files named on the command line into an engine."""

import functools
from datetime import datetime
from pathlib import Path

from wherenext import arguments, jit
from wherenext.cli.terminal import note, progress_bars
from wherenext.engine import Engine
from wherenext.errors import InputError
from wherenext.observations import History
from wherenext.readers import read, size_of
from wherenext.timeline.clock import parse_zone

_BAR_FROM_BYTES = 20 << 20
_COMPILE_FROM_RECORDS = 20_000  # Plain Python is through fewer than this before Numba has loaded.


def load(
    paths: list[str],
    tz: str | None = None,
    user: str | None = None,
    bundle: Path | None = None,
    *,
    week_rollover: bool = False,
    at: str | None = None,
) -> tuple[Engine, float]:
    """An engine that has seen the files up to the time `at`, and that time. By default it is the last observation."""
    engine, zone = Engine(bundle=bundle, tz=tz), parse_zone(tz)
    asked = None if at is None else _parse_time(at)
    with progress_bars(wanted=(size_of(paths) or 0) > _BAR_FROM_BYTES) as show:
        progress = functools.partial(show, "Reading")
        history = read(paths, user=user, tz=zone, progress=progress, week_rollover=week_rollover)
    jit.use_numba(len(history.fixes) + 10 * len(history.events) >= _COMPILE_FROM_RECORDS)
    until = None if asked is None else _resolve(asked, history, Engine(bundle=engine.bundle, tz=tz))
    engine.add_history(history if until is None else history.until(until))
    reasons = ", ".join(f"{count:,} {reason}" for reason, count in engine.skipped.items())
    if (last_seen := engine.last_seen) is None:
        raise InputError(f"nothing was observed by {at}" if at else f"no record is usable: skipped {reasons}")
    if reasons:
        note(f"Skipped: {reasons}.")
    return engine, last_seen.timestamp() if until is None else until


def _parse_time(text: str) -> datetime | float:
    try:
        return datetime.fromisoformat(text) if "-" in text else float(text)
    except ValueError:
        raise InputError(f"--at {text!r} is not a time: write it as 2026-03-10T17:30, or in Unix seconds") from None


def _resolve(asked: datetime | float, history: History, scratch: Engine) -> float:
    """A time without an offset is the person's local time, as the timeline has it then."""
    if not isinstance(asked, datetime) or asked.tzinfo:
        return arguments.asked(asked)
    scratch.add_history(history)
    events = scratch.timeline()
    edges = [edge for event in events for edge in (event.start, event.end)]
    nearest = min(edges, key=lambda edge: abs(edge.replace(tzinfo=None) - asked), default=None)
    return arguments.asked(asked.replace(tzinfo=nearest.tzinfo) if nearest else asked.astimezone())
