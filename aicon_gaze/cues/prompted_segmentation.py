"""The foveated cue, prompted at the gaze, and the mask of the likely next target."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.signals import Embedding, Gaze, Map, Saccades
from aicon_gaze.core.warp import UNSEEN, warp
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.prompters import Key, LowLevelPrompter, SamPrompter
from aicon_gaze.cues.upright import Upright


class PromptedSegmentation:
    """Prompts after each saccade and each key frame. In between, flow carries the masks."""

    def __init__(self, parameters: CueParameters, trail: Trail) -> None:
        kind = SamPrompter if parameters.prompt == "sam" else LowLevelPrompter
        self._prompter = kind(parameters)
        self._is_foveating = parameters.uses("foveated")
        self._trail = trail
        self._upright = Upright(parameters.image_rotation_deg)
        self._key_cells = Carried(trail, fill=UNSEEN)
        """For each cell of the present frame, where it was in the upright key frame."""
        self._key: Key | None = None
        self._points: dict[str, Gaze] = {}
        self._saccade_ns: int | None = None
        self._prompted_for: dict[str, tuple[int, int | None]] = {}

    def step(
        self,
        embedding: Sequence[Embedding],
        view: Sequence[Map],
        gaze: Sequence[Gaze],
        next_target: Sequence[Gaze],
        saccades: Sequence[Saccades],
    ) -> dict[str, object]:
        self._saccade_ns = saccades[-1].stamp_ns if saccades else self._saccade_ns
        if gaze and self._is_foveating:
            self._points["foveated"] = gaze[-1]
        if next_target:
            self._points["anticipated"] = next_target[-1]
        flow = self._trail.flow
        size = self._upright.size(flow.grid.size)
        arrived = []
        if key := self._prompter.new_key(embedding, view):
            self._key = key
            arrived.append(Map(key.stamp_ns, _upright_cells(size, self._upright)))
        key_cells = self._key_cells.update(arrived)
        if key_cells is None or self._key is None:
            return {}
        masks: dict[str, object] = {}
        occasion = self._key.stamp_ns, self._saccade_ns
        for name, point in self._points.items():
            if occasion == self._prompted_for.get(name) or not self._inputs_agree(self._key, point):
                continue
            pixel = flow.grid.pixel(point.ray)
            cell = self._trail.carry_cell(point.stamp_ns, flow.grid.cell(pixel))
            if flow.grid.contains(pixel) and key_cells[cell] != UNSEEN:
                self._prompted_for[name] = occasion
                mask = self._prompter.mask(self._key, divmod(key_cells[cell], size[0]), size)
                masks[name] = Map(flow.stamp_ns, warp(mask.astype(np.uint16), key_cells))
        return masks

    def _inputs_agree(self, key: Key, point: Gaze) -> bool:
        """Live, each of them can overtake the flow, and a saccade its own gaze."""
        return (
            self._key_cells.measured_ns == key.stamp_ns
            and self._trail.reaches(point.stamp_ns)
            and (self._saccade_ns is None or point.stamp_ns >= self._saccade_ns)
        )


@lru_cache(maxsize=4)
def _upright_cells(size: Size, upright: Upright) -> Array:
    return upright.undo(np.arange(size[0] * size[1], dtype=np.int32).reshape(size[::-1]))
