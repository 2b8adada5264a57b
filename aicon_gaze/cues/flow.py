"""Dense optical flow: the graph's clock."""

import math
from collections.abc import Sequence

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size, resize_image, size_of
from aicon_gaze.core.camera import Camera, lattice, turn_between
from aicon_gaze.core.signals import Flow, Frame, Map
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.sam import input_size

_DIS_MIN_SIDE = 96  # DIS refuses or crashes on pictures much smaller than its pyramid
_MAX_GRID_ASPECT = 4
_FAR_PX = 1e4


def grid_size(size: Size, rows: int) -> Size:
    width, height = size
    scale = min(1, rows / height, _MAX_GRID_ASPECT * rows / width)
    return max(1, math.floor(width * scale + 0.5)), max(1, round(height * scale))


class FlowEstimator:
    """Takes the newest frame. Gives its flow, and its `view`: the picture at SAM's size."""

    def __init__(self, parameters: CueParameters) -> None:
        self._parameters = parameters
        self._dis = cv2.DISOpticalFlow.create(cv2.DISOPTICAL_FLOW_PRESET_FAST)
        self._dis.setFinestScale({"half": 1, "full": 0}[parameters.flow_resolution])
        self._dis.setGradientDescentIterations(10)
        # Refinement smooths flow across outlines, so that carried masks fall behind their objects.
        self._dis.setVariationalRefinementIterations(0)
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
            if "flow" in now.given:
                vectors = at_destinations(now.given["flow"], flow.grid.size)
            else:
                back = turn_between(last_flow.rotation, now.rotation)
                vectors = self._estimate(last_grey, grey, flow.grid, back)
            flow = Flow(now.stamp_ns, vectors, now.camera, now.rotation, last_flow.count + 1)
        self._last = flow, grey
        return {"flow": flow, "view": Map(now.stamp_ns, view)}

    def _estimate(self, before: Array, now: Array, grid: Camera, back: Array | None) -> Array:
        """`back` takes present rays to earlier ones. Undoing it first leaves DIS little to find."""
        turned = None if back is None else _undo_turn(before, now, grid.resized(size_of(now)), back)
        # Searching backwards in time gives every present cell exactly one source.
        before = before if turned is None else turned
        backward = self._dis.calc(now, before, None)  # type: ignore[call-overload]
        _trim_halos(backward, before, now)
        if size_of(now) != grid.size:
            scale = np.divide(grid.size, size_of(now), dtype=np.float32)
            backward = resize_image(backward, grid.size) * scale
        if turned is None or back is None:
            return np.negative(backward, out=backward)
        sources = grid.turned(back, grid.lattice() + backward)
        # A ray that turned past a right angle projects to infinity.
        return np.clip(grid.lattice() - sources, -_FAR_PX, _FAR_PX)


def at_destinations(forward: Array, grid: Size) -> Array:
    """Put a field whose vectors are stored where they start on the grid, where they end."""
    vectors = resize_image(forward, grid) * np.divide(grid, size_of(forward), dtype=np.float32)
    flat = np.clip(vectors, -_FAR_PX, _FAR_PX).reshape(-1, 2)
    ends = np.rint(lattice(*grid).reshape(-1, 2) + flat).astype(int)
    (inside,) = np.nonzero(((ends >= 0) & (ends < grid)).all(axis=1))
    # What moves against the rest of the picture is taken to be in front, and is written last.
    order = inside[np.argsort(np.abs(flat - np.median(flat, axis=0)).sum(axis=1)[inside])]
    moved = flat.reshape(vectors.shape).copy()
    moved[ends[order, 1], ends[order, 0]] = flat[order]
    return moved


def _trim_halos(backward: Array, before: Array, now: Array) -> None:
    """DIS moves a margin around each moving thing. Stop it where standing still fits better."""
    sources = lattice(*size_of(now)) + backward
    moved = cv2.remap(before, sources, None, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)  # type: ignore[call-overload]
    if_still, if_moved = (cv2.blur(cv2.absdiff(now, guess), (5, 5)) for guess in (before, moved))
    np.copyto(backward.view(np.complex64)[..., 0], 0, where=if_still < if_moved // 2)


def _undo_turn(before: Array, now: Array, camera: Camera, back: Array) -> Array | None:
    """The last picture as the camera would see it now, or None if the joints are clearly wrong."""
    turned = cv2.remap(
        before,
        camera.turned(back),
        None,  # type: ignore[call-overload]
        cv2.INTER_LINEAR,
        dst=now.copy(),  # what has just come into view has not moved
        borderMode=cv2.BORDER_TRANSPARENT,
    )
    return (
        None if cv2.norm(now, turned, cv2.NORM_L1) > cv2.norm(now, before, cv2.NORM_L1) else turned
    )
