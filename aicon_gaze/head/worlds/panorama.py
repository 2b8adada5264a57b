"""A world that is one equirectangular picture, or a film of them."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size, resize_image, size_of
from aicon_gaze.core.camera import Camera
from aicon_gaze.head.worlds import Sight

_LATTICE_STEP_RAD = 0.015
"""Interpolating between rays this far apart errs by some hundredths of a usual pixel."""
_POLAR_CAP_DEG = 12.0
"""Nearer to a pole than this, longitude bends too sharply to be interpolated."""
_FINE_ENOUGH = 1.1
"""A picture may have this many pixels to one of the camera's before it is shrunk."""


class Panorama:
    def __init__(self, picture_at: Callable[[float], Array]) -> None:
        """`picture_at(time_s)` gives RGB bytes of 360 by 180 degrees, with ahead in the middle.

        It returns the same array again for as long as nothing changes.
        """
        self._picture_at = picture_at
        self._prepared: tuple[Array, int, Array] | None = None

    def render(self, camera: Camera, rotation: Array, time_s: float) -> Sight:
        picture = self._picture_at(time_s)
        width = max(2, round(math.tau * min(camera.fx, camera.fy)))
        prepared = self._prepared
        if prepared is None or prepared[0] is not picture or prepared[1] != width:
            prepared = self._prepared = picture, width, _without_excess_detail(picture, width)
        source = prepared[2]
        columns, rows = _sources(camera, rotation, size_of(source))
        return Sight(cv2.remap(source, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP))


def _without_excess_detail(picture: Array, width: int) -> Array:
    """Remove what would alias in a camera that has `width` pixels to a full turn."""
    if picture.shape[1] > _FINE_ENOUGH * width:
        while picture.shape[1] >= 2 * width and picture.shape[0] >= 2:
            picture = resize_image(picture, (picture.shape[1] // 2, picture.shape[0] // 2))
        picture = cv2.resize(picture, (width, width // 2), interpolation=cv2.INTER_AREA)
    else:
        picture = picture.copy()
    # Towards the poles, ever more of a row's pixels fall into one of the camera's.
    height, columns = picture.shape[:2]
    crowding = columns / width / np.sin((np.arange(height) + 0.5) * math.pi / height)
    reaches = np.minimum(crowding // 2, columns // 2).astype(int)
    for reach in np.unique(reaches[reaches > 0]).tolist():
        rows = reaches == reach
        wrapped = cv2.copyMakeBorder(picture[rows], 0, 0, reach, reach, cv2.BORDER_WRAP)
        picture[rows] = cv2.blur(wrapped, (2 * reach + 1, 1))[:, reach:-reach]
    return picture


def _sources(camera: Camera, rotation: Array, size: Size) -> tuple[Array, Array]:
    """The panorama's column and row for each pixel. Columns run on past the seam."""
    step = int(np.clip(_LATTICE_STEP_RAD * min(camera.fx, camera.fy), 1, 16))
    if step > 1:
        # One cell more on each side, because enlarging does not extrapolate.
        xs, ys = ((np.arange(-1, side // step + 2) + 0.5) * step - 0.5 for side in camera.size)
        columns, rows = _project(camera, rotation, size, xs, ys)
        cap = size[1] * _POLAR_CAP_DEG / 180
        if rows.min() > cap and rows.max() < size[1] - 1 - cap:
            inside = np.s_[step : step + camera.height, step : step + camera.width]
            full = len(xs) * step, len(ys) * step
            return cv2.resize(columns, full)[inside], cv2.resize(rows, full)[inside]
    return _project(camera, rotation, size, np.arange(camera.width), np.arange(camera.height))


def _project(
    camera: Camera, rotation: Array, size: Size, xs: Array, ys: Array
) -> tuple[Array, Array]:
    # Longitude counts from the camera's own heading, which keeps its jump out of the view.
    heading = math.atan2(rotation[0, 2], rotation[2, 2])
    cos, sin = math.cos(heading), math.sin(heading)
    unturn = np.array([[cos, 0, -sin], [0, 1, 0], [sin, 0, cos]])
    to_ray = unturn @ rotation @ np.linalg.inv(camera.matrix)
    x, y, z = (
        (a * xs + c).astype(np.float32) + (b * ys[:, None]).astype(np.float32) for a, b, c in to_ray
    )
    width, height = size
    columns = np.arctan2(x, z) * (width / math.tau) + (width * (heading / math.tau + 0.5) - 0.5)
    rows = np.arctan2(y, np.sqrt(x * x + z * z)) * (height / math.pi) + (height - 1) / 2
    # Rows must not wrap as columns do, or one pole would show the other.
    return columns, np.clip(rows, 0, height - 1)
