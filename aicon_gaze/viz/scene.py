"""The frame with the first observer's objects and gaze trail, and everyone else's gaze."""

from collections import deque
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from aicon_gaze.core.arrays import Array, kernel, resize_labels, size_of
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import seconds
from aicon_gaze.viz.pen import BLACK, PALETTE, WHITE, Point, colour_of, ring, stroke, tag

_TRAIL_S = 0.6
_OUTLINE_PX = 2
_COARSE = 3
"""Every third cell is enough to place a tag."""


class Scene:
    def __init__(self) -> None:
        self._trail: deque[tuple[int, Array]] = deque()
        """The first observer's recent directions in the world."""

    def add(self, stamp_ns: int, direction: Array) -> None:
        self._trail.append((stamp_ns, direction))
        while not 0 <= seconds(stamp_ns - self._trail[0][0]) <= _TRAIL_S:
            self._trail.popleft()

    def draw(
        self, picture: Array, observers: Sequence[Mapping[str, Any]], tagged: Sequence[int]
    ) -> None:
        """Draw on the frame's pixels. The objects in `tagged` show their IDs."""
        first, *others = observers
        frame = first["frame"]
        camera = frame.camera.resized(size_of(picture))
        if "objects" in first:
            objects = first["objects"].values
            foveated = first["gaze_state"].object_id if "gaze_state" in first else 0
            _outline(picture, resize_labels(objects, camera.size), foveated, _OUTLINE_PX, PALETTE)
            for number in sorted({*tagged, foveated} - {0}):
                _tag_object(picture, objects[::_COARSE, ::_COARSE] == number, number)
        for number, signals in enumerate(others):
            if "gaze" in signals:
                ring(picture, point_of(camera, signals["gaze"].ray), 6, colour_of(number))
        points = [point_of(camera, frame.rotation.T @ direction) for _, direction in self._trail]
        if points:
            stroke(picture, np.array(points), BLACK, 3)
            stroke(picture, np.array(points), WHITE, 2)
            ring(picture, points[-1], 14)


def point_of(camera: Camera, ray: Array) -> Point:
    row, column = camera.cell(camera.pixel(ray))
    return column, row


def _tag_object(picture: Array, mask: Array, number: int) -> None:
    """At the object's top, where the tag hides little and is rarely under the gaze."""
    row = int(mask.any(axis=1).argmax())
    columns = np.flatnonzero(mask[row])
    if len(columns):
        x, y = np.divide(size_of(picture), size_of(mask)) * (columns[len(columns) // 2], row)
        tag(picture, number, (round(x) - 10, round(y) - 14))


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
