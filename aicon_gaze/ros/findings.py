"""What the model has found, in the form that other nodes get it. Needs no ROS."""

import math
from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
from scipy import ndimage

from aicon_gaze.core.arrays import Array, resize_labels
from aicon_gaze.core.camera import angle_deg
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.labels import label_sums
from aicon_gaze.core.signals import GazeState

_REMEMBERED = 1000
"""Few enough that an ID is forgotten long before it is given to another object."""


class LastLooks:
    """When each object was last foveated."""

    def __init__(self) -> None:
        self._stamps: dict[int, int] = {}
        self._now_ns = 0

    def add(self, state: GazeState) -> None:
        if state.stamp_ns < self._now_ns:  # the model has started afresh, and so have its IDs
            self._stamps.clear()
        self._now_ns = state.stamp_ns
        if number := foveated_id(state):
            self._stamps.pop(number, None)
            self._stamps[number] = state.stamp_ns
        if len(self._stamps) > _REMEMBERED:
            del self._stamps[next(iter(self._stamps))]

    def age_s(self, number: int, now_ns: int) -> float:
        return seconds(now_ns - self._stamps[number]) if number in self._stamps else math.inf


def foveated_id(state: GazeState) -> int:
    return 0 if state.in_saccade else state.object_id


def describe_objects(signals: Mapping[str, Any], looks: LastLooks) -> dict[str, Array]:
    """Columns with a row for each object in view."""
    flow, objects = signals["flow"], signals["objects"].values
    grid = flow.grid
    ids, areas, doubt = label_sums(objects, signals["uncertainty"].values)
    sums = [label_sums(objects, grid.lattice()[..., axis].copy())[2] for axis in (0, 1)]
    centres = np.stack(sums, axis=-1) / areas[:, None]
    ids, areas, doubt, centres = (column[ids > 0] for column in (ids, areas, doubt, centres))
    rays = grid.ray(centres)
    boxes = ndimage.find_objects(objects)
    edges = np.reshape([(s.start, s.stop) for i in ids for s in boxes[i - 1][::-1]], (-1, 2, 2))
    extents = []
    for axis in (0, 1):
        ends = np.stack([centres, centres])
        ends[..., axis] = edges[:, axis].T - 0.5
        extents.append(angle_deg(*grid.ray(ends)))
    # A cell covers less of the sphere the further it lies from the optical axis.
    sides = (grid.ray(centres + step) - rays for step in np.eye(2))
    cell_deg2 = np.linalg.norm(np.cross(*sides), axis=-1) * math.degrees(1) ** 2
    return {
        **dict(zip("xyz", rays.T, strict=True)),
        "object_id": ids,
        "width_deg": extents[0],
        "height_deg": extents[1],
        "area_deg2": areas * cell_deg2,
        "uncertainty": doubt / areas,
        "since_foveated_s": np.array([looks.age_s(i, flow.stamp_ns) for i in ids.tolist()], float),
    }


def foveated_mask(signals: Mapping[str, Any]) -> Array:
    """255 on the foveated object, at the size of the camera's image."""
    number = foveated_id(signals["gaze_state"])
    mask = (signals["objects"].values == number) * np.uint8(255 if number else 0)
    return resize_labels(mask, signals["flow"].camera.size)


def crop_to(mask: Array, pixels: Array) -> Array:
    left, top, width, height = cv2.boundingRect(mask)
    return pixels[top : top + height, left : left + width]
