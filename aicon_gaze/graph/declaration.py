"""The AICON graph: which component reads and writes which signal. Both drivers run this."""

from collections.abc import Callable
from dataclasses import dataclass
from importlib import import_module
from typing import Any

import numpy as np

from aicon_gaze.belief.parameters import FilterParameters
from aicon_gaze.core.carry import Trail
from aicon_gaze.core.settings import Settings
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.decision.parameters import DecisionParameters
from aicon_gaze.graph.parameters import Parameters


@dataclass(frozen=True)
class Setup:
    """What a component may be built from."""

    parameters: Parameters
    trail: Trail
    rng: np.random.Generator
    start_px: tuple[float, float] | None = None


@dataclass(frozen=True)
class Box:
    """One box of the paper's Fig. 1.

    Its component has a method `step`, which takes, for each signal read, the values that have
    arrived since the last step, and returns the signals that it writes. Flow arrives in the trail.
    """

    name: str
    stage: str
    """Its name among the timings."""
    component: str
    """The class, imported on first use so that a node without SAM never loads torch."""
    built_from: tuple[str, ...]
    settings: type[Settings]
    reads: tuple[str, ...]
    writes: tuple[str, ...]
    waits_for_flow: bool = False
    """Whether it steps once a frame, rather than whenever anything arrives."""

    def build(self, setup: Setup) -> Callable[..., dict[str, Any]]:
        module, name = self.component.rsplit(".", 1)
        component = getattr(import_module(f"aicon_gaze.{module}"), name)
        return component(*(getattr(setup, part) for part in self.built_from)).step


GRAPH = (
    Box(
        name="flow",
        stage="flow",
        component="cues.flow.FlowEstimator",
        built_from=("parameters",),
        settings=CueParameters,
        reads=("frame",),
        writes=("flow", "view"),
    ),
    Box(
        name="encoder",
        stage="encoder",
        component="cues.key_frames.KeyFrameEncoder",
        built_from=("parameters", "trail"),
        settings=CueParameters,
        reads=("flow", "view"),
        writes=("embedding",),
    ),
    Box(
        name="saliency",
        stage="saliency",
        component="cues.saliency.Saliency",
        built_from=("parameters", "trail"),
        settings=CueParameters,
        reads=("flow", "embedding"),
        writes=("saliency",),
        waits_for_flow=True,
    ),
    Box(
        name="global_segmentation",
        stage="global_segmentation",
        component="cues.global_segmentation.GlobalSegmentation",
        built_from=("parameters", "trail"),
        settings=CueParameters,
        reads=("flow", "view", "embedding"),
        writes=("appearance", "motion", "semantic"),
    ),
    Box(
        name="ddm",
        stage="decision",
        component="decision.selector.GazeSelector",
        built_from=("parameters", "trail", "rng", "start_px"),
        settings=DecisionParameters,
        reads=("flow", "objects", "uncertainty", "saliency"),
        writes=("saccades", "gaze", "gaze_state", "evidence", "sensitivity"),
        waits_for_flow=True,
    ),
    Box(
        name="prompted_segmentation",
        stage="prompted_segmentation",
        component="cues.prompted_segmentation.PromptedSegmentation",
        built_from=("parameters", "trail"),
        settings=CueParameters,
        reads=("flow", "embedding", "gaze", "saccades"),
        writes=("foveated",),
    ),
    Box(
        name="particle_filter",
        stage="filter",
        component="belief.segmentation_filter.SegmentationFilter",
        built_from=("parameters", "trail", "rng"),
        settings=FilterParameters,
        reads=(
            "flow",
            "appearance",
            "motion",
            "semantic",
            "foveated",
            "saccades",
            "view",
            "saliency",
        ),
        writes=("objects", "uncertainty", "particles"),
        waits_for_flow=True,
    ),
)
"""In the order of one step: the gaze moves on the last frame's objects, and then it measures."""

BOXES = {box.name: box for box in GRAPH}


def readers(signal: str) -> list[Box]:
    return [box for box in GRAPH if signal in box.reads]


def gaze_dependent() -> list[Box]:
    """The boxes that the gaze reaches. Observers of one recording share all the others."""
    reached: set[Box] = set()
    signals = ["gaze"]
    while signals:
        for box in set(readers(signals.pop())) - reached:
            reached.add(box)
            signals.extend(box.writes)
    return [box for box in GRAPH if box in reached]
