"""What a simulated head sees.

World directions are the rays of an upright camera at rest: x right, y down, z forward.
"""

from dataclasses import dataclass
from typing import Protocol

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import Camera


@dataclass(frozen=True)
class Sight:
    pixels: Array
    """RGB bytes at the camera's size."""
    masks: Array | None = None
    """The true object at each pixel, as bytes from 1 with 0 for none, where the world knows it."""


class World(Protocol):
    def render(self, camera: Camera, rotation: Array, time_s: float) -> Sight:
        """`rotation` turns the camera's rays into world directions."""
        ...
