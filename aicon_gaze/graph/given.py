"""Maps from outside the graph: those that come with a frame, and those of other nodes."""

import numpy as np

from aicon_gaze.core.arrays import Size, resize_image, resize_labels, size_of
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Flow, Frame, Map
from aicon_gaze.cues.sam import SIDE_STEP

_SHAPE_TOLERANCE = 0.02
_VIEW_TOLERANCE = 0.2
"""The sides of `view`, and so of a map made from it, are rounded for SAM."""


def given_signals(frame: Frame, grid: Size) -> dict[str, Map]:
    """All but the flow, which its own box takes."""
    signals = {}
    for name, values in frame.given.items():
        if name == "given_saliency":
            small = resize_image(values.astype(np.float32), grid)
            signals[name] = Map(frame.stamp_ns, small / (small.max() or np.float32(1)))
        elif name != "flow":
            signals[name] = Map(frame.stamp_ns, resize_labels(values, grid))
    return signals


def fitted_to(flow: Flow, foreign: Map, latency_s: float) -> Map:
    """Another node's map on the grid. Unless it is stamped as a recent frame, it is of this one."""
    (width, height), camera = size_of(foreign.values), flow.camera
    is_like_view = not (width % SIDE_STEP or height % SIDE_STEP)
    tolerance = _VIEW_TOLERANCE if is_like_view else _SHAPE_TOLERANCE
    if abs(width * camera.height / camera.width - height) > max(1, tolerance * height):
        raise GazeError(
            f"a map of {width}x{height} does not cover the camera's {camera.width}x{camera.height}"
        )
    is_recent = 0 <= seconds(flow.stamp_ns - foreign.stamp_ns) <= latency_s
    stamp_ns = foreign.stamp_ns if is_recent else flow.stamp_ns
    return Map(stamp_ns, resize_image(foreign.values, flow.grid.size))
