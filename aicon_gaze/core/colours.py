"""Coarse colours, for histograms."""

import numpy as np

from aicon_gaze.core.arrays import Array

LEVELS = 8
COLOURS = LEVELS**3


def colour_bins(pixels: Array) -> Array:
    red, green, blue = np.moveaxis((pixels // (256 // LEVELS)).astype(np.uint16), -1, 0)
    return (red * LEVELS + green) * LEVELS + blue
