"""Choosing key frames and encoding them, once for the SAM cues and saliency."""

from collections.abc import Sequence

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, resize_image
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.clock import Schedule
from aicon_gaze.core.signals import Embedding, Map
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.sam.model import sam_for
from aicon_gaze.cues.upright import Upright

_CHANGED_GREY_LEVELS = 40
_NEVER_SEEN = -1000
_EARLIEST_S = 0.25
"""Noise or constant cuts must not make every frame a key frame."""


class KeyFrameEncoder:
    def __init__(self, parameters: CueParameters, trail: Trail) -> None:
        self._sam = sam_for(parameters)
        self._upright = Upright(parameters.image_rotation_deg)
        self._trail = trail
        self._max_change = parameters.key_frame_change
        self._schedule = Schedule(parameters.key_frame_interval_s)
        self._key_grey = Carried(trail, fill=_NEVER_SEEN)
        self._view: Map | None = None
        self._encoded: tuple[Array, Array] | None = None

    def step(self, view: Sequence[Map]) -> dict[str, object]:
        expected = self._key_grey.update(())
        self._view = view[-1] if view else self._view
        stamp_ns = self._trail.flow.stamp_ns
        if self._view is None or self._view.stamp_ns != stamp_ns:
            return {}
        pixels, self._view = self._view.values, None
        if not (self._schedule.is_due(stamp_ns) or self._has_changed(pixels, expected)):
            return {}
        self._schedule.mark(stamp_ns)
        self._key_grey.update([Map(stamp_ns, self._grey(pixels))])
        # A still image is the same key frame again and again.
        if self._encoded is None or not np.array_equal(pixels, self._encoded[0]):
            self._encoded = pixels, self._sam.encode(self._upright.picture(pixels))
        return {"embedding": Embedding(stamp_ns, self._encoded[1])}

    def _has_changed(self, pixels: Array, expected: Array | None) -> bool:
        if self._schedule.elapsed_s(self._trail.flow.stamp_ns) < _EARLIEST_S:
            return False
        if expected is None:
            return True
        changed = cv2.absdiff(self._grey(pixels), expected) > _CHANGED_GREY_LEVELS
        return int(np.count_nonzero(changed)) > self._max_change * changed.size

    def _grey(self, pixels: Array) -> Array:
        grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
        return resize_image(grey, self._trail.flow.grid.size).astype(np.int16)
