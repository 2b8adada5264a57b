"""`events` and `export`."""

import re
from enum import Enum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from aicon_gaze.cli.commands.options import Overwrite
from aicon_gaze.core.errors import GazeError


class TimeUnit(str, Enum):
    s = "s"
    ms = "ms"
    us = "us"


class Format(str, Enum):
    bids = "bids"
    multimatch = "multimatch"
    samples = "samples"


def events(
    inputs: Annotated[
        list[Path], Argument(metavar="TABLE...", help="Tables of gaze samples, or folders of them.")
    ],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the tables.")],
    px_per_deg: Annotated[
        float | None, Option(help="Pixels in one degree; else the column px_per_deg.")
    ] = None,
    columns: Annotated[
        str | None, Option(metavar="TIME,X,Y", help="The columns, if not time_ms,x_px,y_px.")
    ] = None,
    time_unit: Annotated[TimeUnit, Option(help="The unit of the time column.")] = TimeUnit.ms,
    origin: Annotated[
        str, Option(metavar="X,Y", help="The clip's top left corner on the screen, in pixels.")
    ] = "0,0",
    keep_times: Annotated[
        bool, Option("--keep-times", help="Time 0 is the clip's start, not the first sample.")
    ] = False,
    overwrite: Overwrite = False,
) -> None:
    """Find foveations and saccades in an eye tracker's samples."""
    from aicon_gaze.cli.events import events
    from aicon_gaze.io.gaze_samples import SampleFormat

    names = columns.split(",") if columns else []
    if columns and not len(names) == len(set(filter(None, names))) == 3:
        raise GazeError(f"--columns {columns} must be three names, such as time,gaze_x,gaze_y")
    corner = re.fullmatch(r"(-?\d+\.?\d*), *(-?\d+\.?\d*)", origin)
    if not corner:
        raise GazeError(f"--origin {origin} must be two numbers, such as 152,96")
    origin_px = float(corner[1]), float(corner[2])
    form = SampleFormat(px_per_deg, names, time_unit.value, origin_px, keep_times)
    events(inputs, form, out, overwrite)


def export(
    run: Annotated[Path, Argument(metavar="RUN_DIR", help="The --out of a run.")],
    form: Annotated[Format, Option("--format", case_sensitive=False, help="What to write.")],
    out: Annotated[Path, Option(metavar="DIR", help="The folder for the files.")],
    overwrite: Overwrite = False,
) -> None:
    """Write a run as BIDS, for MultiMatch or as 1000 Hz samples."""
    from aicon_gaze.cli.export import export

    export(run, form.value, out, overwrite)
