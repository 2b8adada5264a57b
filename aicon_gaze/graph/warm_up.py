"""Running a box once on made-up signals, so that its first real frame is not its slowest."""

from typing import Any

import cv2
import numpy as np

from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import nanoseconds, seconds
from aicon_gaze.core.cue_settings import CUES
from aicon_gaze.core.signals import Embedding, Flow, Frame, Gaze, GazeState, Map
from aicon_gaze.cues.sam import CELL, FEATURE_CHANNELS
from aicon_gaze.graph.declaration import Box
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.graph.runner import Runner

_SIDE = 64


def warm_up(box: Box, parameters: Parameters) -> None:
    """Load weights and compile kernels."""
    runner = Runner(box, parameters, seed=0, latency_s=10)
    for frame in range(3):
        signals = made_up_signals(nanoseconds(frame))
        signals["gaze"] = made_up_signals(0)["gaze"]  # late, as it can be live
        for signal in box.needs(parameters):
            if signal in signals:
                runner.receive(signal, signals[signal])
        runner.step()


def made_up_signals(stamp_ns: int) -> dict[str, Any]:
    camera = Camera.describe((_SIDE, _SIDE))
    rotation = cv2.Rodrigues(np.array([0, 0.1 * seconds(stamp_ns), 0]))[0]
    pixels = np.zeros((_SIDE, _SIDE, 3), np.uint8)
    labels = Map(stamp_ns, np.tri(_SIDE, dtype=np.uint16) + 1)
    field = Map(stamp_ns, np.ones((_SIDE, _SIDE), np.float32))
    features = np.zeros((_SIDE // CELL, _SIDE // CELL, FEATURE_CHANNELS), np.float16)
    return {
        "frame": Frame(stamp_ns, pixels, camera),
        "flow": Flow(stamp_ns, np.zeros((_SIDE, _SIDE, 2), np.float32), camera, rotation),
        "view": Map(stamp_ns, pixels),
        "embedding": Embedding(stamp_ns, features),
        "gaze": Gaze(stamp_ns, np.array([0.0, 0.0, 1.0])),
        "next_target": Gaze(stamp_ns, np.array([0.0, 0.0, 1.0])),
        "gaze_state": GazeState(stamp_ns, 1, in_saccade=False),
        **dict.fromkeys((*CUES, "anticipated", "objects"), labels),
        "true_objects": Map(stamp_ns, labels.values.astype(np.uint8)),
        **dict.fromkeys(("saliency", "uncertainty", "sensitivity", "similarity"), field),
        "particles": Map(stamp_ns, np.eye(_SIDE, dtype=np.uint8)),
    }
