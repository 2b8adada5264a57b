"""The gallery's moving exhibits. Each is periodic, and a pure function of time."""

import math
from dataclasses import dataclass

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.head.worlds.furniture import shadow_below, wire
from aicon_gaze.head.worlds.hall import EYE_HEIGHT, HALL_HEIGHT
from aicon_gaze.head.worlds.panels import DOWN, Panel, Texture, outwards, rightwards

_WIRE_WIDTH = 0.008


@dataclass(frozen=True)
class Mover:
    texture: Texture
    label: int
    height: float
    """The exhibit's own size, in metres."""
    azimuth_deg: float
    """The middle of its path."""
    phase: float
    """How far into its period it starts, as a share."""

    def panels(self, time_s: float) -> list[Panel]:
        """The exhibit with its wire or shadow, back to front."""
        raise NotImplementedError

    def _angle(self, time_s: float, period_s: float) -> float:
        return math.tau * (time_s / period_s + self.phase)

    def _facing_the_eye(self, centre: Array, clockwise_rad: float) -> Panel:
        x, y, z = centre / math.hypot(*centre)
        level = math.hypot(x, z)
        right, down = np.array([[z, 0, -x], [-x * y, level**2, -z * y]]) * self.height / level
        cos, sin = math.cos(clockwise_rad), math.sin(clockwise_rad)
        across = self.texture.aspect * (cos * right + sin * down)
        return Panel(self.texture, centre, across, cos * down - sin * right, self.label)


class Flyer(Mover):
    """Flies an oval, nose first."""

    def panels(self, time_s: float) -> list[Panel]:
        angle = self._angle(time_s, period_s=14)
        wide_deg, high_deg = 20, 7
        azimuth_deg = self.azimuth_deg + wide_deg * math.sin(angle)
        elevation = math.radians(12.5 + high_deg * math.cos(angle))
        centre = 3.4 * (math.cos(elevation) * outwards(azimuth_deg) - math.sin(elevation) * DOWN)
        heading = math.atan2(wide_deg * math.cos(angle), -high_deg * math.sin(angle))
        return [self._facing_the_eye(centre, heading)]


class Balloon(Mover):
    """Drifts in a figure of eight."""

    def panels(self, time_s: float) -> list[Panel]:
        angle = self._angle(time_s, period_s=22)
        centre = 3.2 * outwards(self.azimuth_deg + 20 * math.sin(angle))
        centre -= (0.55 + 0.34 * math.sin(2 * angle)) * DOWN
        sway = 0.15 * math.cos(angle)
        balloon = self._facing_the_eye(centre, sway)
        string = Panel(
            wire(),
            centre + balloon.down,
            balloon.across * _WIRE_WIDTH / self.height,
            balloon.down * 1.1,
        )
        return [string, balloon]


class Pendulum(Mover):
    """Swings from the ceiling."""

    def panels(self, time_s: float) -> list[Panel]:
        swing = 0.25 * math.sin(self._angle(time_s, period_s=11))
        right = rightwards(self.azimuth_deg)
        pivot = 3.0 * outwards(self.azimuth_deg) - (HALL_HEIGHT - EYE_HEIGHT) * DOWN
        down = math.cos(swing) * DOWN + math.sin(swing) * right
        across = math.cos(swing) * right - math.sin(swing) * DOWN
        length, width = 3.6, self.height * self.texture.aspect
        bob = pivot + length * down
        return [
            Panel(wire(), (pivot + bob) / 2, _WIRE_WIDTH * across, length * down),
            Panel(self.texture, bob, width * across, self.height * down, self.label),
        ]


class Ball(Mover):
    """Rolls to and fro on the floor, without slipping."""

    def panels(self, time_s: float) -> list[Panel]:
        distance, radius = 3.2, self.height / 2
        travel_deg = 36 * math.sin(self._angle(time_s, period_s=29))
        azimuth_deg = self.azimuth_deg + travel_deg
        contact = distance * outwards(azimuth_deg) + EYE_HEIGHT * DOWN
        roll = math.radians(travel_deg) * distance / radius
        return [
            shadow_below(contact, azimuth_deg, 2.6 * radius, 2.6 * radius),
            self._facing_the_eye(contact - radius * DOWN, roll),
        ]
