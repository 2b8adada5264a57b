"""Dense optical flow: the graph's clock."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size, resize_image, size_of
from aicon_gaze.core.signals import Flow, Frame, Map
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.sam import input_size

_DIS_PRESETS = {
    "fast": cv2.DISOPTICAL_FLOW_PRESET_FAST,
    "medium": cv2.DISOPTICAL_FLOW_PRESET_MEDIUM,
}
_DIS_MIN_SIDE = 96  # DIS refuses or crashes on pictures much smaller than its pyramid
_MAX_GRID_ASPECT = 4


def grid_size(size: Size, rows: int) -> Size:
    width, height = size
    scale = min(1, rows / height, _MAX_GRID_ASPECT * rows / width)
    return max(1, math.floor(width * scale + 0.5)), max(1, round(height * scale))


class FlowEstimator:
    """Takes the newest frame. Gives its flow, and its `view`: the picture at SAM's size."""

    def __init__(self, parameters: CueParameters) -> None:
        self._parameters = parameters
        self._dis = cv2.DISOpticalFlow.create(_DIS_PRESETS[parameters.flow_quality])
        self._last: tuple[Flow, Array] | None = None

    def step(self, frame: Sequence[Frame]) -> dict[str, object]:
        now = frame[-1]
        size = size_of(now.pixels)
        width, height = grid_size(size, self._parameters.grid_rows)
        view = resize_image(now.pixels, input_size(size, self._parameters.sam_size))
        grey = resize_image(
            cv2.cvtColor(now.pixels, cv2.COLOR_RGB2GRAY),
            (max(width, _DIS_MIN_SIDE), max(height, _DIS_MIN_SIDE)),
        )
        flow = Flow(
            now.stamp_ns, np.zeros((height, width, 2), np.float32), now.camera, now.rotation
        )
        if self._last is not None and flow.follows(self._last[0]):
            last_flow, last_grey = self._last
            vectors = self._estimate(last_grey, grey, (width, height))
            flow = Flow(now.stamp_ns, vectors, now.camera, now.rotation, last_flow.count + 1)
        self._last = flow, grey
        return {"flow": flow, "view": Map(now.stamp_ns, view)}

    def _estimate(self, before: Array, now: Array, grid: Size) -> Array:
        # Searching backwards in time gives every present cell exactly one source.
        backward = self._dis.calc(now, before, None)  # type: ignore[call-overload]
        if size_of(now) != grid:
            backward = resize_image(backward, grid) * np.divide(
                grid, size_of(now), dtype=np.float32
            )
        return np.negative(backward, out=backward)
