"""The built-in world: a museum hall with twelve photographed exhibits, four of which move."""

import math
from dataclasses import dataclass
from pathlib import Path

import numpy as np
from PIL import Image

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import Camera
from aicon_gaze.head.worlds import Sight
from aicon_gaze.head.worlds.furniture import plinth, shadow, shadow_below
from aicon_gaze.head.worlds.hall import EYE_HEIGHT, WALL_DEG, WALL_DISTANCE, paint_hall
from aicon_gaze.head.worlds.movers import Ball, Balloon, Flyer, Pendulum
from aicon_gaze.head.worlds.panels import DOWN, Panel, Texture, outwards, rightwards
from aicon_gaze.head.worlds.panorama import Panorama

DATA = Path(__file__).parent / "data"


@dataclass(frozen=True)
class _Standing:
    height: float
    plinth_height: float
    is_behind: bool = False
    """Whether the plinth is a counter, which hides where the photograph ends."""


# Sizes are heights in metres. The order of each table is that of seed 0, from left to right.
_STANDING = {
    "rocket": _Standing(1.35, 0.4),
    "cameraman": _Standing(0.95, 0.85, is_behind=True),
    "astronaut": _Standing(1.1, 0.8, is_behind=True),
    "cup": _Standing(0.6, 0.32),
    "helmet": _Standing(0.55, 0.75),
}
_STANDING_DEG = (-79, -45, -16, 5, 46)
_STANDING_DISTANCE = 4.1
_HANGING = {"patch": 0.85, "cat": 1.2, "bronze_coin": 0.85}
_HANGING_DEG = (-62, 20, 71)
# Back to front, with each one's size and its phase for seed 0.
_MOVING = {
    "shuttle": (Flyer, 0.85, 0.93),
    "red_globe": (Balloon, 0.5, 0.1),
    "star_ball": (Ball, 0.46, 0.98),
    "gold_coin": (Pendulum, 0.38, 0.0),
}
_MOVING_DEG = (-3, 62, 18, -58)
_WALL_COLOURS = ((132, 156, 158), (150, 160, 140), (140, 150, 172), (172, 156, 142))


class Gallery:
    names: tuple[str, ...] = (*_HANGING, *_STANDING, *_MOVING)
    """Label i is `names[i - 1]`, whatever the seed."""

    def __init__(self, seed: int = 0, moving: bool = True) -> None:
        self._moving = moving
        self._rng = rng = np.random.default_rng(seed)
        self._is_varied = seed != 0
        self._side = int(rng.choice([-1, 1])) if self._is_varied else 1
        hall = paint_hall(rng, _WALL_COLOURS[seed % len(_WALL_COLOURS)])
        self._still = [
            *(self._hang(hall, *place) for place in self._places(list(_HANGING), _HANGING_DEG)),
            *(self._stand(hall, *place) for place in self._places(list(_STANDING), _STANDING_DEG)),
        ]
        places = dict(self._places(list(_MOVING), _MOVING_DEG))
        # The ball's path is the longest, so only from near the middle does it stay within reach.
        middle = min(places, key=lambda name: abs(places[name] - self._side * _MOVING_DEG[2]))
        places[middle], places["star_ball"] = places["star_ball"], places[middle]
        self._movers = [
            kind(
                _texture(name),
                self._label(name),
                self._sized(height),
                places[name],
                rng.random() if self._is_varied else phase,
            )
            for name, (kind, height, phase) in _MOVING.items()
        ]
        self._hall = Panorama(lambda _: hall)

    def render(self, camera: Camera, rotation: Array, time_s: float) -> Sight:
        pixels = self._hall.render(camera, rotation, time_s).pixels
        masks = np.zeros(pixels.shape[:2], np.uint8)
        time_s = time_s if self._moving else 0.0
        moved = [panel for mover in self._movers for panel in mover.panels(time_s)]
        for panel in self._still + moved:
            panel.draw(pixels, masks, camera, rotation)
        return Sight(pixels, masks)

    def _label(self, name: str) -> int:
        return self.names.index(name) + 1

    def _sized(self, height: float) -> float:
        return height * self._rng.uniform(0.9, 1.05) if self._is_varied else height

    def _places(self, names: list[str], slots_deg: tuple[int, ...]) -> list[tuple[str, float]]:
        """Deal the names out to azimuths."""
        shifts = np.zeros(len(names))
        if self._is_varied:
            self._rng.shuffle(names)
            shifts = self._rng.uniform(-1.5, 1.5, len(names))
        return list(zip(names, (self._side * (shifts + slots_deg)).tolist(), strict=True))

    def _hang(self, hall: Array, name: str, azimuth_deg: float) -> Panel:
        texture, height = _texture(name), self._sized(_HANGING[name])
        wall_deg = WALL_DEG * round(azimuth_deg / WALL_DEG)
        distance = WALL_DISTANCE / math.cos(math.radians(azimuth_deg - wall_deg))
        centre = distance * outwards(azimuth_deg) - self._sized(1.1) * DOWN
        across, down = height * texture.aspect * rightwards(wall_deg), height * DOWN
        Panel(shadow(), centre + 0.06 * down, 1.25 * across, 1.25 * down).paint(hall)
        return Panel(texture, centre, across, down, self._label(name))

    def _stand(self, hall: Array, name: str, azimuth_deg: float) -> Panel:
        texture, exhibit = _texture(name), _STANDING[name]
        height = self._sized(exhibit.height)
        width, back = height * texture.aspect, outwards(azimuth_deg)
        top = _STANDING_DISTANCE * back + (EYE_HEIGHT - exhibit.plinth_height) * DOWN
        if exhibit.is_behind:
            depth = 0.5
            furniture = [*plinth(self._rng, top, azimuth_deg, width + 0.16, depth)]
            base = top + depth / 2 * back + 0.005 * DOWN
        else:
            # Turned a little, a block shows a second face and so looks solid.
            side = max(width + 0.14, 0.5)
            facing_deg = azimuth_deg + math.copysign(24, azimuth_deg)
            furniture = [*plinth(self._rng, top, facing_deg, side, side)]
            furniture.append(shadow_below(top - 0.05 * back, azimuth_deg, 1.15 * width, 0.8 * side))
            base = top - 0.2 * width * back
        for panel in furniture:
            panel.paint(hall)
        across, down = width * rightwards(azimuth_deg), height * DOWN
        return Panel(texture, base - down / 2, across, down, self._label(name))


def _texture(name: str) -> Texture:
    with Image.open(DATA / f"{name}.webp") as image:
        return Texture(np.array(image.convert("RGBA")))
