"""The gallery's empty six-sided hall, as an equirectangular picture. Lengths are in metres."""

import math

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array

EYE_HEIGHT = 1.3
HALL_HEIGHT = 4.6
WALL_DISTANCE = 5.5
WALL_DEG = 60
_WALL_LENGTH = 2 * WALL_DISTANCE * math.tan(math.radians(WALL_DEG / 2))
_PX_PER_DEG = 10
_PX_PER_METRE = 110
_PLAN_SIDE = 13.0
"""The side of a square that holds the floor."""
_PLANK_PX = 22, 176
_WAINSCOT = (200, 195, 183)


def grain(rng: np.random.Generator, shape: tuple[int, int], *cells: tuple[float, float]) -> Array:
    """Smooth noise with a deviation near 1, from one layer for each cell's height and width."""
    total = np.zeros(shape, np.float32)
    for cell in cells:
        coarse = [int(side / step) + 2 for side, step in zip(shape, cell, strict=True)]
        noise = rng.standard_normal(coarse, np.float32)
        total += cv2.resize(noise, shape[::-1], interpolation=cv2.INTER_CUBIC)
    return total / math.sqrt(len(cells))


def paint_hall(rng: np.random.Generator, wall_colour: tuple[int, int, int]) -> Array:
    azimuth_deg = (np.arange(360 * _PX_PER_DEG, dtype=np.float32) + 0.5) / _PX_PER_DEG - 180
    dip_deg = (np.arange(180 * _PX_PER_DEG, dtype=np.float32) + 0.5) / _PX_PER_DEG - 90
    azimuth, slope = np.radians(azimuth_deg), np.tan(np.radians(dip_deg))[:, None]
    wall, off_centre_deg = np.divmod(azimuth_deg + 180 + WALL_DEG / 2, WALL_DEG)
    off_centre = np.radians(off_centre_deg - WALL_DEG / 2)
    distance = WALL_DISTANCE / np.cos(off_centre)
    picture = np.empty((len(dip_deg), len(azimuth_deg), 3), np.uint8)

    # The ceiling and the floor reach past the farthest corner, and the walls cover the excess.
    above, below = HALL_HEIGHT - EYE_HEIGHT, EYE_HEIGHT
    for plan, drop in (_ceiling(rng), -above), (_floor(rng), below):
        rows = slope[:, 0] / drop > 0.98 / distance.max()
        picture[rows] = _seen_from_centre(plan, drop / slope[rows], azimuth)

    rows = (slope[:, 0] > -above / WALL_DISTANCE) & (slope[:, 0] < below / WALL_DISTANCE)
    walls = _walls(rng, wall_colour)
    along = wall % (360 // WALL_DEG) + 0.5 + WALL_DISTANCE * np.tan(off_centre) / _WALL_LENGTH
    ys = (above + distance * slope[rows]) / HALL_HEIGHT * len(walls) - 0.5
    xs = np.broadcast_to(along * WALL_DEG / 360 * walls.shape[1] - 0.5, ys.shape)
    seen = cv2.remap(walls, xs.copy(), ys, cv2.INTER_LINEAR, borderMode=cv2.BORDER_REPLICATE)
    cover = np.clip(np.minimum(ys + 1, len(walls) - ys), 0, 1)
    picture[rows] = cv2.blendLinear(seen, picture[rows], cover, 1 - cover)
    # The sharpest detail would pulse as it slides between a camera's pixels.
    return cv2.GaussianBlur(picture, (3, 3), 0.55)


def _seen_from_centre(plan: Array, reach: Array, azimuth: Array) -> Array:
    """Sample a level plane, where each row of the result lies `reach` away."""
    # Going round in polar form lets the far rows average the long strips that they cover.
    radii = np.arange(len(plan) // 2, dtype=np.float32)[:, None]
    middle = (len(plan) - 1) / 2
    xs, ys = middle + radii * np.sin(azimuth), middle + radii * np.cos(azimuth)
    polar = cv2.remap(plan, xs, ys, cv2.INTER_LINEAR)
    wanted = reach[:, 0] * len(plan) / _PLAN_SIDE
    strips = np.maximum(np.abs(np.gradient(wanted)), 1)[:, None]
    weights = np.maximum(0, 1 - np.abs(radii.T - wanted[:, None]) / strips)
    seen = np.empty((len(wanted), *polar.shape[1:]), np.uint8)
    for row, weight in zip(seen, weights, strict=True):
        used = np.flatnonzero(weight)
        row[:] = np.tensordot(weight[used] / weight.sum(), polar[used], 1)
    return seen


def _coloured(light: Array, colour: tuple[int, int, int]) -> Array:
    return cv2.merge([cv2.convertScaleAbs(light, alpha=channel) for channel in colour])


def _plan_axis() -> Array:
    side = round(_PLAN_SIDE * _PX_PER_METRE)
    return np.linspace(-_PLAN_SIDE / 2, _PLAN_SIDE / 2, side, dtype=np.float32)


def _gap_to_wall() -> Array:
    x = np.abs(_plan_axis())
    z = x[:, None]
    return np.maximum(WALL_DISTANCE - np.maximum(z, z / 2 + x * (math.sqrt(3) / 2)), 0)


def _floor(rng: np.random.Generator) -> Array:
    """Oak planks, which dim towards the walls."""
    gap = _gap_to_wall()
    width, length = _PLANK_PX
    index = np.arange(len(gap))
    course = index // width
    lengthwise = index[:, None] + rng.integers(length, size=course[-1] + 1)[course]
    tones = rng.normal(1, 0.035, (len(gap) // length + 2, course[-1] + 1)).astype(np.float32)
    light = tones[lengthwise // length, course]
    light += 0.045 * grain(rng, (len(gap), len(gap)), (30, 2), (9, 3), (3, 2))
    light[(index % width == 0) | (lengthwise % length == 0)] *= 0.8
    light *= 1 - 0.2 * np.exp(-gap / 1.5) - 0.2 * np.exp(-gap / 0.15)
    return _coloured(light, (178, 148, 114))


def _ceiling(rng: np.random.Generator) -> Array:
    """Plaster coffers."""
    gap = _gap_to_wall()
    from_beam = np.abs((_plan_axis() + 0.55) % 1.1 - 0.55)
    profile = np.interp(from_beam, [0.09, 0.1, 0.2, 0.55], [1, 0.82, 0.91, 0.95]).astype(np.float32)
    light = np.where(
        np.minimum.outer(from_beam, from_beam) < 0.095, 1, np.minimum.outer(profile, profile)
    )
    light += 0.018 * grain(rng, (len(gap), len(gap)), (3, 3), (8, 8))
    light *= 1 - 0.22 * np.exp(-gap / 1.2)
    return _coloured(light, (222, 218, 208))


def _walls(rng: np.random.Generator, colour: tuple[int, int, int]) -> Array:
    """The six walls side by side: plaster in pools of light, a wainscot, pilasters, a cornice."""
    x = np.linspace(-0.5, 0.5, round(_WALL_LENGTH * _PX_PER_METRE)) * _WALL_LENGTH
    height = np.linspace(HALL_HEIGHT, 0, round(HALL_HEIGHT * _PX_PER_METRE))[:, None]
    from_corner = _WALL_LENGTH / 2 - np.abs(x)
    from_bay_centre = np.abs((x + 0.95) % 1.9 - 0.95)

    pools = np.exp(-((from_bay_centre / (0.25 + 0.2 * (HALL_HEIGHT - height))) ** 2))
    plaster = 0.86 + 0.24 * pools * np.exp(-(((height - 3.0) / 1.4) ** 2))
    plaster *= np.interp(from_corner, [0.28, 0.45], [0.82, 1])
    plaster *= np.interp(height, [3.9, 4.25], [1, 0.8])

    inset = np.minimum(0.38 - np.abs(x % 0.95 - 0.475), 0.21 - np.abs(height - 0.48))
    wood = np.interp(inset, [0, 0.01, 0.035, 0.045], [0.9, 0.78, 0.84, 0.89])
    flutes = 0.93 + 0.035 * np.cos(from_corner * math.tau / 0.08) + 0.03 * np.sign(x)
    wood = np.where((from_corner < 0.28) | (height > 0.9), flutes, wood)
    for heights, lights in (
        ([0, 0.02, 0.14, 0.16, 0.18], [0.45, 0.68, 0.74, 1.0, 0.86]),
        ([0.78, 0.81, 0.83, 0.88, 0.9], [0.88, 0.72, 0.92, 0.97, 1.06]),
        ([4.25, 4.28, 4.38, 4.4, 4.52, 4.54, HALL_HEIGHT], [0.75, 1, 0.95, 0.8, 0.95, 1.03, 0.9]),
    ):
        is_moulding = (height >= heights[0]) & (height <= heights[-1])
        wood = np.where(is_moulding, np.interp(height, heights, lights), wood)

    is_plaster = (from_corner > 0.28) & (height > 0.9) & (height < 4.25)
    wall = np.where(is_plaster[..., None], _coloured(plaster, colour), _coloured(wood, _WAINSCOT))
    walls = np.tile(wall, (1, 360 // WALL_DEG, 1))
    speckle = 128 + 3.6 * grain(rng, walls.shape[:2], (2.5, 2.5), (3.5, 3.5), (8, 8))
    return cv2.multiply(walls, _coloured(speckle, (1, 1, 1)), scale=1 / 128)
