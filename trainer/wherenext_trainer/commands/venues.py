"""`wherenext-trainer venues`."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wherenext.cli.terminal import note, plain
from wherenext.errors import WherenextError


def venues(
    sources: Annotated[list[Path], Argument(help="OpenStreetMap extracts (.osm.pbf, .osm), GeoJSON or CSV files.")],
    out: Annotated[Path, Option(metavar="FILE", help="The venue table to write, such as venues.wnv.")],
    attribution: Annotated[
        str, Option(metavar="TEXT", help="The credit that your data asks for. OpenStreetMap's is added by itself.")
    ] = "",
) -> None:
    """Compile map data into a venue table, which gives places their categories on the device."""
    if not (find_spec("osmium") and find_spec("shapely")):
        raise WherenextError('map data needs osmium and Shapely: run pip install ".[train]" in the wherenext folder')
    from wherenext_converters.venues import compile_venues

    summary = compile_venues(sources, out, attribution)
    for reason, count in summary.skipped.most_common():
        note(f"Skipped {count:,}: {reason}")
    print(
        f"Wrote {out} ({out.stat().st_size / 1000:,.1f} kB) with {summary.points + summary.outlines:,} venues in"
        f" {summary.categories:,} categories: {summary.points:,} as points and {summary.outlines:,} as outlines."
    )
    if summary.attribution:
        print(f"Show this credit wherever the table is used: {plain(summary.attribution)}")
