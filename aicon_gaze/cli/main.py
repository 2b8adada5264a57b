"""The entry point, and the list of commands."""

import sys

import typer

from aicon_gaze.cli.commands import evaluate, exchange, experiments, live, model, run
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.interrupts import interrupt_on_stop_signals

app = typer.Typer(
    help="Makes a camera look around as a person does.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)

for command in (
    run.run,
    live.sim,
    live.robot,
    live.replay,
    evaluate.evaluate,
    exchange.events,
    exchange.export,
    experiments.study,
    experiments.fit,
    model.train_saliency,
    model.parameters,
):
    app.command()(command)


def main() -> None:
    interrupt_on_stop_signals()
    try:
        app()
    except (GazeError, OSError) as error:
        print(f"error: {error}", file=sys.stderr)
        sys.exit(1)
