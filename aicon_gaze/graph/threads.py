"""Thread counts."""

import os
import sys

import cv2


def cores(wanted: int | None = None) -> int:
    """As many as are `wanted`, or else all that this process may use."""
    if wanted is not None:
        return wanted
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def keep_libraries_single_threaded() -> None:
    """Call once the components are built.

    The graph runs its boxes side by side instead. That wastes less on few cores, and no sum
    changes its order, and so its last bit, with the number of threads.
    """
    cv2.setNumThreads(1)
    if "torch" in sys.modules:
        sys.modules["torch"].set_num_threads(1)
