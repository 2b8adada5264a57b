"""`run`."""

from pathlib import Path
from typing import Annotated

import typer
from typer import Argument, Option

from aicon_gaze.cli.commands.options import (
    Assignments,
    BagHead,
    FovDeg,
    Overwrite,
    Preset,
    SaveMaps,
    Seed,
    Topic,
)
from aicon_gaze.core.errors import GazeError


def run(
    inputs: Annotated[
        list[Path],
        Argument(
            metavar="INPUT...",
            help="Videos, folders of frames, still images, bags or a clips.csv.",
            readable=False,
        ),
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the results.")],
    preset: Preset = "default",
    assignments: Assignments = None,
    seed: Seed = 0,
    observers: Annotated[int, Option(help="Scanpaths to simulate on each clip.")] = 1,
    px_per_deg: Annotated[float | None, Option(help="Input pixels in one degree.")] = None,
    fov_deg: FovDeg = None,
    max_frames: Annotated[int | None, Option(help="Stop each clip after this many.")] = None,
    duration: Annotated[
        float | None, Option(help="Seconds of each clip to watch; 3 for a still image.")
    ] = None,
    fps: Annotated[float | None, Option(help="The frame rate, in place of a video's own.")] = None,
    start: Annotated[
        str | None, Option(metavar="X,Y", help="The first gaze in pixels; else anywhere.")
    ] = None,
    topic: Topic = None,
    head: BagHead = None,
    save_maps: SaveMaps = False,
    render: Annotated[
        bool, Option("--render", help="Write each clip with gaze and object outlines.")
    ] = False,
    threads: Annotated[int | None, Option(help="Cores to use; all by default.")] = None,
    device: Annotated[str | None, Option(metavar="cpu|cuda", help="Where SAM runs.")] = None,
    overwrite: Overwrite = False,
) -> None:
    """Simulate scanpaths on recordings, frame by frame. Needs no ROS."""
    from aicon_gaze.cli.run import run_clips
    from aicon_gaze.graph.lockstep import Options
    from aicon_gaze.graph.parameters import load_parameters, parse_assignments
    from aicon_gaze.graph.threads import available_cores
    from aicon_gaze.io.clips import list_clips
    from aicon_gaze.io.frames import Viewing

    overrides = parse_assignments(assignments or []) | ({"device": device} if device else {})
    parameters = load_parameters(preset, overrides)
    threads = available_cores() if threads is None else threads
    options = Options(observers, seed, threads, _point(start) if start else None)
    clips = list_clips(
        inputs, Viewing(fps, px_per_deg, fov_deg, duration, max_frames, topic or "", head or "")
    )
    outputs = {"render": render, "save_maps": save_maps, "overwrite": overwrite}
    if not run_clips(clips, out, preset, parameters, options, **outputs):
        raise typer.Exit(1)


def _point(text: str) -> tuple[float, float]:
    try:
        x, y = map(float, text.split(","))
    except ValueError:
        raise GazeError(f"--start {text} must be two numbers, such as 320,240") from None
    return x, y
