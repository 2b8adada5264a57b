"""The foveated cue: SAM, prompted at the gaze."""

from collections.abc import Sequence

import cv2
import numpy as np

from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.signals import Embedding, Gaze, Map, Saccades
from aicon_gaze.core.warp import UNSEEN, warp
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.sam.model import load_sam
from aicon_gaze.cues.semantic import to_mask, whole_object
from aicon_gaze.cues.upright import Upright


class PromptedSegmentation:
    """Prompts after each saccade and each key frame. In between, flow carries the mask."""

    def __init__(self, parameters: CueParameters, trail: Trail) -> None:
        self._sam = load_sam(parameters.sam_model, parameters.device)
        self._quality_share = parameters.mask_quality_share
        self._trail = trail
        self._upright = Upright(parameters.image_rotation_deg)
        self._key_cells = Carried(trail, fill=UNSEEN)
        """For each cell of the present frame, where it was in the upright key frame."""
        self._key: Embedding | None = None
        self._gaze: Gaze | None = None
        self._saccade_ns: int | None = None
        self._prompted_for: tuple[int, int | None] | None = None

    def step(
        self, embedding: Sequence[Embedding], gaze: Sequence[Gaze], saccades: Sequence[Saccades]
    ) -> dict[str, object]:
        flow = self._trail.flow
        width, height = size = self._upright.size(flow.grid.size)
        arrived = []
        if embedding:
            self._key = embedding[-1]
            cells = np.arange(flow.sources.size, dtype=np.int32).reshape(height, width)
            arrived.append(Map(self._key.stamp_ns, self._upright.undo(cells)))
        key_cells = self._key_cells.update(arrived)
        self._gaze = gaze[-1] if gaze else self._gaze
        self._saccade_ns = saccades[-1].stamp_ns if saccades else self._saccade_ns
        if key_cells is None or self._key is None or self._gaze is None:
            return {}
        occasion = self._key.stamp_ns, self._saccade_ns
        if occasion == self._prompted_for or not self._inputs_agree(self._key, self._gaze):
            return {}
        pixel = flow.grid.pixel(self._gaze.ray)
        cell = self._trail.carry_cell(self._gaze.stamp_ns, flow.grid.cell(pixel))
        if not flow.grid.contains(pixel) or key_cells[cell] == UNSEEN:
            return {}
        self._prompted_for = occasion
        row, column = divmod(key_cells[cell], width)
        point = (np.array([[column, row]]) + 0.5) / size
        logits = whole_object(self._sam.prompt(self._key.features, point)[0], self._quality_share)
        mask = np.zeros((height, width), bool) if logits is None else to_mask(logits, size)
        # A large reading can take in look-alikes elsewhere in the picture.
        pieces = cv2.connectedComponents(mask.view(np.uint8))[1]
        mask &= (pieces == pieces[row, column]) if mask[row, column] else True
        return {"foveated": Map(flow.stamp_ns, warp(mask.astype(np.uint16), key_cells))}

    def _inputs_agree(self, key: Embedding, gaze: Gaze) -> bool:
        """Live, each of them can overtake the flow, and a saccade its own gaze."""
        return (
            self._key_cells.measured_ns == key.stamp_ns
            and self._trail.reaches(gaze.stamp_ns)
            and (self._saccade_ns is None or gaze.stamp_ns >= self._saccade_ns)
        )
