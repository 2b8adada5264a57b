"""Camera geometry. Rays are unit vectors in the optical frame: x right, y down, z forward."""

from __future__ import annotations

import math
from dataclasses import dataclass, replace
from functools import lru_cache

import cv2
import numpy as np
from numpy.typing import ArrayLike

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.lens import Lens

ASSUMED_FOV_DEG = 60.0
"""The horizontal field of view of an input that states none: that of a usual webcam."""
MAX_FOV_DEG = 170.0
_MIN_DEPTH = 1e-6


@dataclass(frozen=True)
class Camera:
    """A pinhole, unless it has a `lens`. Pixel (0, 0) is the middle of the top left one."""

    width: int
    height: int
    fx: float
    fy: float
    cx: float
    cy: float
    is_screen: bool = False
    """Whether angles are proportional to pixels, as eye-tracking studies convert them."""
    lens: Lens | None = None

    @classmethod
    def describe(
        cls, size: Size, px_per_deg: float | None = None, fov_deg: float | None = None
    ) -> Camera:
        """Make the camera for a screen's scale, a horizontal field of view, or neither."""
        width, height = size
        if px_per_deg is not None and fov_deg is not None:
            raise GazeError("give the pixels per degree or the field of view, not both")
        if px_per_deg is not None:
            if not width / 360 <= px_per_deg < math.inf:
                raise GazeError(
                    f"px_per_deg={px_per_deg:g} is out of range: "
                    f"a picture {width} pixels wide needs at least {width / 360:.3g}"
                )
            focal = math.degrees(px_per_deg)
        else:
            fov_deg = ASSUMED_FOV_DEG if fov_deg is None else fov_deg
            if not 0 < fov_deg <= MAX_FOV_DEG:
                raise GazeError(f"fov_deg={fov_deg:g} must be above 0 and at most {MAX_FOV_DEG:g}")
            focal = width / 2 / math.tan(math.radians(fov_deg) / 2)
        centre = (width - 1) / 2, (height - 1) / 2
        return cls(width, height, focal, focal, *centre, is_screen=px_per_deg is not None)

    @property
    def size(self) -> Size:
        return self.width, self.height

    @property
    def matrix(self) -> Array:
        return np.array([[self.fx, 0, self.cx], [0, self.fy, self.cy], [0, 0, 1.0]])

    @property
    def fov_deg(self) -> float:
        """The horizontal field of view."""
        if self.lens:
            left, right = self.ray([(-0.5, self.cy), (self.width - 0.5, self.cy)])
            return math.degrees(math.atan2(*right[::2]) - math.atan2(*left[::2]))
        half = self.width / 2 / self.fx
        return 2 * math.degrees(half if self.is_screen else math.atan(half))

    def resized(self, size: Size) -> Camera:
        """The same view, sampled with another number of pixels."""
        sx, sy = size[0] / self.width, size[1] / self.height
        return replace(
            self,
            width=size[0],
            height=size[1],
            fx=self.fx * sx,
            fy=self.fy * sy,
            cx=(self.cx + 0.5) * sx - 0.5,
            cy=(self.cy + 0.5) * sy - 0.5,
        )

    def ray(self, pixel: ArrayLike) -> Array:
        """Turn pixels (..., 2) into rays (..., 3)."""
        plane = (np.asarray(pixel, float) - (self.cx, self.cy)) / (self.fx, self.fy)
        if self.lens:
            return self.lens.rays(plane)
        ray = np.concatenate([plane, np.ones_like(plane[..., :1])], axis=-1)
        return ray / np.sqrt((ray * ray).sum(axis=-1, keepdims=True))

    def pixel(self, ray: Array) -> Array:
        """Turn rays (..., 3) into pixels (..., 2). A ray that points back lands far outside."""
        if self.lens:
            plane = self.lens.plane(ray)
        else:
            plane = ray[..., :2] / np.maximum(ray[..., 2:], _MIN_DEPTH)
        return plane * (self.fx, self.fy) + (self.cx, self.cy)

    def contains(self, pixel: Array) -> bool:
        x, y = pixel.tolist()
        return -0.5 <= x <= self.width - 0.5 and -0.5 <= y <= self.height - 0.5

    def clip(self, pixel: Array) -> Array:
        return np.minimum(np.maximum(pixel, 0), (self.width - 1, self.height - 1))

    def cell(self, pixel: Array) -> tuple[int, int]:
        """The row and column nearest to a position."""
        x, y = map(round, pixel.tolist())
        return min(max(y, 0), self.height - 1), min(max(x, 0), self.width - 1)

    def degrees_between(self, ray: Array, other: Array) -> float:
        if self.is_screen:
            return math.degrees(math.dist(ray[:2] / ray[2], other[:2] / other[2]))
        return float(angle_deg(ray, other))

    def turned(self, turn: Array, pixels: Array | None = None) -> Array:
        """Map an image of positions, by default the lattice, as the rotation `turn` maps rays."""
        if self.lens:
            rays = _lattice_rays(self) if pixels is None else self.ray(pixels)
            return self.pixel(rays @ turn.T).astype(np.float32)
        homography = self.matrix @ turn @ np.linalg.inv(self.matrix)
        return cv2.perspectiveTransform(self.lattice() if pixels is None else pixels, homography)

    def lattice(self) -> Array:
        """Every pixel's own position, (height, width, 2)."""
        return lattice(self.width, self.height)

    def turn_flow(self, back: Array) -> Array:
        """The flow that a still world shows when `back` takes present rays to earlier ones."""
        return self.lattice() - self.turned(back)


@lru_cache(maxsize=8)
def lattice(width: int, height: int) -> Array:
    return np.dstack(np.meshgrid(np.arange(width), np.arange(height))).astype(np.float32)


@lru_cache(maxsize=4)
def _lattice_rays(camera: Camera) -> Array:
    return camera.ray(camera.lattice())


def turn_between(before: Array, now: Array) -> Array | None:
    """What takes present rays to earlier ones, if the camera's rotation has changed."""
    return None if np.array_equal(before, now) else before.T @ now


def azimuth_elevation(directions: Array) -> tuple[Array, Array]:
    """Radians to the left and up from straight ahead, for world directions (..., 3)."""
    x, y, z = np.moveaxis(directions, -1, 0)
    return np.arctan2(-x, z), np.arctan2(-y, np.hypot(x, z))


def direction_at(azimuth: Array, elevation: Array) -> Array:
    level = np.cos(elevation)
    return np.stack([-np.sin(azimuth) * level, -np.sin(elevation), np.cos(azimuth) * level], -1)


def angle_deg(rays: Array, ray: Array) -> Array:
    """The angle between each of `rays` (..., 3) and `ray`."""
    chord = np.linalg.norm(rays - ray, axis=-1)
    return np.degrees(2 * np.arcsin(np.minimum(chord / 2, 1)))
