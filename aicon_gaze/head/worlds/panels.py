"""Flat pictures in space, and how they are drawn. Lengths are in metres, from the eye."""

import math
from dataclasses import dataclass

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, size_of
from aicon_gaze.core.camera import Camera

DOWN = np.array([0.0, 1.0, 0.0])
_MARGIN = 3
"""Clear pixels round each of a texture's levels, over which its edge fades out."""
_LEVEL_RATIO = 2**0.25
_CORNERS = np.array([[-0.5, 0.5, 0.5, -0.5], [-0.5, -0.5, 0.5, 0.5], [1, 1, 1, 1]])


def outwards(azimuth_deg: float) -> Array:
    azimuth = math.radians(azimuth_deg)
    return np.array([math.sin(azimuth), 0, math.cos(azimuth)])


def rightwards(azimuth_deg: float) -> Array:
    return outwards(azimuth_deg + 90)


class Texture:
    """An RGBA picture, kept at a few sizes so that it never has more detail than its viewer."""

    def __init__(self, picture: Array) -> None:
        self.aspect = picture.shape[1] / picture.shape[0]
        """Width over height."""
        # With colours weighted by alpha, what is clear cannot bleed into the edge.
        self._picture = cv2.cvtColor(picture, cv2.COLOR_RGBA2mRGBA)
        self._levels: dict[tuple[int, int], tuple[Array, Array]] = {}

    def fitted(self, width_px: float, height_px: float) -> tuple[Array, Array]:
        """The level for that size, and the matrix from its pixels to the square of +-0.5."""
        width, height = (
            min(side, round(_LEVEL_RATIO ** round(math.log(max(wanted, 1), _LEVEL_RATIO))))
            for side, wanted in zip(size_of(self._picture), (width_px, height_px), strict=True)
        )
        if (width, height) not in self._levels:
            level = cv2.resize(self._picture, (width, height), interpolation=cv2.INTER_AREA)
            level = np.pad(level, ((_MARGIN, _MARGIN), (_MARGIN, _MARGIN), (0, 0)))
            to_square = np.diag([1 / width, 1 / height, 1])
            to_square[:2, 2] = (0.5 - _MARGIN) / np.array([width, height]) - 0.5
            # The sharpest detail would pulse as it slides between pixels.
            self._levels[width, height] = cv2.GaussianBlur(level, (3, 3), 0.45), to_square
        return self._levels[width, height]


@dataclass(frozen=True)
class Panel:
    texture: Texture
    centre: Array
    across: Array
    """From the left edge to the right one."""
    down: Array
    """From the top edge to the bottom one."""
    label: int = 0
    """The object that it shows, or 0 for a shadow or a wire."""

    def draw(self, pixels: Array, masks: Array, camera: Camera, rotation: Array) -> None:
        """Draw over a camera's picture and its masks."""
        to_view = camera.matrix @ rotation.T
        x, y, depth = to_view @ self._from_square() @ _CORNERS
        beyond = depth <= 0, x < -2 * depth, y < -2 * depth
        beyond_far = x > (camera.width + 1) * depth, y > (camera.height + 1) * depth
        if any(corners.all() for corners in (*beyond, *beyond_far)):
            return
        level, from_level = self._level(min(camera.fx, camera.fy))
        to_view = to_view @ from_level
        start, stop = np.zeros(2, int), np.array(camera.size)
        if is_in_front := depth.min() > 0:
            corners = np.array([x, y]) / depth
            start = np.clip(corners.min(axis=1) - 2, 0, stop - 1).astype(int)
            stop = np.clip(corners.max(axis=1) + 4, start + 1, stop).astype(int)
        box = np.s_[start[1] : stop[1], start[0] : stop[0]]
        to_box = np.array([[1, 0, -start[0]], [0, 1, -start[1]], [0, 0, 1]]) @ to_view
        layer = cv2.warpPerspective(level, to_box, size_of(masks[box]))
        if not is_in_front:
            # A homography also shows what lies behind the camera, mirrored.
            a, b, c = np.linalg.inv(to_view)[2]
            layer[camera.lattice() @ (a, b) + c <= 0] = 0
        alpha = _blend(pixels[box], layer)
        if self.label:
            masks[box][alpha > 127] = self.label

    def paint(self, panorama: Array) -> None:
        """Paint into an equirectangular picture, away from its seam and its poles."""
        height, width = panorama.shape[:2]
        px_per_rad = width / math.tau
        level, from_level = self._level(px_per_rad)
        grid = np.meshgrid(np.linspace(-0.5, 0.5, 9), np.linspace(-0.5, 0.5, 9), 1)
        x, y, z = self._from_square() @ np.reshape(grid, (3, -1))
        columns = np.arctan2(x, z) * px_per_rad + width / 2
        rows = np.arctan2(y, np.hypot(x, z)) * px_per_rad + height / 2
        left, right = int(columns.min()) - 3, int(columns.max()) + 4
        top, bottom = int(rows.min()) - 3, int(rows.max()) + 4
        azimuth, dip = np.meshgrid(
            (np.arange(left, right) + 0.5 - width / 2) / px_per_rad,
            (np.arange(top, bottom) + 0.5 - height / 2) / px_per_rad,
            sparse=True,
        )
        u, v, w = (
            a * np.sin(azimuth) + c * np.cos(azimuth) + b * np.tan(dip)
            for a, b, c in np.linalg.inv(from_level)
        )
        sources = (u / w).astype(np.float32), (v / w).astype(np.float32)
        _blend(panorama[top:bottom, left:right], cv2.remap(level, *sources, cv2.INTER_LINEAR))

    def _from_square(self) -> Array:
        return np.column_stack([self.across, self.down, self.centre])

    def _level(self, px_per_rad: float) -> tuple[Array, Array]:
        """The texture's level and the matrix from its pixels to space.

        The level does not depend on where the camera points, so turning never switches it.
        """
        distance = math.hypot(*self.centre)
        sight = self.centre / distance
        width_px, height_px = (
            px_per_rad / distance * math.hypot(*(edge - (edge @ sight) * sight))
            for edge in (self.across, self.down)
        )
        level, to_square = self.texture.fitted(width_px, height_px)
        return level, self._from_square() @ to_square


def _blend(pixels: Array, layer: Array) -> Array:
    """Lay alpha-weighted RGBA over RGB, in place, and return the alpha."""
    alpha = cv2.extractChannel(layer, 3)
    clear = cv2.cvtColor(cv2.bitwise_not(alpha), cv2.COLOR_GRAY2RGB)
    behind = cv2.multiply(pixels, clear, scale=1 / 255)
    pixels[:] = cv2.add(behind, cv2.cvtColor(layer, cv2.COLOR_RGBA2RGB))
    return alpha
