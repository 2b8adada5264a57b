"""Whole scanpaths on a still image: the model's, and people's beside it."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, resize_image, size_of
from aicon_gaze.viz.pen import (
    BLACK,
    LINE_PX,
    PAGE,
    WHITE,
    blank,
    colour_of,
    fitted,
    ring,
    stroke,
    write,
)

if TYPE_CHECKING:  # a live graph needs no pandas, and starts sooner without
    import pandas as pd

_BOX = 900, 900
_SMALLEST_PX, _LARGEST_PX = 13, 48


def draw_scanpaths(
    pixels: Array, model: Sequence[pd.DataFrame], humans: pd.DataFrame | None = None
) -> Array:
    """`model` has a table of foveations for each observer, and `humans` one for all."""
    panels = [_panel(pixels, "Model", model)]
    if humans is not None and len(humans):
        panels.append(_panel(pixels, "People", [path for _, path in humans.groupby("observer")]))
    return np.hstack(panels)


def _panel(pixels: Array, title: str, paths: Sequence[pd.DataFrame]) -> Array:
    size = fitted(size_of(pixels), _BOX)
    picture = cv2.convertScaleAbs(resize_image(pixels, size), alpha=0.7)
    first, *others = (_stops(path, size[0] / pixels.shape[1]) for path in paths)
    for number, stops in enumerate(others):
        stroke(picture, stops[:, :2], colour_of(number))
        for x, y, _ in stops.tolist():
            cv2.circle(picture, (x, y), 3, colour_of(number), cv2.FILLED, cv2.LINE_AA)
    stroke(picture, first[:, :2], BLACK, 4)
    stroke(picture, first[:, :2], WHITE, 2)
    for count, (x, y, duration_ms) in enumerate(first.tolist(), start=1):
        radius = round(np.clip(math.sqrt(max(duration_ms, 0)), _SMALLEST_PX, _LARGEST_PX))
        cv2.circle(picture, (x, y), _SMALLEST_PX, PAGE, cv2.FILLED, cv2.LINE_AA)
        write(picture, str(count), (x - 3 - 4 * len(str(count)), y - LINE_PX // 2))
        ring(picture, (x, y), radius)
    heading = blank((size[0], LINE_PX + 6), PAGE)
    legend = "foveations in order, larger if longer" + "; other observers in colour" * bool(others)
    write(heading, f"{title}: {legend}", (0, 3))
    return np.pad(np.vstack([heading, picture]), ((0, 4), (4, 4), (0, 0)), constant_values=PAGE[0])


def _stops(path: pd.DataFrame, scale: float) -> Array:
    rows = path.sort_values("start_ms")[["x_px", "y_px", "duration_ms"]].dropna().to_numpy(float)
    return np.rint(rows * (scale, scale, 1)).clip(-30_000, 30_000).astype(int)
