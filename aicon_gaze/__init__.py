"""Makes a camera look around as a person does.

result = aicon_gaze.run(frames, fps=30, px_per_deg=40)
"""

from importlib import import_module
from typing import Any

__all__ = ["GazeError", "Result", "run"]


def __getattr__(name: str) -> Any:
    # Imported on first use, so that `aicon-gaze --help` and each node load only what they need.
    if name in __all__:
        return getattr(import_module("aicon_gaze.api"), name)
    raise AttributeError(f"module 'aicon_gaze' has no attribute {name!r}")
