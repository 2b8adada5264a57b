"""Eq. 2 on edges: two neighbours are parted if an edge ran between the cells that they came from.

Cells of different segments have an edge on every path between them. Both L-shaped paths are asked,
so no boundary is lost, and one is added only where a thin sliver is squeezed out.
"""

from functools import lru_cache
from itertools import product

import numpy as np

from aicon_gaze.belief.edges import ACROSS, ALL, DOWN, NONE
from aicon_gaze.core.arrays import Array, inlined, kernel
from aicon_gaze.core.warp import UNSEEN

_SHORT = 3
"""Paths of up to this many edges are looked up, because loops so short are mispredicted."""


def move(edges: Array, sources: Array, moved: Array) -> None:
    _move(edges, sources, moved, *_short_paths(*sources.shape))


@lru_cache(maxsize=4)
def _short_paths(rows: int, columns: int) -> tuple[Array, Array]:
    """By the difference of two flat indices: the offsets of both paths' edges, and a mask.

    The mask is 0 for a cell and itself, and 1 where the path is not short.
    """
    reach = _SHORT * columns
    offsets, masks = (
        np.zeros((2 * reach + 1, 2, _SHORT), np.int32),
        np.ones(2 * reach + 1, np.uint64),
    )
    masks[reach] = NONE
    steps = range(-_SHORT, _SHORT + 1) if columns > 2 * _SHORT else ()
    for down, right in product(steps, steps):
        if 0 < abs(down) + abs(right) <= _SHORT:
            across = np.arange(min(right, 0), max(right, 0))
            below = (rows + np.arange(min(down, 0), max(down, 0))) * columns
            paths = [[*across, *below + right], [*below, *across + down * columns]]
            entry = reach + down * columns + right
            offsets[entry], masks[entry] = [np.resize(path, _SHORT) for path in paths], ALL
    return offsets, masks


@kernel
def _move(edges: Array, sources: Array, moved: Array, offsets: Array, masks: Array) -> None:
    rows, columns = sources.shape
    flat, origin = edges.ravel(), sources.ravel()
    torn = np.empty(columns + 1, np.uint32)
    for axis, stride in ((ACROSS, 1), (DOWN, columns)):
        same_axis, out = edges[axis].ravel(), moved[axis].ravel()
        for y in range(rows - axis):
            # Most neighbours were neighbours before. The others are listed without a branch.
            count = np.uint64(0)
            for x in range(columns - 1 + axis):
                cell = np.uint64(y * columns + x)
                first, second = origin[cell], origin[cell + np.uint64(stride)]
                out[cell] = same_axis[np.uint32(max(first, 0))]
                torn[count] = cell
                count += np.uint64((second - first != stride) | (first == UNSEEN))
            for index in range(count):
                cell = torn[index]
                first, second = origin[cell], origin[cell + np.uint32(stride)]
                entry = np.uint64(second - first + _SHORT * columns)
                if min(first, second) == UNSEEN:
                    out[cell] = NONE if first == second else ALL
                elif entry < len(masks) and masks[entry] != 1:
                    one = other = NONE
                    for step in range(_SHORT):
                        one |= flat[first + offsets[entry, 0, step]]
                        other |= flat[first + offsets[entry, 1, step]]
                    out[cell] = one & other & masks[entry]
                else:
                    out[cell] = _parted(edges, first, second)


@inlined
def _parted(edges: Array, first: int, second: int) -> np.uint64:
    y0, x0 = divmod(first, edges.shape[2])
    y1, x1 = divmod(second, edges.shape[2])
    one = other = NONE
    for x in range(min(x0, x1), max(x0, x1)):
        one |= edges[ACROSS, y0, x]
        other |= edges[ACROSS, y1, x]
    for y in range(min(y0, y1), max(y0, y1)):
        one |= edges[DOWN, y, x1]
        other |= edges[DOWN, y, x0]
    return one & other
