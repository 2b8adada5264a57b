"""The drawing that explains each saccade, for videos, the live topic and Rerun alike."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.signals import Frame
from aicon_gaze.viz.layout import TILES, lay_out
from aicon_gaze.viz.mosaic import Mosaic
from aicon_gaze.viz.pen import (
    GREY,
    LINE_PX,
    PANEL,
    colour_of,
    diamond,
    ring,
    scaled,
    write,
)
from aicon_gaze.viz.present import Present
from aicon_gaze.viz.race import RaceChart
from aicon_gaze.viz.scene import Scene, point_of
from aicon_gaze.viz.tiles import draw_tile

if TYPE_CHECKING:  # a live graph needs no pandas, and starts sooner without
    import pandas as pd

_LEGEND_PX = 135


class Overlay:
    def __init__(self, with_mosaic: bool = False, humans: pd.DataFrame | None = None) -> None:
        """`with_mosaic` adds the surroundings of a camera that turns. `humans` are foveations."""
        self._with_mosaic = with_mosaic
        columns = ["start_ms", "duration_ms", "x_px", "y_px"]
        self._humans = np.empty((0, 4)) if humans is None else humans[columns].to_numpy(float)
        self._present, self._scene = Present(), Scene()
        self._first_ns: int | None = None

    def draw(self, observers: Sequence[Mapping[str, Any]]) -> Array | None:
        """Take every frame's signals. Those that include the `frame` itself are drawn."""
        first = self._present.update(observers[0])
        flow = first["flow"]
        if self._first_ns is None:
            self._first_ns = flow.stamp_ns
            self._set_up(flow.camera.size, len(observers))
        self._race.add(first)
        if "gaze" in first:
            direction = flow.rotation @ first["gaze"].ray
            self._scene.add(flow.stamp_ns, direction)
            if self._mosaic and "saccades" in first:
                self._mosaic.add_look(direction)
        if "frame" not in first:
            return None
        page, frame = self._page.copy(), first["frame"]
        picture = scaled(frame.pixels, self._boxes["frame"].size).copy()
        self._draw_tiles(page, first, scaled(picture, self._boxes[TILES[0]].size))
        if self._mosaic:
            self._boxes["mosaic"].of(page)[:] = self._mosaic.draw(frame)
        self._scene.draw(picture, [first, *observers[1:]], self._race.leaders)
        self._draw_humans(picture, frame, (flow.stamp_ns - self._first_ns) / 1e6)
        self._boxes["frame"].of(page)[:] = picture
        self._race.draw(self._boxes["evidence"].of(page))
        return page

    def _set_up(self, size: Size, observers: int) -> None:
        self._page, self._boxes = lay_out(size, self._with_mosaic)
        self._race = RaceChart(self._boxes["evidence"].size)
        self._mosaic = Mosaic(self._boxes["mosaic"].size) if self._with_mosaic else None
        x, top, y = _LEGEND_PX, 5, 5 + LINE_PX // 2
        ring(self._page, (x + 8, y), 6)
        x = write(self._page, "model", (x + 18, top), GREY) + 8
        if observers > 1:
            ring(self._page, (x + 8, y), 4, colour_of(0))
            x = write(self._page, "its other observers", (x + 16, top), GREY) + 8
        if len(self._humans):
            diamond(self._page, (x + 8, y))
            write(self._page, "people", (x + 16, top), GREY)

    def _draw_tiles(self, page: Array, signals: Mapping[str, Any], scene: Array) -> None:
        camera = signals["frame"].camera.resized(self._boxes[TILES[0]].size)
        gaze = point_of(camera, signals["gaze"].ray) if "gaze" in signals else None
        for name in TILES:
            tile = self._boxes[name].of(page)
            if name not in signals:
                write(tile, "none", (camera.width // 2 - 18, camera.height // 2 - 9), GREY, PANEL)
                continue
            tile[:] = draw_tile(name, signals[name].values, scene)
            if gaze and name in ("foveated", "uncertainty", "saliency", "sensitivity"):
                ring(tile, gaze, 5)

    def _draw_humans(self, picture: Array, frame: Frame, time_ms: float) -> None:
        start_ms, duration_ms = self._humans.T[:2]
        looking = self._humans[(start_ms <= time_ms) & (time_ms < start_ms + duration_ms), 2:]
        scale = np.divide(self._boxes["frame"].size, frame.camera.size)
        for pixel in filter(frame.camera.contains, looking):
            x, y = (pixel * scale).tolist()
            diamond(picture, (round(x), round(y)))
