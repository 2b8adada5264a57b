"""A frame's signals for two discs, with the gaze on the left one."""

import numpy as np
from helpers import discs

from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.signals import Evidence, Flow, Frame, Gaze, GazeState, Map, Saccade, Saccades
from aicon_gaze.viz.present import DRAWN_CUES

GRID = Camera.describe((160, 120), fov_deg=40)
OBJECTS = discs((120, 160), [(40, 60, 15), (120, 60, 20)])


def frame_signals(index, size=GRID.size, speed=0):
    stamp_ns, camera = nanoseconds(index / 30), GRID.resized(size)
    ramp = np.tile(np.linspace(0, 1, 160, dtype=np.float32), (120, 1))
    levels = np.array([0.2, 0.5])
    return {
        "frame": Frame(stamp_ns, np.full((*size[::-1], 3), 90, np.uint8), camera),
        "flow": Flow(stamp_ns, np.full((120, 160, 2), (speed, 0), np.float32), camera, np.eye(3)),
        "gaze": Gaze(stamp_ns, GRID.ray((40, 60))),
        "gaze_state": GazeState(stamp_ns, 1, in_saccade=False),
        "evidence": Evidence(stamp_ns, np.array([1, 2]), levels, levels),
        "particles": Map(stamp_ns, np.eye(120, 160, dtype=np.uint8)),
        **dict.fromkeys((*DRAWN_CUES, "objects"), Map(stamp_ns, OBJECTS)),
        **dict.fromkeys(("uncertainty", "saliency", "sensitivity"), Map(stamp_ns, ramp)),
    }


def with_saccade(signals, target=1):
    stamp_ns = signals["flow"].stamp_ns
    saccade = Saccade(stamp_ns - 1000, 1000, GRID.ray((40, 60)), GRID.ray((120, 60)), 20, target)
    return signals | {"saccades": Saccades(stamp_ns, (saccade,))}
