"""The object map beyond the view: what the camera turned away from, kept by direction."""

import math

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import Camera, azimuth_elevation

_CELLS_PER_PLACE = 1.5
"""The panorama is coarser than the grid, so that writing cell by cell leaves no holes."""
_MOST_ROWS = 1800
_OVERLAP_CELLS = 4


class Surroundings:
    def __init__(self, grid: Camera) -> None:
        self._rows = min(math.ceil(math.pi * grid.fx / _CELLS_PER_PLACE), _MOST_ROWS)
        self._ids = np.zeros((self._rows, 2 * self._rows), np.uint16)

    def turn(self, objects: Array, grid: Camera, before: Array, now: Array) -> tuple[Array, Array]:
        """Keep the part of `objects` that leaves as the camera's rotation changes.

        Return the IDs last seen in what comes into view and just inside it, with 0 elsewhere, and
        the flat indices of the cells among those that do come into view.
        """
        leaving = np.flatnonzero(_outside(grid, now.T @ before, margin=0))
        self._ids[self._places(grid, leaving, before)] = objects.ravel()[leaving]
        nearby = np.flatnonzero(_outside(grid, before.T @ now, margin=_OVERLAP_CELLS))
        recalled = np.zeros_like(objects)
        recalled.flat[nearby] = self._ids[self._places(grid, nearby, now)]
        return recalled, np.flatnonzero(_outside(grid, before.T @ now, margin=0) & (recalled > 0))

    def _places(self, grid: Camera, cells: Array, rotation: Array) -> tuple[Array, Array]:
        directions = grid.ray(grid.lattice().reshape(-1, 2)[cells]) @ rotation.T
        azimuth, elevation = azimuth_elevation(directions)
        rows = np.minimum(((0.5 - elevation / math.pi) * self._rows).astype(int), self._rows - 1)
        return rows, ((1 + azimuth / math.pi) * self._rows).astype(int) % (2 * self._rows)


def _outside(grid: Camera, turn: Array, margin: int) -> Array:
    """The cells that `turn` takes out of the view, or to within `margin` of its edge."""
    moved = grid.turned(turn)
    low, high = margin - 0.5, np.subtract(grid.size, margin + 0.5)
    return cv2.inRange(moved, np.array([low, low]), high) == 0
