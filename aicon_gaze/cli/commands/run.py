"""`run`."""

from contextlib import closing, nullcontext
from pathlib import Path
from typing import Annotated

import typer
from typer import Option

from aicon_gaze.cli.commands import options as o
from aicon_gaze.cli.commands.groups import with_groups
from aicon_gaze.cli.commands.recordings import Observers, Recordings
from aicon_gaze.core.errors import GazeError

_MANY_CLIPS = 4
"""Fewer do not repay the start of a cluster, as one clip's stages share the cores too."""


@with_groups
def run(
    on: Recordings,
    preset: o.Preset = "default",
    observers: Observers = 1,
    save_maps: o.SaveMaps = False,
    render: Annotated[
        bool, Option("--render", help="Write each clip with the gaze and the reasons for it.")
    ] = False,
    human: Annotated[
        Path | None, Option(metavar="TABLE", help="People's fixations, to draw beside the model's.")
    ] = None,
    view: o.View = False,
    find: o.Find = None,
) -> None:
    """Simulate scanpaths on recordings, frame by frame. Needs no ROS."""
    from aicon_gaze.batch.playback import jobs_for
    from aicon_gaze.batch.workers import workers
    from aicon_gaze.cli.console import say
    from aicon_gaze.cli.run import Run, description, with_extras
    from aicon_gaze.graph.parameters import load_parameters
    from aicon_gaze.io.rerun_view import RerunView

    parameters, options = load_parameters(preset, on.overrides()), on.options(observers)
    clips = on.clips()
    if on.masks and not parameters.true_objects:
        say("the model looks at --masks only with --preset gt-obj or --set true_objects=true")
    outputs = {"render": render, "save_maps": save_maps, "overwrite": on.overwrite}
    if view and on.scheduler:
        raise GazeError("--view shows a run on this machine: leave out --scheduler")
    jobs = with_extras(jobs_for(clips, parameters, options, on.cache), find, human)
    planned = Run(
        jobs, on.out, description(jobs[0], preset) | {"find": find and str(find)}, **outputs
    )
    tasks = len(clips) if len(clips) >= _MANY_CLIPS and not view else 1
    with (
        closing(RerunView()) if view else nullcontext() as window,
        workers(on.scheduler, options.threads, tasks) as pool,
    ):
        is_whole = planned.execute(pool, window)
    if not is_whole:
        raise typer.Exit(1)
