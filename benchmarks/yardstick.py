"""The unit of all timings, which makes figures from different machines comparable."""

import timeit

import cv2
import numpy as np


def yardstick_ms():
    """50 chamfer transforms at 427 x 240 on one thread: one cue of Eq. 12, done plainly."""
    cv2.setNumThreads(1)
    image = np.ones((240, 427), np.uint8)
    image[::40] = image[:, ::40] = 0
    out = np.empty(image.shape, np.float32)
    times = timeit.repeat(
        lambda: cv2.distanceTransform(image, cv2.DIST_L2, 3, out), number=50, repeat=20
    )
    return 1000 * min(times)
