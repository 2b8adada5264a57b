"""Opening the world of a simulated head."""

from pathlib import Path

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.head.worlds import World
from aicon_gaze.head.worlds.gallery import Gallery
from aicon_gaze.head.worlds.panorama import Panorama
from aicon_gaze.io.clips import Clip, looped
from aicon_gaze.io.frames import Viewing

_ASPECT_TOLERANCE = 0.15
"""Some 360-degree videos are squeezed to 16:9."""


def open_world(path: Path | None, seed: int) -> World:
    """An equirectangular image or video, or else the built-in world as `seed` arranges it."""
    return Gallery(seed) if path is None else Panorama(_Playback(path).picture_at)


class _Playback:
    def __init__(self, path: Path) -> None:
        self._frames = looped(Clip("", path, Viewing()))
        self._shown = next(self._frames)[1]
        self._next_ns, self._next = next(self._frames)
        width, height = self._shown.camera.size
        if abs(width / height / 2 - 1) > _ASPECT_TOLERANCE:
            raise GazeError(
                f"{path} has {width}x{height} pixels, but an equirectangular world is twice as "
                "wide as high. To play an ordinary picture, use --video"
            )

    def picture_at(self, time_s: float) -> Array:
        # At most a few frames a call: a video that decodes too slowly plays slower.
        for _ in range(3):
            if self._next_ns <= nanoseconds(time_s):
                self._shown = self._next
                interval_ns, self._next = next(self._frames)
                self._next_ns += interval_ns
        return self._shown.pixels
