"""The model on NumPy frames."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from aicon_gaze.analysis.scanpath_tables import Result, tabulate
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.graph.lockstep import Lockstep, Options
from aicon_gaze.graph.parameters import load_parameters
from aicon_gaze.graph.threads import cores
from aicon_gaze.io.frames import Viewing, as_frames, as_rgb

__all__ = ["GazeError", "Result", "run"]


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
    viewing = Viewing(fps=fps, px_per_deg=px_per_deg, fov_deg=fov_deg)
    options = Options(observers, seed, cores(threads), start)
    lockstep = Lockstep(load_parameters(preset, settings), options)
    if find is not None:
        lockstep.find(as_rgb(find, "find"))
    steps = lockstep.run(as_frames(_stamped(frames, fps), viewing, "frames"))
    return tabulate(steps, observers)


def _stamped(frames: Iterable[Array], fps: float) -> Iterator[tuple[int, Array]]:
    for index, pixels in enumerate(frames):
        # A copy, because a generator may fill one buffer again while the model still reads it.
        yield nanoseconds(index / fps), pixels.copy()
