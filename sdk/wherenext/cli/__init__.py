"""The `wherenext` command."""

from wherenext.cli.commands import app
from wherenext.cli.terminal import run


def main() -> None:
    run(app)
