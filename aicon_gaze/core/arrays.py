"""Array types, and resizing that suits each kind of map."""

from typing import Any

import cv2
from numba import njit
from numpy.typing import NDArray

Array = NDArray[Any]
Size = tuple[int, int]
"""Width and height."""

kernel = njit(cache=True, nogil=True, error_model="numpy")
inlined = njit(inline="always", error_model="numpy")
"""For a kernel's helpers, which as calls would count references to their arrays."""


def size_of(image: Array) -> Size:
    return image.shape[1], image.shape[0]


def resize_image(image: Array, size: Size) -> Array:
    """Resize continuous values, without aliasing when they shrink."""
    # Halving has a fast path; area averaging by any other factor is several times slower.
    while image.shape[1] >= 2 * size[0] and image.shape[0] >= 2 * size[1]:
        half = image.shape[1] // 2, image.shape[0] // 2
        image = cv2.resize(image, half, interpolation=cv2.INTER_AREA)
    if size_of(image) == size:
        return image
    return cv2.resize(image, size, interpolation=cv2.INTER_LINEAR)


def resize_labels(labels: Array, size: Size) -> Array:
    return cv2.resize(labels, size, interpolation=cv2.INTER_NEAREST_EXACT)
