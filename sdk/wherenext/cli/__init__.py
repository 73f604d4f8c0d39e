"""The `wherenext` command."""

from wherenext.cli.commands import demo, export, predict, report, timeline
from wherenext.cli.editing import forget, label
from wherenext.cli.inspection import inspect
from wherenext.cli.terminal import new_app, run
from wherenext.cli.watch import watch

app = new_app("Turn location history into a timeline and a forecast. Nothing leaves this machine.")
for command in (demo, timeline, predict, report, watch, label, forget, export, inspect):
    app.command()(command)


def main() -> None:
    run(app)
