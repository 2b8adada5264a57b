"""Lens distortion, in the models of `sensor_msgs/CameraInfo`. Planes are in focal lengths."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.polynomial.polynomial import polyval

from aicon_gaze.core.arrays import Array

_TABLE_STEPS = 2048
_WIDEST_PINHOLE_DEG = 85
_FAR = 1e3
_TANGENTIAL_ROUNDS = 3


@dataclass(frozen=True)
class Lens:
    coefficients: tuple[float, ...]
    """k1 to k4 of a fisheye, or else k1, k2, p1, p2 and up to k3 to k6."""
    is_fisheye: bool = False

    @cached_property
    def _table(self) -> tuple[Array, Array]:
        """Radius by angle. It ends where the polynomial, beyond its calibration, folds back."""
        d = np.pad(self.coefficients, (0, 8))
        widest = math.radians(179 if self.is_fisheye else _WIDEST_PINHOLE_DEG)
        angles = np.linspace(0, widest, _TABLE_STEPS)
        if self.is_fisheye:
            radii = angles * polyval(angles**2, [1, *d[:4]])
        else:
            plain = np.tan(angles)
            above, below = polyval(plain**2, [1, *d[[0, 1, 4]]]), polyval(plain**2, [1, *d[5:8]])
            radii = plain * above / np.maximum(below, 1e-9)
        count = np.argmin(np.r_[True, np.diff(radii) > 0, False])
        return np.r_[angles[:count], math.pi], np.r_[radii[:count], radii[count - 1] + _FAR]

    def plane(self, rays: Array) -> Array:
        aside = np.hypot(rays[..., :1], rays[..., 1:2])
        angles = np.arctan2(aside, rays[..., 2:])
        # Straight back has no side, but must not land in the middle.
        side = np.where(aside > 0, rays[..., :2] / np.maximum(aside, 1e-300), (1.0, 0.0))
        return side * np.interp(angles, *self._table) + self._tangential(side, angles)

    def rays(self, plane: Array) -> Array:
        radial = plane
        for _ in range(1 if self.is_fisheye else _TANGENTIAL_ROUNDS):
            radius = np.hypot(radial[..., :1], radial[..., 1:])
            side, angles = radial / np.maximum(radius, 1e-12), np.interp(radius, *self._table[::-1])
            radial = plane - self._tangential(side, angles)
        return np.concatenate([side * np.sin(angles), np.cos(angles)], axis=-1)

    def _tangential(self, side: Array, angles: Array) -> Array | float:
        if self.is_fisheye:
            return 0.0
        p1, p2 = self.coefficients[2:4]
        radius = np.tan(np.minimum(angles, min(self._table[0][-2], math.radians(70))))
        along = side @ (p2, p1)
        return radius**2 * (2 * along[..., None] * side + (p2, p1))
