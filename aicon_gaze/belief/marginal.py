"""From the boundary likelihood to one segmentation and its uncertainty."""

import cv2
import numpy as np
from scipy.special import entr

from aicon_gaze.core.arrays import Array, kernel
from aicon_gaze.core.labels import label_areas
from aicon_gaze.core.warp import warp

PAPER_GRID_ROWS = 240
_UNCERTAINTY_BLUR = 7.5
"""Width and σ on the paper's grid, which spread a boundary's entropy to both of its objects."""

_LEVELS = np.linspace(0, 1, 4096)
_ENTROPY_BITS = ((entr(_LEVELS) + entr(1 - _LEVELS)) / np.log(2)).astype(np.float32)
_STEP = 1 << 18
_UNREACHED = 1 << 30


def entropy(likelihood: Array) -> Array:
    """Eq. 4, in bits."""
    return _look_up(likelihood.ravel(), _ENTROPY_BITS).reshape(likelihood.shape)


@kernel
def _look_up(shares: Array, table: Array) -> Array:
    values = np.empty_like(shares)
    top = np.float32(len(table) - 1)
    for cell in range(shares.size):
        values[cell] = table[np.uint32(min(shares[cell] * top + np.float32(0.5), top))]
    return values


def uncertainty(likelihood: Array) -> Array:
    """U, in [0, 1]."""
    sigma = _UNCERTAINTY_BLUR * len(likelihood) / PAPER_GRID_ROWS
    width = 2 * int(sigma / 2) + 1
    return cv2.GaussianBlur(entropy(likelihood), (width, width), sigma)


def regions(likelihood: Array, threshold: float, min_area: float) -> Array:
    """Label the areas that likely boundaries enclose, from 1.

    Boundary cells and regions of at most `min_area` go to the nearest region, so none stays 0.
    """
    inside = cv2.GaussianBlur(likelihood, (3, 3), 0.5) <= threshold
    count, cores = cv2.connectedComponents(inside.view(np.uint8), connectivity=8)
    sampled = _grow(np.ascontiguousarray(cores[::2, ::2]), np.arange(count))  # enough for areas
    # The limit follows the grid's longer side on very wide grids, which bounds the count.
    rows = max(likelihood.shape[0], likelihood.shape[1] / 4)
    kept = 4 * label_areas(sampled, count) > min_area * (rows / PAPER_GRID_ROWS) ** 2
    kept[0] = False
    if not kept.any():
        return np.ones(likelihood.shape, np.int32)
    return _grow(cores, np.cumsum(kept) * kept)


def _grow(cores: Array, labels: Array) -> Array:
    """Rename each core by `labels`, and give every cell named 0 the nearest other name.

    The city-block distance sits above the name in one integer, so that a minimum picks both.
    """
    nearest = warp(np.where(labels > 0, labels, _UNREACHED).astype(np.int32), cores)
    for _ in range(2):  # only sweeps from row to row vectorise
        _sweep_rows(nearest)
        nearest = cv2.transpose(nearest)
    return np.bitwise_and(nearest, _STEP - 1, out=nearest)


@kernel
def _sweep_rows(nearest: Array) -> None:
    for y in range(1, len(nearest)):
        _step_from(nearest[y - 1], nearest[y])
    for y in range(len(nearest) - 2, -1, -1):
        _step_from(nearest[y + 1], nearest[y])


@kernel
def _step_from(neighbours: Array, row: Array) -> None:
    for x in range(len(row)):
        row[x] = min(row[x], np.int32(neighbours[x] + _STEP))
