"""From stamped pictures of any source to checked frames."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import islice

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size, size_of
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame

MAX_PIXELS = 64_000_000
MAX_FPS = 10_000
_ROUNDING_NS = 1000


@dataclass(frozen=True)
class Viewing:
    """How a clip is shown. What is None comes from the clip, or is assumed."""

    fps: float | None = None
    px_per_deg: float | None = None
    fov_deg: float | None = None
    duration_s: float | None = None
    max_frames: int | None = None
    topic: str = ""
    head: str = ""
    """A bag's image topic, and the profile of the head whose joint states it holds."""

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            if isinstance(value, int | float) and not 0 < value < math.inf:
                raise GazeError(f"{name}={value:g} must be a number above 0")
        if self.fps and self.fps > MAX_FPS:
            raise GazeError(f"fps={self.fps:g} is above the limit of {MAX_FPS}")
        Camera.describe((1, 1), self.px_per_deg, self.fov_deg)


def check_size(size: Size, name: str) -> None:
    if not 0 < size[0] * size[1] <= MAX_PIXELS:
        raise GazeError(
            f"{name} has {size[0]}x{size[1]} pixels: the limits are 1 and {MAX_PIXELS:,} in all"
        )


def shown(frames: Iterable[Frame], viewing: Viewing) -> Iterator[Frame]:
    """Stop where `viewing` says."""
    end_ns = math.inf
    for index, frame in enumerate(islice(frames, viewing.max_frames)):
        if frame.stamp_ns >= end_ns:
            return
        if viewing.duration_s and not index:
            end_ns = frame.stamp_ns + nanoseconds(viewing.duration_s) - _ROUNDING_NS
        yield frame


def as_frames(
    pictures: Iterable[tuple[int, Array]], viewing: Viewing, name: str
) -> Iterator[Frame]:
    """Check pictures with rising stamps, and give them their camera."""
    return shown(_checked(pictures, viewing, name), viewing)


def _checked(pictures: Iterable[tuple[int, Array]], viewing: Viewing, name: str) -> Iterator[Frame]:
    camera = None
    for index, (stamp_ns, picture) in enumerate(pictures):
        pixels = as_rgb(picture, f"frame {index} of {name}")
        camera = camera or Camera.describe(size_of(pixels), viewing.px_per_deg, viewing.fov_deg)
        if size_of(pixels) != camera.size:
            raise GazeError(
                f"frame {index} of {name} has {pixels.shape[1]}x{pixels.shape[0]} pixels, "
                f"but the first has {camera.width}x{camera.height}"
            )
        yield Frame(stamp_ns, pixels, camera)
    if camera is None:
        raise GazeError(f"{name} holds no frames")


def as_rgb(picture: Array, name: str) -> Array:
    is_grey = picture.ndim == 2
    if picture.dtype != np.uint8 or not (is_grey or picture.shape[2:] == (3,)):
        raise GazeError(
            f"{name} must be uint8 of shape (height, width, 3) or (height, width), "
            f"not {picture.dtype} of shape {picture.shape}"
        )
    check_size(size_of(picture), name)
    return cv2.cvtColor(picture, cv2.COLOR_GRAY2RGB) if is_grey else np.ascontiguousarray(picture)
