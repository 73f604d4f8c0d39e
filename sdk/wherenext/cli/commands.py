"""The subcommands of `wherenext`."""

import io
import json
import sys
from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

from wherenext.cli.loading import load
from wherenext.cli.terminal import new_app
from wherenext.engine import Engine
from wherenext.errors import InputError
from wherenext.results import jsonable

DEMO_FIXES = Path(__file__).with_name("demo.csv.gz")  # `make demo-data` writes it.
_DEMO_AT = "2024-04-30T14:00+02:00"
_DEMO_DAYS_SHOWN = 3

app = new_app("Turn location history into a timeline and a forecast. Nothing leaves this machine.")

Paths = Annotated[list[str], Argument(help="One person's files, folders or archives; - for standard input.")]
Zone = Annotated[str | None, Option(metavar="ZONE", help="The person's zone, also of times that state none.")]
User = Annotated[str | None, Option(metavar="NAME", help="Whom to take from a file of several people.")]
BundleFile = Annotated[Path | None, Option(metavar="FILE", help="A model bundle. By default, the starter.")]
Rollover = Annotated[bool, Option("--week-rollover", help="The receiver dated its whole log 1,024 weeks early.")]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]


class Format(StrEnum):
    GEOJSON = "geojson"
    GPX = "gpx"
    VISITS = "visits"
    TRACKINTEL = "trackintel"


_BY_SUFFIX = {".geojson": Format.GEOJSON, ".json": Format.GEOJSON, ".gpx": Format.GPX, ".csv": Format.VISITS}


@app.command()
def demo(as_json: AsJson = False) -> None:
    """Show a simulated month, its timeline and its forecast."""
    engine, now = load([str(DEMO_FIXES)], at=_DEMO_AT)
    forecast = engine.forecast(now)
    if as_json:
        _print_json({"timeline": _timeline_json(engine), "forecast": forecast.to_dict()})
        return
    from wherenext.cli import text

    events, since = engine.timeline(), forecast.at.date() - timedelta(_DEMO_DAYS_SHOWN)
    print(f"A simulated month of phone fixes: {len(events)} events at {len(engine.places())} places. The last days:\n")
    text.show_timeline([event for event in events if event.start.date() > since], engine.days())
    print()
    text.show_forecast(forecast, engine.places())


@app.command()
def timeline(
    paths: Paths,
    tz: Zone = None,
    user: User = None,
    bundle: BundleFile = None,
    week_rollover: Rollover = False,
    as_json: AsJson = False,
) -> None:
    """Show the stays, trips and gaps."""
    engine, _ = load(paths, tz, user, bundle, week_rollover=week_rollover)
    if as_json:
        _print_json(_timeline_json(engine))
        return
    from wherenext.cli import text

    text.show_timeline(engine.timeline(), engine.days())


@app.command()
def predict(
    paths: Paths,
    at: Annotated[
        str | None,
        Option(metavar="TIME", help="Replay up to this time and ask then. By default, the last observation."),
    ] = None,
    tz: Zone = None,
    user: User = None,
    bundle: BundleFile = None,
    week_rollover: Rollover = False,
    as_json: AsJson = False,
) -> None:
    """Say where the person goes next, when and why."""
    engine, now = load(paths, tz, user, bundle, week_rollover=week_rollover, at=at)
    forecast = engine.forecast(now)
    if as_json:
        _print_json(forecast.to_dict())
        return
    from wherenext.cli import text

    text.show_forecast(forecast, engine.places())


@app.command()
def export(
    paths: Paths,
    out: Annotated[Path | None, Option(metavar="FILE", help="A new file. By default, standard output.")] = None,
    form: Annotated[Format | None, Option("--format", help="By default from the name of --out, else visits.")] = None,
    force: Annotated[bool, Option("--force", help="Replace --out if it exists.")] = False,
    tz: Zone = None,
    user: User = None,
    bundle: BundleFile = None,
    week_rollover: Rollover = False,
) -> None:
    """Write the timeline as GeoJSON, GPX, a visit table or trackintel staypoints."""
    from wherenext.export import WRITERS

    if not (form := form or (_BY_SUFFIX.get(out.suffix.lower()) if out else Format.VISITS)):
        raise InputError(f"the name {out} does not say which format to write: pass --format")
    engine, _ = load(paths, tz, user, bundle, week_rollover=week_rollover)
    WRITERS[form](engine.timeline(), text := io.StringIO())
    if out is None:
        sys.stdout.buffer.write(text.getvalue().encode())
        return
    try:
        with out.open("wb" if force else "xb") as file:
            file.write(text.getvalue().encode())
    except FileExistsError:
        raise InputError(f"{out} exists: pass --force to replace it") from None
    except OSError as error:
        raise InputError(f"cannot write {out}: {error.strerror}") from None


def _timeline_json(engine: Engine) -> dict[str, Any]:
    parts = {"events": engine.timeline(), "places": engine.places(), "days": engine.days()}
    return {name: jsonable(part) for name, part in parts.items()} | {"skipped": engine.skipped}


def _print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, allow_nan=False))
