"""One map as a small picture."""

from functools import cache

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, kernel, resize_image, resize_labels, size_of
from aicon_gaze.viz.pen import PAGE, blank
from aicon_gaze.viz.present import DRAWN_CUES

_SHOWN_BITS = (0, 2, 4, 6)
_PARTICLE_GAP = 2
_SCENE_SHARE = 0.2


def draw_tile(name: str, values: Array, scene: Array) -> Array:
    """`scene` is the frame at the tile's size."""
    if name in DRAWN_CUES:
        return _segments(resize_labels(values, size_of(scene)), scene)
    return _particles(values, scene) if name == "particles" else _field(values, scene)


@kernel
def _segments(labels: Array, scene: Array) -> Array:
    """Each segment in its mean colour, since a cue's labels do not last. No segment is dark."""
    rows, columns = labels.shape
    sums = np.zeros((np.int64(labels.max()) + 1, 4), np.float32)
    for y in range(rows):
        for x in range(columns):
            sums[labels[y, x], 3] += 1
            for channel in range(3):
                sums[labels[y, x], channel] += scene[y, x, channel]
    tile = np.empty((rows, columns, 3), np.uint8)
    for y in range(rows):
        for x in range(columns):
            own = labels[y, x]
            on_edge = own != labels[max(y - 1, 0), x] or own != labels[y, max(x - 1, 0)]
            share = np.float32(0.85) / sums[own, 3]
            for channel in range(3):
                inside = 20 + share * sums[own, channel] if own else scene[y, x, channel] / 4
                tile[y, x, channel] = 255 if on_edge else inside
    return tile


def _particles(bits: Array, scene: Array) -> Array:
    tile = blank(size_of(scene), PAGE)
    width, height = (max(1, (side - _PARTICLE_GAP) // 2) for side in size_of(scene))
    ground = cv2.convertScaleAbs(resize_image(scene, (width, height)), alpha=0.3)
    for index, bit in enumerate(_SHOWN_BITS):
        edges = resize_image((bits >> bit & 1) * np.uint8(255), (width, height))
        lines = cv2.cvtColor(edges, cv2.COLOR_GRAY2RGB)
        top, left = index // 2 * (len(tile) - height), index % 2 * (tile.shape[1] - width)
        tile[top : top + height, left : left + width] = cv2.add(ground, lines)
    return tile


@cache
def _viridis() -> Array:
    """Its lightness rises evenly, so it reads without colour too."""
    levels = np.arange(256, dtype=np.uint8)[:, None]
    return cv2.cvtColor(cv2.applyColorMap(levels, cv2.COLORMAP_VIRIDIS), cv2.COLOR_BGR2RGB)


def _field(values: Array, scene: Array) -> Array:
    small = resize_image(values, size_of(scene))
    levels: Array = cv2.convertScaleAbs(small, alpha=255 / max(1.0, float(small.max())))
    heat = _viridis()[:, 0].take(levels, axis=0)
    return cv2.addWeighted(heat, 1 - _SCENE_SHARE, scene, _SCENE_SHARE, 0)
