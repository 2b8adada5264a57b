"""A strip of all that a head has seen, with its present view and the places that it looked at."""

import math
from collections import deque

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.camera import azimuth_elevation, direction_at
from aicon_gaze.core.signals import Frame
from aicon_gaze.viz.pen import WHITE, scaled

_WIDTH_DEG = 220
_FURTHEST_ASIDE_DEG = 85
"""A head that turns further from the strip's middle takes the strip along."""
_FAR_PX = 1e4
_UNSEEN_GREY = 24
_DIMMED = 0.7
_LOOK = (240, 228, 66)


class Mosaic:
    def __init__(self, size: Size) -> None:
        self._width, height = size
        width = round(self._width * 360 / _WIDTH_DEG)
        self._px_per_rad = width / math.tau
        self._centre = np.array([width - 1, height - 1]) / 2
        self._to_strip = np.eye(3)
        """Turns world directions so that the strip's middle lies ahead."""
        angles = np.meshgrid(
            self._centre[0] - np.arange(width), self._centre[1] - np.arange(height)
        )
        self._directions = direction_at(*np.divide(angles, self._px_per_rad)).astype(np.float32)
        self._seen = np.full((height, width, 3), _UNSEEN_GREY, np.uint8)
        self._looks: deque[Array] = deque(maxlen=100)

    def add_look(self, direction: Array) -> None:
        self._looks.append(direction)

    def draw(self, frame: Frame) -> Array:
        camera, rotation = frame.camera, self._follow(frame.rotation)
        shrink = min(1, self._px_per_rad / camera.fx)
        width, height = (max(2, round(side * shrink)) for side in camera.size)
        small = camera.resized((width, height))
        corners = np.array(
            [(0, 0), (width - 1, 0), (width - 1, height - 1), (0, height - 1), (0, 0)]
        )
        rim = np.linspace(corners[:-1], corners[1:], 8, axis=1).reshape(-1, 2)
        outline = self._place(small.ray(rim) @ rotation.T)
        # A view of a pole, or a very wide one, would cross the seam behind the head.
        is_shown = np.ptp(outline[:, 0]) < math.pi * self._px_per_rad
        (left, top), (right, bottom) = outline.min(0).clip(0), (outline.max(0) + 1).clip(0)
        box = np.s_[top:bottom, left:right]
        if is_shown and self._seen[box].size:
            sources = small.pixel(cv2.transform(self._directions[box], rotation.T))
            self._seen[box] = cv2.remap(
                scaled(frame.pixels, small.size),
                sources.clip(-2, _FAR_PX).astype(np.float32),
                None,  # type: ignore[call-overload]
                cv2.INTER_LINEAR,
                dst=self._seen[box].copy(),
                borderMode=cv2.BORDER_TRANSPARENT,
            )
        strip = cv2.convertScaleAbs(self._seen, alpha=_DIMMED)
        for look in self._place(np.reshape(self._looks, (-1, 3)) @ self._to_strip.T):
            cv2.circle(strip, look.tolist(), 2, _LOOK, cv2.FILLED, cv2.LINE_AA)
        if is_shown:
            cv2.polylines(strip, [outline], True, WHITE, 1, cv2.LINE_AA)
        return strip[:, (strip.shape[1] - self._width) // 2 :][:, : self._width]

    def _follow(self, rotation: Array) -> Array:
        """Scroll as far as needed, and return the camera's rotation against the strip."""
        left, _ = azimuth_elevation(self._to_strip @ rotation[:, 2])
        excess = max(abs(float(left)) - math.radians(_FURTHEST_ASIDE_DEG), 0)
        if shift := round(math.copysign(excess, left) * self._px_per_rad):
            self._seen = np.roll(self._seen, shift, axis=1)
            turn = cv2.Rodrigues(np.array([0, shift / self._px_per_rad, 0]))[0]
            self._to_strip = turn @ self._to_strip
        return self._to_strip @ rotation

    def _place(self, directions: Array) -> Array:
        angles = np.stack(azimuth_elevation(directions), axis=-1)
        return np.rint(self._centre - angles * self._px_per_rad).astype(np.int32)
