"""What the gallery's exhibits stand on, and the shadows that tie them to the hall."""

import math
from collections.abc import Iterator
from functools import cache

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.head.worlds.hall import EYE_HEIGHT, grain
from aicon_gaze.head.worlds.panels import DOWN, Panel, Texture, outwards, rightwards

_STONE = (214, 209, 198)
_STONE_PX_PER_METRE = 160
_SLAB = 0.05
"""The thickness of a plinth's top, and of its foot."""


@cache
def shadow(roundness: int = 2) -> Texture:
    """A soft dark disc, which grows squarer with `roundness` above 2."""
    axis = np.abs(np.linspace(-1, 1, 64))
    radius = np.add.outer(axis**roundness, axis**roundness) ** (1 / roundness)
    picture = np.zeros((64, 64, 4), np.uint8)
    picture[..., 3] = 70 * (1 - np.cos(math.pi * np.clip((1 - radius) / 0.55, 0, 1)))
    return Texture(picture)


@cache
def wire() -> Texture:
    return Texture(np.full((64, 2, 4), (70, 66, 60, 200), np.uint8))


def shadow_below(point: Array, azimuth_deg: float, width: float, depth: float) -> Panel:
    return Panel(shadow(), point, width * rightwards(azimuth_deg), depth * outwards(azimuth_deg))


def plinth(
    rng: np.random.Generator, top: Array, facing_deg: float, width: float, depth: float
) -> Iterator[Panel]:
    """A stone block on the floor, back to front. `top` is the middle of its upper face."""
    across, back = width * rightwards(facing_deg), depth * outwards(facing_deg)
    height = EYE_HEIGHT - top[1]
    foot = top + height * DOWN
    yield Panel(shadow(5), foot, across * (1.15 + 0.4 / width), back * (1.15 + 0.4 / depth))
    faces = (-back, across, 0.88), (across, back, 0.7), (-across, back, 0.7)
    for normal, edge, light in sorted(faces, key=lambda face: face[2]):
        middle = (top + foot + normal) / 2
        if middle @ normal < 0:
            texture = _stone(rng, math.hypot(*edge), height, light, is_upright=True)
            # A little overlap keeps the hall from showing through the joints.
            yield Panel(texture, middle, edge * 1.015, height * DOWN)
    yield Panel(_stone(rng, width, depth, 1.04, is_upright=False), top, across, back * 1.04)


def _stone(
    rng: np.random.Generator, width: float, height: float, light: float, is_upright: bool
) -> Texture:
    shape = round(height * _STONE_PX_PER_METRE), round(width * _STONE_PX_PER_METRE)
    lights = light * (1 + 0.025 * grain(rng, shape, (3, 3), (5, 5), (10, 24)))
    if is_upright:
        edges = [_SLAB, _SLAB + 0.005, 2.5 * _SLAB, height - _SLAB, height - _SLAB + 0.005]
        drop = np.linspace(0, height, shape[0])[:, None]
        lights *= np.interp(drop, edges, [1.04, 0.76, 0.98, 0.86, 0.6])
    colours = np.clip(lights[..., None] * _STONE, 0, 255).astype(np.uint8)
    return Texture(cv2.cvtColor(colours, cv2.COLOR_RGB2RGBA))
