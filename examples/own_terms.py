"""A cue and a sensitivity term of your own.

aicon-gaze run clip.mp4 --out out --set user_cue=examples/own_terms.py:red_things \
    --set sensitivity_terms=examples/own_terms.py:left_neglect
"""

import cv2
import numpy as np


def red_things(picture):
    """RGB bytes in, labels out: 0 for nothing, and one number for each thing."""
    red, green, blue = np.moveaxis(picture.astype(int), -1, 0)
    return cv2.connectedComponents(np.uint8(red > green + blue))[1]


def left_neglect(sensitivity, outlook):
    """The map so far in, the next one out."""
    sensitivity[:, : outlook.grid.width // 2] *= 0.01
    return sensitivity
