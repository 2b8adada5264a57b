"""Decoded video frames as a player shows them."""

from fractions import Fraction

import av
import cv2
import numpy as np
from av.video.reformatter import VideoReformatter

from aicon_gaze.core.arrays import Array

# Encoders state 1280:1281 for an 854x480 picture. That is not worth other coordinates.
_SQUARE_WITHIN = 0.01
_FLIP_CODES = {(True, False): 1, (False, True): 0, (True, True): -1}


class Display:
    """RGB, upright and with square pixels, all at the size of the first frame."""

    def __init__(self, first: av.VideoFrame, pixel_aspect: Fraction | None) -> None:
        stretch = pixel_aspect if pixel_aspect and abs(pixel_aspect - 1) > _SQUARE_WITHIN else 1
        self.size = round(first.width * stretch), first.height
        # Unlike `first.rotation`, the matrix tells a mirror image from a half turn.
        matrix = first.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(matrix), np.int32)[:5] if matrix else (1, 0, 0, 0, 1)
        self._is_sideways = abs(b) > abs(a)
        self._flip = _FLIP_CODES.get((c < 0, b < 0) if self._is_sideways else (a < 0, d < 0))
        # Setting one up costs half as much as converting a frame.
        self._reformatter = VideoReformatter()

    def pixels(self, frame: av.VideoFrame) -> Array:
        pixels: Array = self._reformatter.reformat(frame, *self.size, "rgb24").to_ndarray()
        # OpenCV turns a picture several times as fast as NumPy copies a turned view.
        if self._is_sideways:
            pixels = cv2.transpose(pixels)
        return pixels if self._flip is None else cv2.flip(pixels, self._flip)
