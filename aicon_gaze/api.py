"""The model on NumPy frames."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from aicon_gaze.analysis.result_tables import Result, tabulate
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.settings import Settings
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.graph.threads import cores
from aicon_gaze.io.frames import Viewing, as_frames, as_rgb

__all__ = ["GazeError", "Result", "run"]


class _Arguments(Settings):
    """Their types. `Viewing` and `Options` check their ranges."""

    fps: float
    px_per_deg: float | None
    fov_deg: float | None
    observers: int
    seed: int
    start: tuple[float, float] | None
    threads: int | None


def run(
    frames: Iterable[Array],
    fps: float = 30,
    *,
    px_per_deg: float | None = None,
    fov_deg: float | None = None,
    observers: int = 1,
    seed: int = 0,
    start: tuple[float, float] | None = None,
    find: Array | None = None,
    preset: str | Path = "default",
    threads: int | None = None,
    **settings: Any,
) -> Result:
    """Simulate observers who watch `frames`: RGB or grey bytes, which may come from a generator.

    Give the scale as `px_per_deg` or as the horizontal `fov_deg`; with neither, the frames span
    60 degrees. `start` is the first gaze in pixels, and `find` a picture of a thing to search for.
    Any other keyword sets that parameter.
    This limits OpenCV and torch to one thread each, for the whole process.
    """
    _check_is_video(frames)
    scale = {"fps": fps, "px_per_deg": px_per_deg, "fov_deg": fov_deg}
    others = {"observers": observers, "seed": seed, "start": start, "threads": threads}
    own = _Arguments.checked(scale | others, "bad argument")
    viewing = Viewing(own.fps, own.px_per_deg, own.fov_deg)
    options = Options(own.observers, own.seed, cores(own.threads), own.start)
    lockstep = Lockstep(load_parameters(preset, settings), options)
    if find is not None:
        lockstep.find(as_rgb(np.asarray(find), "find"))
    steps = lockstep.run(as_frames(_stamped(frames, own.fps), viewing, "frames"))
    return tabulate(steps, own.observers)


def _check_is_video(frames: object) -> None:
    if isinstance(frames, str | Path):
        raise GazeError(f"frames must be arrays: for a file, use `aicon-gaze run {frames}`")
    # The rows of a colour picture would pass for grey frames, three pixels wide.
    if isinstance(frames, np.ndarray) and frames.shape[2:] in ((3,), (4,)):
        raise GazeError(
            f"frames of shape {frames.shape} is one picture: for a still image, pass [picture] * 90"
        )


def _stamped(frames: Iterable[Array], fps: float) -> Iterator[tuple[int, Array]]:
    for index, pixels in enumerate(frames):
        # A copy, because a generator may fill one buffer again while the model still reads it.
        yield nanoseconds(index / fps), np.array(pixels)
