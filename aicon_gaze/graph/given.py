"""Maps that come with a frame, in place of those that the graph would compute."""

import numpy as np

from aicon_gaze.core.arrays import Size, resize_image, resize_labels
from aicon_gaze.core.signals import Frame, Map


def given_signals(frame: Frame, grid: Size) -> dict[str, Map]:
    """All but the flow, which its own box takes."""
    signals = {}
    for name, values in frame.given.items():
        if name == "given_saliency":
            small = resize_image(values.astype(np.float32), grid)
            signals[name] = Map(frame.stamp_ns, small / (small.max() or np.float32(1)))
        elif name != "flow":
            signals[name] = Map(frame.stamp_ns, resize_labels(values, grid))
    return signals
