"""A head for a camera that has none: a crop that follows the gaze steadily."""

import math

import numpy as np

from aicon_gaze.core.arrays import Array, size_of

_DEAD_BAND_SHARE = 0.15
_SETTLING_S = 0.12


class VirtualCamera:
    def __init__(self, share: float) -> None:
        """`share` is the crop's width and height, relative to the frame's."""
        self._share = share
        self._stages: Array | None = None
        """The aim, and two stages of smoothing, which make a move start and end gently."""

    def crop(self, pixels: Array, gaze_px: Array, interval_s: float) -> Array:
        frame_size = np.array(size_of(pixels))
        size = np.maximum(np.rint(self._share * frame_size), 1).astype(int)
        wanted = np.clip(gaze_px - (size - 1) / 2, 0, frame_size - size)
        if self._stages is None:
            self._stages = np.tile(wanted, (3, 1))
        if (np.abs(wanted - self._stages[0]) > _DEAD_BAND_SHARE * size).any():
            self._stages[0] = wanted
        for stage in (1, 2):
            lag = self._stages[stage - 1] - self._stages[stage]
            self._stages[stage] += lag * (1 - math.exp(-max(interval_s, 0) / _SETTLING_S))
        left, top = np.clip(np.rint(self._stages[2]), 0, frame_size - size).astype(int)
        return pixels[top : top + size[1], left : left + size[0]]
