"""SAM and the saliency readout see the picture upright, however the camera is mounted."""

from dataclasses import dataclass

import numpy as np

from aicon_gaze.core.arrays import Array, Size


@dataclass(frozen=True)
class Upright:
    clockwise_deg: int

    def picture(self, pixels: Array) -> Array:
        return np.rot90(pixels, -self.clockwise_deg // 90)

    def size(self, size: Size) -> Size:
        return (size[1], size[0]) if self.clockwise_deg % 180 else size

    def undo(self, values: Array) -> Array:
        """Turn an upright map back to lie on the camera's picture."""
        return np.ascontiguousarray(np.rot90(values, self.clockwise_deg // 90))
