"""`study` and `fit`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicon_gaze.cli.commands import options as o

Out = Annotated[Path, Option(metavar="DIR", help="The folder for the runs and the report.")]
_HUMAN = Option(metavar="TABLE", help="The humans' fixations.")


def study(
    names: Annotated[
        str, Argument(metavar="STUDY", help="uncertainty, cues, extensions (with commas) or all.")
    ],
    inputs: o.Inputs,
    out: Out,
    human: Annotated[Path | None, _HUMAN] = None,
    observers: o.Observers = 5,
    seed: o.Seed = 0,
    assignments: o.Assignments = None,
    px_per_deg: o.PxPerDeg = None,
    fov_deg: o.FovDeg = None,
    duration: o.Duration = None,
    fps: o.Fps = None,
    masks: o.Masks = None,
    cues: o.Cues = None,
    cache: o.Cache = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    device: o.Device = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Run the variants of one of the paper's experiments, into one report."""
    from aicon_gaze.cli.study import study
    from aicon_gaze.graph.lockstep import Options
    from aicon_gaze.graph.parameters import parse_assignments
    from aicon_gaze.graph.threads import cores
    from aicon_gaze.io.clips import list_clips, with_folders
    from aicon_gaze.io.frames import Viewing

    study(
        names,
        with_folders(list_clips(inputs, Viewing(fps, px_per_deg, fov_deg, duration)), cues, masks),
        Options(observers, seed, cores(threads)),
        parse_assignments(assignments or [], device=device),
        out=out,
        human=human,
        masks=masks,
        cache=cache,
        scheduler=scheduler,
        overwrite=overwrite,
    )


def fit(
    inputs: o.Inputs,
    human: Annotated[Path, _HUMAN],
    out: Out,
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
    trials: Annotated[int, Option(min=1, max=10_000, help="Of the search.")] = 60,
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
    assignments: o.Assignments = None,
    observers: o.Observers = 4,
    seed: o.Seed = 0,
    px_per_deg: o.PxPerDeg = None,
    fov_deg: o.FovDeg = None,
    duration: o.Duration = None,
    fps: o.Fps = None,
    masks: o.Masks = None,
    cues: o.Cues = None,
    cache: o.Cache = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    device: o.Device = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Fit parameters to human fixations and write a preset. Started again, it resumes."""
    from aicon_gaze.batch.fitting import Objective
    from aicon_gaze.cli.fit import Plan, fit
    from aicon_gaze.graph.lockstep import Options
    from aicon_gaze.graph.parameters import load_parameters, parse_assignments
    from aicon_gaze.graph.threads import cores
    from aicon_gaze.io.clips import list_clips, with_folders
    from aicon_gaze.io.frames import Viewing

    parameters = load_parameters(preset, parse_assignments(assignments or [], device=device))
    fit(
        with_folders(list_clips(inputs, Viewing(fps, px_per_deg, fov_deg, duration)), cues, masks),
        Plan(preset, parameters, free or [], grid, trials, Objective(agreement, turns), held_out),
        Options(observers, seed, cores(threads)),
        human=human,
        out=out,
        cache=cache,
        scheduler=scheduler,
        overwrite=overwrite,
    )
