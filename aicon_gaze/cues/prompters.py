"""From a cell of an upright key frame to the mask around it."""

from collections.abc import Sequence
from typing import Any
from weakref import WeakKeyDictionary

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.clock import Schedule
from aicon_gaze.core.signals import Embedding, Map
from aicon_gaze.cues.low_level import colour_segments
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.sam.model import sam_for
from aicon_gaze.cues.semantic import to_mask, whole_object
from aicon_gaze.cues.upright import Upright

Key = Embedding | Map

_segments_of: WeakKeyDictionary[Map, Array] = WeakKeyDictionary()
"""Observers who see the same picture share its segments."""


class SamPrompter:
    def __init__(self, parameters: CueParameters) -> None:
        self._sam = sam_for(parameters)
        self._quality_share = parameters.mask_quality_share

    def new_key(self, embedding: Sequence[Embedding], view: Sequence[Map]) -> Key | None:
        return embedding[-1] if embedding else None

    def mask(self, key: Any, cell: tuple[int, int], size: Size) -> Array:
        point = (np.array([cell[::-1]]) + 0.5) / size
        logits = whole_object(self._sam.prompt(key.features, point)[0], self._quality_share)
        if logits is None:
            return np.zeros(size[::-1], bool)
        mask = to_mask(logits, size)
        # A large reading can take in look-alikes elsewhere in the picture.
        pieces = cv2.connectedComponents(mask.view(np.uint8))[1]
        return pieces == pieces[cell] if mask[cell] else mask


class LowLevelPrompter:
    """The segment of even colour (the paper's section 3.4)."""

    def __init__(self, parameters: CueParameters) -> None:
        self._schedule = Schedule(parameters.low_level_interval_s)
        self._upright = Upright(parameters.image_rotation_deg)

    def new_key(self, embedding: Sequence[Embedding], view: Sequence[Map]) -> Key | None:
        if not (view and self._schedule.is_due(view[-1].stamp_ns)):
            return None
        self._schedule.mark(view[-1].stamp_ns)
        return view[-1]

    def mask(self, key: Any, cell: tuple[int, int], size: Size) -> Array:
        if (segments := _segments_of.get(key)) is None:
            pixels = np.ascontiguousarray(self._upright.picture(key.values))
            segments = _segments_of[key] = colour_segments(pixels, size)
        return segments == segments[cell]
