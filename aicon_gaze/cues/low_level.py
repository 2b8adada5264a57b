"""The appearance and motion cues: Felzenszwalb and Huttenlocher's (2004) graph segmentation."""

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size, resize_image, resize_labels, size_of
from aicon_gaze.core.clock import PAPER_STEP_S

_SMOOTHING_PX = 0.5
_MERGE_THRESHOLD = 350
_MIN_AREA_SHARE = 9 / 3072
_MOTION_GAIN = 10
_PAPER_ROWS = 480
"""The merge threshold was set for flow in pixels of frames this high."""
_TURN_ERROR_SHARE = 0.25
_FLOW_ERROR_PX = 0.2
_RESAMPLING_ERROR_PX = 1.0


def appearance_segments(pixels: Array, grid: Size, scale: float) -> Array:
    return _segment(cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY), grid, scale)


def colour_segments(pixels: Array, grid: Size) -> Array:
    return _segment(pixels, grid, scale=1)


def world_motion(vectors: Array, turn: Array | None) -> Array:
    """Flow without the camera's own turn, and without what is too small to tell from its error."""
    error_px = _FLOW_ERROR_PX
    if turn is not None:
        vectors = vectors - turn
        # Joint states and calibration are never exact, which shifts the whole picture.
        vectors -= np.median(vectors[::8, ::8], axis=(0, 1))
        turn_px = float(np.abs(turn[::8, ::8]).max())
        error_px += _TURN_ERROR_SHARE * turn_px + min(turn_px, _RESAMPLING_ERROR_PX)
    return vectors * (np.abs(vectors.view(np.complex64)) > error_px)


def motion_segments(vectors: Array, interval_s: float, scale: float) -> Array:
    """Find what moves together in a flow field that spans `interval_s`."""
    gain = _MOTION_GAIN * _PAPER_ROWS / len(vectors) * PAPER_STEP_S / interval_s
    return _segment(vectors * np.float32(gain), size_of(vectors), scale)


def _segment(image: Array, grid: Size, scale: float) -> Array:
    width, height = (max(1, round(side * scale)) for side in grid)
    segmenter = cv2.ximgproc.segmentation.createGraphSegmentation(
        _SMOOTHING_PX, _MERGE_THRESHOLD, round(_MIN_AREA_SHARE * width * height)
    )
    labels = segmenter.processImage(resize_image(image, (width, height)))
    return resize_labels((labels + 1).astype(np.uint16), grid)
