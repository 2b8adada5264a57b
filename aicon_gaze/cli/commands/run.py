"""`run`."""

from contextlib import closing, nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from aicon_gaze.cli.commands import options as o
from aicon_gaze.core.errors import GazeError

_MANY_CLIPS = 4
"""Fewer do not repay the start of a cluster, as one clip's stages share the cores too."""


def run(
    inputs: o.Inputs,
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results.")],
    preset: o.Preset = "default",
    assignments: o.Assignments = None,
    seed: o.Seed = 0,
    observers: o.Observers = 1,
    px_per_deg: o.PxPerDeg = None,
    fov_deg: o.FovDeg = None,
    max_frames: Annotated[int | None, Option(help="Stop each clip after this many.")] = None,
    duration: o.Duration = None,
    fps: o.Fps = None,
    start: Annotated[
        str | None, Option(metavar="X,Y", help="The first gaze in pixels; else the preset's.")
    ] = None,
    topic: o.Topic = None,
    head: o.BagHead = None,
    save_maps: o.SaveMaps = False,
    render: Annotated[
        bool, Option("--render", help="Write each clip with the gaze and the reasons for it.")
    ] = False,
    human: Annotated[
        Path | None, Option(metavar="TABLE", help="People's fixations, to draw beside the model's.")
    ] = None,
    view: o.View = False,
    find: o.Find = None,
    masks: o.Masks = None,
    cues: o.Cues = None,
    cache: o.Cache = None,
    threads: o.Threads = None,
    scheduler: o.Scheduler = None,
    device: o.Device = None,
    overwrite: o.Overwrite = False,
) -> None:
    """Simulate scanpaths on recordings, frame by frame. Needs no ROS."""
    from aicon_gaze.batch.playback import jobs_for
    from aicon_gaze.batch.workers import workers
    from aicon_gaze.cli.console import say
    from aicon_gaze.cli.run import Run, description, with_extras
    from aicon_gaze.graph.lockstep import Options
    from aicon_gaze.graph.parameters import load_parameters, parse_assignments
    from aicon_gaze.graph.threads import cores
    from aicon_gaze.io.clips import list_clips, with_folders
    from aicon_gaze.io.frames import Viewing
    from aicon_gaze.io.rerun_view import RerunView

    parameters = load_parameters(preset, parse_assignments(assignments or [], device=device))
    options = Options(observers, seed, cores(threads), _point(start) if start else None)
    viewing = Viewing(fps, px_per_deg, fov_deg, duration, max_frames, topic or "", head or "")
    clips = with_folders(list_clips(inputs, viewing), cues, masks)
    if masks and not parameters.true_objects:
        say("the model looks at --masks only with --preset gt-obj or --set true_objects=true")
    outputs = {"render": render, "save_maps": save_maps, "overwrite": overwrite}
    if view and scheduler:
        raise GazeError("--view shows a run on this machine: leave out --scheduler")
    jobs = with_extras(jobs_for(clips, parameters, options, cache), find, human)
    planned = Run(jobs, out, description(jobs[0], preset) | {"find": find and str(find)}, **outputs)
    tasks = len(clips) if len(clips) >= _MANY_CLIPS and not view else 1
    with (
        closing(RerunView()) if view else nullcontext() as window,
        workers(scheduler, options.threads, tasks) as pool,
    ):
        is_whole = planned.execute(pool, window)
    if not is_whole:
        raise typer.Exit(1)


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise GazeError(f"--start {text} must be two numbers, such as 320,240") from None
    return x, y
