"""The AICON graph: which component reads and writes which signal. Both drivers run this."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from importlib import import_module
from typing import Any

import numpy as np

from aicon_gaze.belief.parameters import FilterParameters
from aicon_gaze.core.carry import Trail
from aicon_gaze.core.cue_settings import CUES
from aicon_gaze.core.settings import Settings
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.decision.parameters import DecisionParameters
from aicon_gaze.graph.parameters import Parameters

FOREIGN_MAPS = ("relevance", "given_saliency")
"""Other nodes send them, at any size and with any stamp."""
STANDING = ("target", "tuning")
"""Signals that hold until they are replaced, even when a box starts afresh."""


@dataclass(frozen=True)
class Setup:
    """What a component may be built from."""

    parameters: Parameters
    trail: Trail
    rng: np.random.Generator
    start_px: tuple[float, float] | None = None


@dataclass(frozen=True, eq=False)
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
    reads_if: Mapping[str, Callable[[Parameters], object]] = field(default_factory=dict)
    """The signals among `reads` that only some settings need."""

    def needs(self, parameters: Parameters) -> list[str]:
        return [s for s in self.reads if s not in self.reads_if or self.reads_if[s](parameters)]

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
        reads=("flow", "embedding", "view", "given_saliency", "target"),
        writes=("saliency", "similarity"),
        waits_for_flow=True,
    ),
    Box(
        name="global_segmentation",
        stage="global_segmentation",
        component="cues.global_segmentation.GlobalSegmentation",
        built_from=("parameters", "trail"),
        settings=CueParameters,
        reads=("flow", "view", "embedding"),
        writes=("appearance", "motion", "semantic", "user"),
    ),
    Box(
        name="ddm",
        stage="decision",
        component="decision.selector.GazeSelector",
        built_from=("parameters", "trail", "rng", "start_px"),
        settings=DecisionParameters,
        reads=(
            "flow",
            "objects",
            "uncertainty",
            "saliency",
            "anticipated",
            "similarity",
            "relevance",
            "look_at",
            "tuning",
        ),
        writes=("saccades", "gaze", "next_target", "gaze_state", "evidence", "sensitivity"),
        waits_for_flow=True,
    ),
    Box(
        name="prompted_segmentation",
        stage="prompted_segmentation",
        component="cues.prompted_segmentation.PromptedSegmentation",
        built_from=("parameters", "trail"),
        settings=CueParameters,
        reads=("flow", "embedding", "view", "gaze", "next_target", "saccades"),
        reads_if={"view": lambda p: p.prompt == "low_level"},
        writes=("foveated", "anticipated"),
    ),
    Box(
        name="particle_filter",
        stage="filter",
        component="belief.segmentation_filter.SegmentationFilter",
        built_from=("parameters", "trail", "rng"),
        settings=FilterParameters,
        reads=("flow", *CUES, "saccades", "view", "saliency", "true_objects"),
        reads_if={
            "view": lambda p: p.recognition,
            "saliency": lambda p: p.recognition,
            "true_objects": lambda p: p.true_objects,
        },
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
