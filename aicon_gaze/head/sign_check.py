"""Noticing from the picture that the head turns the wrong way.

With a wrong sign, commands and joint states agree with each other. Only the flow shows that the
target moved away from the centre.
"""

import math

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.signals import Flow
from aicon_gaze.head.profile import HeadProfile

_SAMPLES = np.s_[::12, ::12]
_TURN_DEG = 10.0
"""Each stretch of this much turning about an axis is judged on its own."""
_STILL_DEG = 0.05
_CLEAR_SHARE = 0.3
_STRIKES = 3
_SIGNS = ("pan_sign", "tilt_sign")


class SignCheck:
    def __init__(self, profile: HeadProfile) -> None:
        self._upright = profile.rotation(np.zeros(2))[:2, :2]
        self._before: Flow | None = None
        self._stretches: list[list[tuple[Array, Array]]] = [[], []]
        """For each axis, the scene's expected and seen shift on each frame, in degrees."""
        self._strikes = dict.fromkeys(_SIGNS, 0)

    @property
    def suspects(self) -> list[str]:
        """The signs that several turns in a row contradict."""
        return [name for name, strikes in self._strikes.items() if strikes >= _STRIKES]

    def add(self, flow: Flow) -> None:
        before, self._before = self._before, flow
        if before is None or self.suspects or not flow.follows(before):
            return
        grid, points = flow.grid, flow.grid.lattice()[_SAMPLES]
        still = points - grid.pixel(grid.ray(points) @ flow.rotation.T @ before.rotation)
        expected, seen = (
            self._upright @ np.median(field, axis=(0, 1)) * math.degrees(1 / grid.fx)
            for field in (still, flow.vectors[_SAMPLES])
        )
        for axis in np.flatnonzero(np.abs(expected) > _STILL_DEG).tolist():
            self._stretches[axis].append((expected, seen))
            if sum(abs(shift[axis]) for shift, _ in self._stretches[axis]) >= _TURN_DEG:
                self._judge(axis)

    def _judge(self, axis: int) -> None:
        expected, seen = np.transpose(self._stretches[axis], (1, 0, 2))
        self._stretches[axis].clear()
        turned = np.abs(expected[:, axis]).sum()
        towards_centre = np.sign(expected[:, axis]) @ seen[:, axis] / turned
        if towards_centre > _CLEAR_SHARE:
            self._strikes[_SIGNS[axis]] = 0
        elif np.hypot(*seen.T).sum() > _CLEAR_SHARE * turned:  # a blank wall shows nothing
            self._strikes[_SIGNS[axis]] += 1
