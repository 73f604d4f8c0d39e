"""The options that several subcommands share."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from wherenext.errors import WherenextError

Data = Annotated[list[Path], Argument(help="Visit tables, location files, or folders with one of them a person.")]
Seed = Annotated[int, Option(min=0, max=2**31 - 1, help="The same seed gives the same result.")]
Zone = Annotated[str | None, Option(metavar="ZONE", help="Everyone's zone, also of times that state none.")]
VenueFile = Annotated[Path | None, Option(metavar="FILE", help="A venue table, to give places their categories.")]
SettingsFile = Annotated[Path | None, Option(metavar="FILE", help="Settings in TOML.")]
Jobs = Annotated[int | None, Option(min=1, help="How many cores prepare the data. By default, all.")]
Dask = Annotated[str | None, Option(metavar="ADDRESS", help="Prepare the data on this Dask scheduler's workers.")]


def require(*modules: str) -> None:
    """Refuse to go on without these parts of the training extra."""
    from importlib.util import find_spec

    if missing := [name for name in modules if find_spec(name) is None]:
        raise WherenextError(f'this needs {", ".join(missing)}: run pip install ".[train]" in the wherenext folder')
