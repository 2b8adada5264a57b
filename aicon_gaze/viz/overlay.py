"""The frame with the first observer's object outlines, and every observer's gaze."""

from collections import deque
from collections.abc import Mapping, Sequence
from itertools import pairwise
from typing import Any

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, kernel, resize_image, resize_labels
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import seconds
from aicon_gaze.viz.mosaic import Mosaic

PALETTE = np.array(
    [(230, 159, 0), (86, 180, 233), (0, 158, 115), (240, 228, 66), (0, 114, 178), (213, 94, 0),
     (204, 121, 167)],
    np.uint8,
)  # fmt: skip
"""Okabe and Ito's colours, which colour-blind readers tell apart."""
_WHITE, _BLACK = (255, 255, 255), (0, 0, 0)
_MAX_SIDE = 1920
_TRAIL_S = 0.6


class Overlay:
    def __init__(self, with_mosaic: bool = False) -> None:
        """`with_mosaic` adds a strip of the surroundings, for a camera that turns."""
        self._with_mosaic = with_mosaic
        self._mosaic: Mosaic | None = None
        self._trail: deque[tuple[int, Array]] = deque()
        """The first observer's recent directions in the world."""
        self._size: tuple[int, int] | None = None

    def draw(self, observers: Sequence[Mapping[str, Any]]) -> Array:
        first = observers[0]
        frame = first["frame"]
        if self._size is None:
            scale = min(1, _MAX_SIDE / max(frame.camera.size))
            width, height = (max(2, 2 * round(side * scale / 2)) for side in frame.camera.size)
            self._size = width, height
        camera = frame.camera.resized(self._size)
        picture = resize_image(frame.pixels, self._size).copy()
        unit = max(1, round(camera.height / 400))
        if "objects" in first:
            objects = resize_labels(first["objects"].values, self._size)
            _outline(picture, objects, first["gaze_state"].object_id, unit, PALETTE)
        for number, signals in enumerate(observers[1:]):
            colour = tuple(PALETTE[number % len(PALETTE)].tolist())
            _mark(picture, _point(camera, signals["gaze"].ray), 6 * unit, unit, colour)
        self._trail.append((frame.stamp_ns, frame.rotation @ first["gaze"].ray))
        while not 0 <= seconds(frame.stamp_ns - self._trail[0][0]) <= _TRAIL_S:
            self._trail.popleft()
        points = [_point(camera, frame.rotation.T @ direction) for _, direction in self._trail]
        for start, end in pairwise(points):
            cv2.line(picture, start, end, _WHITE, unit, cv2.LINE_AA)
        _mark(picture, points[-1], 12 * unit, unit, _WHITE)
        if not self._with_mosaic:
            return picture
        self._mosaic = self._mosaic or Mosaic(camera.width)
        if "saccades" in first:
            self._mosaic.add_look(self._trail[-1][1])
        return np.vstack([picture, self._mosaic.draw(frame)])


def _point(camera: Camera, ray: Array) -> tuple[int, int]:
    row, column = camera.cell(camera.pixel(ray))
    return column, row


def _mark(
    picture: Array, centre: tuple[int, int], radius: int, unit: int, colour: tuple[int, ...]
) -> None:
    cv2.circle(picture, centre, radius, _BLACK, 4 * unit, cv2.LINE_AA)
    cv2.circle(picture, centre, radius, colour, unit + 1, cv2.LINE_AA)


@kernel
def _outline(picture: Array, objects: Array, foveated: int, width: int, palette: Array) -> None:
    """Line each object on its inside, and tint the foveated one."""
    rows, columns = objects.shape
    for y in range(rows):
        row, above, below = (
            objects[y],
            objects[max(y - width, 0)],
            objects[min(y + width, rows - 1)],
        )
        for x in range(columns):
            own = row[x]
            left, right = row[max(x - width, 0)], row[min(x + width, columns - 1)]
            on_edge = (own != left) | (own != right) | (own != above[x]) | (own != below[x])
            if own and (on_edge or own == foveated):
                share = 4 if on_edge else 1
                colour = palette[own % len(palette)]
                for channel in range(3):
                    blend = (4 - share) * picture[y, x, channel] + share * colour[channel]
                    picture[y, x, channel] = blend // 4
