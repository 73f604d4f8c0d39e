"""The subcommands that show a history: `demo`, `timeline`, `predict`, `report` and `export`."""

import io
import json
import sys
from datetime import timedelta
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from wherenext.cli.loading import Inputs, load
from wherenext.cli.options import AsJson, At, BundleFile, Force, Paths, Rollover, State, User, VenueFile, Zone
from wherenext.cli.terminal import note, write_private
from wherenext.engine import Engine
from wherenext.errors import InputError
from wherenext.results import jsonable

DEMO_FIXES = Path(__file__).with_name("demo.csv.gz")  # `make demo-data` writes it.
_DEMO_AT = "2024-04-30T14:00+02:00"
_DEMO_DAYS_SHOWN = 3
_REPORT_WEEKS = 6


class Format(StrEnum):
    GEOJSON = "geojson"
    GPX = "gpx"
    VISITS = "visits"
    TRACKINTEL = "trackintel"
    ALL = "all"


_BY_SUFFIX = {".geojson": Format.GEOJSON, ".json": Format.GEOJSON, ".gpx": Format.GPX, ".csv": Format.VISITS}


def demo(as_json: AsJson = False) -> None:
    """Show a simulated month, its timeline and its forecast, and write its report."""
    engine, now = load(Inputs([str(DEMO_FIXES)]), at=_DEMO_AT)
    forecast = engine.forecast(now)
    if as_json:
        _print_json({"timeline": _timeline_json(engine), "forecast": forecast.to_dict()})
        return
    from wherenext.cli import text
    from wherenext.cli.pages.demo_file import save_demo
    from wherenext.cli.pages.person import report_of

    events, since = engine.timeline(), forecast.at.date() - timedelta(_DEMO_DAYS_SHOWN)
    print(f"A simulated month of phone fixes: {len(events)} events at {len(engine.places())} places. The last days:\n")
    text.show_timeline([event for event in events if event.start.date() > since], engine.days(), engine.places())
    print()
    text.show_forecast(forecast, engine.places())
    if out := save_demo(report_of(engine, now, _REPORT_WEEKS, demo=True)):
        print(f"\nOpen the whole month in a browser: {out}")
    else:
        note("No report was written, as neither this folder nor a temporary one can be written to.")


def timeline(
    paths: Paths = None,
    state: State = None,
    tz: Zone = None,
    user: User = None,
    bundle: BundleFile = None,
    venues: VenueFile = None,
    week_rollover: Rollover = False,
    as_json: AsJson = False,
) -> None:
    """Show the stays, trips and gaps."""
    engine, _ = load(Inputs(paths, state, tz, user, bundle, venues, week_rollover))
    if as_json:
        _print_json(_timeline_json(engine))
        return
    from wherenext.cli import text

    text.show_timeline(engine.timeline(), engine.days(), engine.places())


def predict(
    paths: Paths = None,
    state: State = None,
    at: At = None,
    tz: Zone = None,
    user: User = None,
    bundle: BundleFile = None,
    venues: VenueFile = None,
    week_rollover: Rollover = False,
    as_json: AsJson = False,
) -> None:
    """Say where the person goes next, when and why."""
    engine, now = load(Inputs(paths, state, tz, user, bundle, venues, week_rollover), at=at)
    forecast = engine.forecast(now)
    if as_json:
        _print_json(forecast.to_dict())
        return
    from wherenext.cli import text

    text.show_forecast(forecast, engine.places())


def report(
    paths: Paths = None,
    state: State = None,
    out: Annotated[Path, Option(metavar="FILE", help="A new HTML file.")] = Path("wherenext-report.html"),
    force: Force = False,
    weeks: Annotated[int, Option(min=1, help="How many of the latest weeks to show day by day.")] = _REPORT_WEEKS,
    at: At = None,
    tz: Zone = None,
    user: User = None,
    bundle: BundleFile = None,
    venues: VenueFile = None,
    week_rollover: Rollover = False,
) -> None:
    """Write the timeline, the places and the forecast as one page that makes no request."""
    from wherenext.cli.pages.person import report_of

    if out.is_file() and not force:  # Years of fixes take a while to read.
        raise InputError(f"{out} exists: pass --force to replace it")
    if out.is_file() and any(Path(path).is_file() and out.samefile(path) for path in paths or ()):
        raise InputError(f"{out} is one of the files to read")
    engine, now = load(Inputs(paths, state, tz, user, bundle, venues, week_rollover), at=at)
    write_private(out, report_of(engine, now, weeks), force=force, but_not=state)
    note(f"Wrote {out}.")


def export(
    paths: Paths = None,
    state: State = None,
    out: Annotated[Path | None, Option(metavar="FILE", help="A new file. By default, standard output.")] = None,
    form: Annotated[Format | None, Option("--format", help="By default from --state and the name of --out.")] = None,
    force: Force = False,
    tz: Zone = None,
    user: User = None,
    bundle: BundleFile = None,
    venues: VenueFile = None,
    week_rollover: Rollover = False,
) -> None:
    """Write the timeline as GeoJSON, GPX, a visit table or trackintel staypoints, or all that a state holds."""
    from wherenext.export import WRITERS

    if state and not form and (out is None or out.suffix.lower() == ".json"):
        form = Format.ALL
    if not (form := form or (_BY_SUFFIX.get(out.suffix.lower()) if out else Format.VISITS)):
        raise InputError(f"the name {out} does not say which format to write: pass --format")
    engine, _ = load(Inputs(paths, state, tz, user, bundle, venues, week_rollover), may_be_empty=form == Format.ALL)
    text = io.StringIO()
    if form == Format.ALL:
        print(json.dumps(engine.export(), allow_nan=False), file=text)
    else:
        WRITERS[form](engine.timeline(), text)
    if out is None:
        sys.stdout.buffer.write(text.getvalue().encode())
    else:
        write_private(out, text.getvalue(), force=force, but_not=state)


def _timeline_json(engine: Engine) -> dict[str, Any]:
    parts = {"events": engine.timeline(), "places": engine.places(), "days": engine.days()}
    return {name: jsonable(part) for name, part in parts.items()} | {"skipped": engine.skipped}


def _print_json(value: dict[str, Any]) -> None:
    print(json.dumps(value, allow_nan=False))
