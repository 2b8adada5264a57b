"""Visual search: where a key frame looks like the picture of the thing wanted.

SAM's features alone tell a thing from its background but hardly from other things, and colours
alone fail in natural scenes. Their product does both.
"""

import cv2
import numpy as np
from scipy.ndimage import gaussian_filter

from aicon_gaze.core.arrays import Array, Size, resize_image, size_of
from aicon_gaze.core.colours import COLOURS, LEVELS, colour_bins
from aicon_gaze.cues.readout import Readout
from aicon_gaze.cues.sam import CELL, input_size
from aicon_gaze.cues.sam.model import Sam

_TARGET_SIZES = (96, 160)
_MIDDLE_SIGMA = 0.22
"""Of the picture's sides: the thing is taken to be in the middle, and the rim to be background."""
_RIM_SHARE = 1 / 14
_LEAST_WEIGHT = 0.35
_WINDOW_SIGMAS_CELLS = (0.5, 1.0)
_ABSENT, _PRESENT = 0.33, 0.45
"""A view's best score is mostly below the one without the thing, and above the other with it."""
_FALL_OFF = 0.06


class Target:
    def __init__(self, picture: Array, sam: Sam, readout: Readout) -> None:
        self._readout = readout
        cells, counts = [], np.zeros(COLOURS)
        for side in _TARGET_SIZES:
            pixels = resize_image(picture, input_size(size_of(picture), side))
            bins, features = colour_bins(pixels), sam.encode(pixels)
            weights = _foreground(bins)
            counts += np.bincount(bins.ravel(), weights.ravel(), COLOURS)
            coarse = cv2.resize(weights, size_of(features), interpolation=cv2.INTER_AREA)
            cells.append(readout.directions(features)[coarse >= _LEAST_WEIGHT * coarse.max()])
        self._cells, self._colours = np.concatenate(cells), _shares(counts)

    def similarity(self, features: Array, pixels: Array, size: Size) -> Array:
        """In [0, 1], with one peak that is as high as the match is sure."""
        best_cell = (self._readout.directions(features) @ self._cells.T).max(axis=-1)
        score = gaussian_filter(best_cell, 0.7) * self._colour_match(pixels, size_of(features))
        sure = np.clip((score.max() - _ABSENT) / (_PRESENT - _ABSENT), 0, 1)
        fine = cv2.resize(score.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
        return np.float32(sure) * np.exp(
            -np.minimum(((fine.max() - fine) / _FALL_OFF / 2) ** 2, 20)
        )

    def _colour_match(self, pixels: Array, size: Size) -> Array:
        """The Bhattacharyya coefficient of the colours around each cell with the target's."""
        columns, rows = size
        bins = colour_bins(resize_image(pixels, (CELL * columns, CELL * rows)))
        cell = np.arange(rows * columns).reshape(rows, columns).repeat(CELL, 0).repeat(CELL, 1)
        counts = np.bincount((cell * COLOURS + bins).ravel(), minlength=rows * columns * COLOURS)
        shares = counts.reshape(rows, columns, COLOURS).astype(np.float32) / CELL**2
        windows = [gaussian_filter(shares, (sigma, sigma, 0)) for sigma in _WINDOW_SIGMAS_CELLS]
        return (np.sqrt(windows) @ np.sqrt(self._colours)).max(axis=0)


def _foreground(bins: Array) -> Array:
    """High in the middle, and there for the colours that the rim lacks."""
    down, right = ((np.arange(side) + 0.5) / side - 0.5 for side in bins.shape)
    middle = np.exp(-(down[:, None] ** 2 + right**2) / (2 * _MIDDLE_SIGMA**2))
    width = max(2, round(_RIM_SHARE * min(bins.shape)))
    rim = np.ones(bins.shape, bool)
    rim[width:-width, width:-width] = False
    inside = _shares(np.bincount(bins.ravel(), middle.ravel(), COLOURS))
    outside = _shares(np.bincount(bins[rim], minlength=COLOURS))
    return middle * (inside / (inside + outside + 1e-9))[bins] ** 2


def _shares(counts: Array) -> Array:
    """A little smoothed, as light changes."""
    smooth = gaussian_filter(counts.reshape((LEVELS,) * 3).astype(float), 0.4).ravel()
    return smooth / smooth.sum()
