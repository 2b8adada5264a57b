"""Eq. 12 between all particles of a bank and all cues, from one chamfer transform."""

import threading
from typing import Any

import numpy as np

from aicon_gaze.belief.edges import BANK, BYTE_BITS, MAX_CUES, PARTICLE_BYTES, byte_of
from aicon_gaze.belief.lanes import (
    LANES,
    full,
    load,
    minimum,
    saturating_add,
    store,
    summer,
    zero_where,
)
from aicon_gaze.core.arrays import Array, inlined, kernel

_STRAIGHT, _DIAGONAL, _FAR = 3, 4, 255
MAX_DISTANCE = _FAR / _STRAIGHT
"""Distances are bytes in thirds of a cell (the 3-4 chamfer metric), and stop growing here."""

_add_lanes = summer(LANES)
_add_cues = summer(MAX_CUES)
_BITS = BYTE_BITS.T / _STRAIGHT
_per_thread = threading.local()


def boundary_distances(boundary: Array) -> tuple[Array, Array]:
    """Sum the distances from each particle's boundary to each cue's, and the other way round.

    Both results are (particles, cues), in cells.
    """
    to_cues = np.zeros((PARTICLE_BYTES, 256, MAX_CUES), np.uint32)
    to_particles = np.zeros((256, LANES), np.uint32)
    _sum_distances(boundary, _scratch(boundary.shape), to_cues.ravel(), to_particles.ravel())
    return (_BITS @ to_cues).reshape(BANK, MAX_CUES), (_BITS @ to_particles).T[:BANK]


def _scratch(shape: tuple[int, ...]) -> Array:
    """A distance for each cell and lane, in a frame of far cells. Observers share it."""
    if getattr(_per_thread, "shape", None) != shape:
        size = (shape[0] + 3) * (shape[1] + 2) * LANES
        memory = np.full(size + LANES, _FAR, np.uint8)
        start = -memory.ctypes.data % LANES  # one cache line for each cell
        _per_thread.shape, _per_thread.scratch = shape, memory[start : start + size]
    return _per_thread.scratch


@inlined
def _from_neighbours(distance: Array, facing: int, beside: Any) -> Any:
    """One chamfer step from the cell `beside`, and the three around `facing` in the next row."""
    corner = minimum(load(distance, facing - LANES), load(distance, facing + LANES))
    side = minimum(load(distance, facing), beside)
    return minimum(saturating_add(side, full(_STRAIGHT)), saturating_add(corner, full(_DIAGONAL)))


@kernel
def _sum_distances(boundary: Array, distance: Array, to_cues: Array, to_particles: Array) -> None:
    """Totals are kept for each value of a byte of the word, so one addition serves eight lanes."""
    rows, columns = boundary.shape
    pitch = (columns + 2) * LANES
    far = full(_FAR)
    for y in range(rows):
        nearest = far
        for x in range(columns):
            at = (y + 1) * pitch + (x + 1) * LANES
            nearest = zero_where(boundary[y, x], _from_neighbours(distance, at - pitch, nearest))
            store(distance, at, nearest)
    for y in range(rows - 1, -1, -1):
        # Finished rows take turns in two spare rows, which stay in the cache.
        here = (rows + 1 + y % 2) * pitch + LANES
        below = (rows + 2 - y % 2) * pitch + LANES if y < rows - 1 else LANES
        nearest = far
        for x in range(columns - 1, -1, -1):
            nearest = _from_neighbours(distance, below + x * LANES, nearest)
            nearest = minimum(nearest, load(distance, (y + 1) * pitch + (x + 1) * LANES))
            store(distance, here + x * LANES, nearest)
        words = boundary[y]
        for x in range(columns):
            word = words[x]
            if word:
                at = here + x * LANES
                for index in range(PARTICLE_BYTES):
                    to = (256 * index + byte_of(word, index)) * MAX_CUES
                    _add_cues(to_cues, to, distance, at + BANK)
                cues = byte_of(word, PARTICLE_BYTES)
                if cues:
                    _add_lanes(to_particles, cues * LANES, distance, at)
