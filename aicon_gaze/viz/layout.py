"""Where each panel lies. The page has under a million pixels, whatever the input has."""

import math
from typing import NamedTuple

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.viz.pen import LINE_PX, PAGE, PANEL, blank, fitted, write
from aicon_gaze.viz.present import DRAWN_CUES

TILES = (*DRAWN_CUES, "particles", "uncertainty", "saliency", "sensitivity")
_TITLES = {
    "frame": "Objects and gaze",
    **{cue: f"{cue.capitalize()} cue" for cue in DRAWN_CUES},
    "particles": "Four particles",
    "uncertainty": "Uncertainty",
    "saliency": "Saliency",
    "sensitivity": "Sensitivity",
    "evidence": "Evidence: the first at the threshold gets the gaze",
    "mosaic": "All that the head has seen",
}
_TILE_AREA = 26_000
_NARROWEST, _WIDEST = 1.0, 2.0
_ROWS, _FRAME_ROWS = 4, 3
_GAP = 6
_TITLE_PX = LINE_PX + _GAP
_EXTRA_ROW_PX = 112


class Box(NamedTuple):
    left: int
    top: int
    width: int
    height: int

    @property
    def size(self) -> Size:
        return self.width, self.height

    def of(self, page: Array) -> Array:
        return page[self.top : self.top + self.height, self.left : self.left + self.width]

    def holding(self, size: Size) -> "Box":
        """The centred part that a picture of this shape fills."""
        width, height = fitted(size, self.size)
        left, top = self.left + (self.width - width) // 2, self.top + (self.height - height) // 2
        return Box(left, top, width, height)


def lay_out(size: Size, with_mosaic: bool) -> tuple[Array, dict[str, Box]]:
    """An empty page with its titles, and each panel's place. Its sides are even, for H.264."""
    aspect = min(max(size[0] / size[1], _NARROWEST), _WIDEST)
    height = round(math.sqrt(_TILE_AREA / aspect))
    width, row = round(height * aspect), height + _TITLE_PX
    frame_height = _FRAME_ROWS * row - _TITLE_PX
    frame = Box(_GAP, _TITLE_PX, round(frame_height * aspect), frame_height)
    right = frame.width + 2 * _GAP
    boxes = {"frame": frame}
    for index, name in enumerate(TILES):
        column, place = divmod(index, _ROWS)
        boxes[name] = Box(right + column * (width + _GAP), _TITLE_PX + place * row, width, height)
    below = frame._replace(top=_TITLE_PX + _FRAME_ROWS * row, height=height)
    if with_mosaic:
        boxes["mosaic"] = below._replace(height=row + _EXTRA_ROW_PX)
        below = Box(right, below.top + row, 2 * width + _GAP, _EXTRA_ROW_PX)
    boxes["evidence"] = below
    sides = right + 2 * (width + _GAP), below.top + below.height + _GAP
    page = blank((sides[0] + sides[0] % 2, sides[1] + sides[1] % 2), PAGE)
    for name, box in boxes.items():
        box.of(page)[:] = PANEL
        write(page, _TITLES[name], (box.left - 3, box.top - LINE_PX - 1))
    return page, boxes | {name: boxes[name].holding(size) for name in ("frame", *TILES)}
