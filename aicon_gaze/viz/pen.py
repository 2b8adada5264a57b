"""The colours, text and marks that all drawings share."""

from functools import lru_cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont

from aicon_gaze.core.arrays import Array, Size, resize_image
from aicon_gaze.core.labels import ID_COUNT

Colour = tuple[int, ...]
Point = tuple[int, int]

PALETTE = np.array(
    [(230, 159, 0), (86, 180, 233), (0, 158, 115), (240, 228, 66), (0, 114, 178), (213, 94, 0),
     (204, 121, 167)],
    np.uint8,
)  # fmt: skip
"""Okabe and Ito's colours, which colour-blind readers tell apart."""
WHITE, GREY, BLACK = (255, 255, 255), (170, 170, 170), (0, 0, 0)
PAGE, PANEL = (16, 16, 16), (34, 34, 34)
_TEXT_PX = 14
LINE_PX = 18
"""The height of a line of text."""


def colour_of(number: int) -> Colour:
    """An ID's colour. Unseen places, which race too, are grey."""
    return GREY if number >= ID_COUNT else tuple(PALETTE[number % len(PALETTE)].tolist())


def name_of(number: int) -> str:
    return "unseen" if number >= ID_COUNT else str(number)


def blank(size: Size, colour: Colour) -> Array:
    return np.full((size[1], size[0], 3), colour, np.uint8)


def fitted(size: Size, box: Size) -> Size:
    """The largest size of the same shape that fits into `box`."""
    scale = min(box[0] / size[0], box[1] / size[1])
    return max(2, round(size[0] * scale)), max(2, round(size[1] * scale))


def scaled(pixels: Array, size: Size) -> Array:
    """Like `resize_image`, at a cost that does not grow with the input."""
    double = 2 * size[0], 2 * size[1]
    if pixels.shape[1] > double[0]:
        pixels = cv2.resize(pixels, double, interpolation=cv2.INTER_NEAREST_EXACT)
    return resize_image(pixels, size)


@lru_cache(maxsize=512)
def _lettering(text: str, colour: Colour, ground: Colour) -> Array:
    font = ImageFont.load_default(_TEXT_PX)
    image = Image.new("RGB", (round(font.getlength(text)) + 6, LINE_PX), ground)
    ImageDraw.Draw(image).text((3, 0), text, colour, font)
    return np.asarray(image)


def write(
    picture: Array, text: str, corner: Point, colour: Colour = WHITE, ground: Colour = PAGE
) -> int:
    """Write from a top left corner, moved to stay in the picture. Return where the text ends."""
    letters = _lettering(text, colour, ground)[: picture.shape[0], : picture.shape[1]]
    height, width = letters.shape[:2]
    left = min(max(corner[0], 0), picture.shape[1] - width)
    top = min(max(corner[1], 0), picture.shape[0] - height)
    picture[top : top + height, left : left + width] = letters
    return left + width


def tag(picture: Array, number: int, corner: Point) -> None:
    """An ID on its colour. There are more objects than colours, so the number decides."""
    ground = colour_of(number)
    write(picture, name_of(number), corner, WHITE if ground == colour_of(4) else BLACK, ground)


def ring(picture: Array, centre: Point, radius: int, colour: Colour = WHITE) -> None:
    """The model's gaze."""
    cv2.circle(picture, centre, radius, BLACK, 4, cv2.LINE_AA)
    cv2.circle(picture, centre, radius, colour, 2, cv2.LINE_AA)


def diamond(picture: Array, centre: Point) -> None:
    """A person's gaze."""
    for radius, colour in ((7, BLACK), (4, WHITE)):
        corners = np.add(centre, radius * np.array([(1, 0), (0, 1), (-1, 0), (0, -1)]))
        cv2.fillConvexPoly(picture, corners.astype(np.int32), colour, cv2.LINE_AA)


def stroke(picture: Array, points: Array, colour: Colour, width: int = 1) -> None:
    cv2.polylines(picture, [np.rint(points).astype(np.int32)], False, colour, width, cv2.LINE_AA)
