"""The arguments and options that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

Paths = Annotated[
    list[str] | None,
    Argument(help="One person's files, folders or archives; - for standard input.", show_default=False),
]
State = Annotated[Path | None, Option(metavar="FILE", help="A state file. Any other files named are added to it.")]
OwnState = Annotated[Path, Option(metavar="FILE", help="The state file.")]
Zone = Annotated[str | None, Option(metavar="ZONE", help="The person's zone, also of times that state none.")]
User = Annotated[str | None, Option(metavar="NAME", help="Whom to take from a file of several people.")]
BundleFile = Annotated[Path | None, Option(metavar="FILE", help="A model bundle. By default, the starter.")]
VenueFile = Annotated[Path | None, Option(metavar="FILE", help="A venue table, to give places their categories.")]
Rollover = Annotated[bool, Option("--week-rollover", help="The receiver dated its whole log 1,024 weeks early.")]
At = Annotated[
    str | None, Option(metavar="TIME", help="Replay up to this time and ask then. By default, the last observation.")
]
AsJson = Annotated[bool, Option("--json", help="Print JSON.")]
Force = Annotated[bool, Option("--force", help="Replace --out if it exists.")]
