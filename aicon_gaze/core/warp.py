"""Moving maps along a flow field, by whole cells so that labels stay labels."""

from typing import Any

import numpy as np

from aicon_gaze.core.arrays import Array, kernel

UNSEEN = -1
"""The source of a cell that has just come into view."""
_EDGE_REACH = 2
"""Cells that enter from no further outside than this continue what lies at the edge."""
_DITHER_STEPS = np.array([0.6180339887, 0.4142135624])


def round_to_sources(vectors: Array, count: int, reach: float = _EDGE_REACH) -> Array:
    """Round a flow field to the flat index of the cell that each cell came from.

    Rounding to the nearest cell would never move a slow object. The rounding offset therefore
    runs through an evenly spread sequence, so that any steady speed adds up to the right distance.
    """
    offset_x, offset_y = (0.5 + count * _DITHER_STEPS) % 1
    # Keeping off 0 and 1 lets a still scene's flow noise move nothing.
    offsets = np.float32(0.02 + 0.96 * offset_x), np.float32(0.02 + 0.96 * offset_y)
    return _sources(vectors, *offsets, np.float32(reach))


@kernel
def _sources(
    vectors: Array, offset_x: np.float32, offset_y: np.float32, reach: np.float32
) -> Array:
    rows, columns = vectors.shape[:2]
    sources = np.empty((rows, columns), np.int32)
    height, width = np.float32(rows), np.float32(columns)
    zero, one = np.float32(0), np.float32(1)
    flat = vectors.reshape(rows, 2 * columns)
    for y in range(rows):
        row, out = flat[y], sources[y]
        for x in range(columns):
            from_x = np.floor(np.float32(x) + offset_x - row[2 * x])
            from_y = np.floor(np.float32(y) + offset_y - row[2 * x + 1])
            inside_x = min(max(from_x, zero), width - one)
            inside_y = min(max(from_y, zero), height - one)
            near = (abs(from_x - inside_x) <= reach) & (abs(from_y - inside_y) <= reach)
            out[x] = np.int32(inside_y * width + inside_x) if near else np.int32(UNSEEN)
    return sources


def warp(values: Array, sources: Array, fill: float = 0) -> Array:
    """Move a map to the next frame, with `fill` in what has just come into view."""
    moved = _gather(values.ravel(), sources.ravel(), values.dtype.type(fill))
    return moved.reshape(sources.shape)


@kernel
def _gather(values: Array, sources: Array, fill: Any) -> Array:
    moved = np.empty(sources.size, values.dtype)
    for cell in range(sources.size):
        source = sources[cell]
        moved[cell] = fill if source == UNSEEN else values[np.uint32(source)]
    return moved


@kernel
def nearest_descendant(sources: Array, row: int, column: int) -> tuple[int, int]:
    """The cell whose source is nearest to (row, column)."""
    rows, columns = sources.shape
    best, best_distance = (row, column), rows + columns
    for y in range(rows):
        for x in range(columns):
            source_row, source_column = divmod(np.uint32(sources[y, x]), np.uint32(columns))
            distance = abs(np.int64(source_row) - row) + abs(np.int64(source_column) - column)
            if distance < best_distance:
                best, best_distance = (y, x), distance
    return best
