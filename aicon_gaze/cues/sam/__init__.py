"""Segment Anything, with forward passes made for small inputs.

SAM was trained at 1024 x 1024. A smaller picture is given the positions of that square's top left
corner. Stretching the positions over the picture instead splits objects into their parts.
"""

import math

DEFAULT_MODEL = "facebook/sam2.1-hiera-tiny"

TRAINED_SIZE = 1024
CELL = 16
"""Pixels along one side of a feature cell."""
COARSE_CHANNELS = 256
"""The leading channels of the features: SAM's image embedding proper."""
FEATURE_CHANNELS = 1024
SIDE_STEP = 2 * CELL


def input_size(size: tuple[int, int], square_side: int) -> tuple[int, int]:
    """The size that SAM accepts with about the shape of `size` and the area of the square."""
    scale = min(square_side / math.sqrt(size[0] * size[1]), TRAINED_SIZE / max(size))
    width, height = (max(1, round(side * scale / SIDE_STEP)) * SIDE_STEP for side in size)
    return width, height
