"""`study` and `fit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicon_gaze.cli.commands import options as o
from aicon_gaze.cli.commands.groups import with_groups
from aicon_gaze.cli.commands.recordings import Observers, Recordings

_HUMAN = Option(metavar="TABLE", help="The humans' fixations.")


@with_groups
def study(
    names: Annotated[
        str, Argument(metavar="STUDY", help="uncertainty, cues, extensions (with commas) or all.")
    ],
    on: Recordings,
    human: Annotated[Path | None, _HUMAN] = None,
    observers: Observers = 5,
) -> None:
    """Run the variants of one of the paper's experiments, into one report."""
    from aicon_gaze.cli.study import study

    study(names, on, on.options(observers), human)


@with_groups
def fit(
    on: Recordings,
    human: Annotated[Path, _HUMAN],
    free: Annotated[
        list[str] | None,
        Option(
            "--fit",
            metavar="NAME[=LOW:HIGH|=A,B]",
            help="A parameter to fit; else threshold, noise, u_min and f_min.",
        ),
    ] = None,
    grid: Annotated[
        bool, Option("--grid", help="Try every combination; without --fit, the paper's 400.")
    ] = False,
    trials: Annotated[int, Option(min=1, max=10_000, help="Of the search.")] = 48,
    agreement: Annotated[
        float, Option(min=0, max=100, help="Weight of gaze agreement beside the mean KS distance.")
    ] = 0,
    turns: Annotated[
        float, Option(min=0, max=100, help="Weight of forward and return saccades and their delay.")
    ] = 0,
    held_out: Annotated[
        str | None, Option(metavar="CLIP,...|none", help="Clips to report on; else every third.")
    ] = None,
    preset: o.Preset = "default",
    observers: Observers = 4,
) -> None:
    """Fit parameters to human fixations and write a preset. Started again, it resumes."""
    from aicon_gaze.batch.fitting import Objective
    from aicon_gaze.cli.fit import Plan, fit
    from aicon_gaze.graph.parameters import load_parameters

    parameters = load_parameters(preset, on.overrides())
    plan = Plan(preset, parameters, free or [], grid, trials, Objective(agreement, turns), held_out)
    fit(plan, on, on.options(observers), human)
