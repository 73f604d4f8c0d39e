"""The `wherenext-trainer` command."""

from wherenext.cli.terminal import new_app, run
from wherenext_trainer.commands.evaluate import evaluate
from wherenext_trainer.commands.lifestyles import lifestyles
from wherenext_trainer.commands.simulate import simulate
from wherenext_trainer.commands.train import convert, starter, train
from wherenext_trainer.commands.venues import venues

app = new_app("Make model bundles and venue tables for wherenext.")
for command in (train, convert, evaluate, lifestyles, venues, simulate, starter):
    app.command()(command)


def main() -> None:
    run(app)
