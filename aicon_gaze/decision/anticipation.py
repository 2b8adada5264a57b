"""Pre-saccadic attention (section 3.5): the likely next target is seen as if it were foveated."""

from collections.abc import Sequence

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.signals import Map
from aicon_gaze.decision.candidates import Candidates


class Anticipation:
    def __init__(self, share: float, trail: Trail, rng: np.random.Generator) -> None:
        """`share` of the threshold makes the leading candidate a likely target; 0 for never."""
        self._share = share
        self._trail = trail
        self._rng = rng
        self._mask = Carried(trail)
        self._since_ns: int | None = None

    def mask(self, arrived: Sequence[Map]) -> Array | None:
        mask = self._mask.update(arrived)
        is_current = self._since_ns is not None and self._mask.measured_ns >= self._since_ns
        return mask if is_current else None

    def target(self, candidates: Candidates, level: Array) -> Array | None:
        """A ray to the likely target, drawn as a landing point is."""
        if not self._share or level.max(initial=0) <= self._share:
            self._since_ns = None
            return None
        if self._since_ns is None:
            self._since_ns = self._trail.flow.stamp_ns
        return candidates.draw_landing(int(candidates.ids[level.argmax()]), self._rng)
