"""What a task or another node wants looked at: a search target, a relevance map or a point."""

from collections.abc import Sequence

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.core.signals import Gaze, Map

_ON_TARGET = 0.3


class Steering:
    def __init__(self, trail: Trail, lasts_s: float) -> None:
        self._trail = trail
        self._lasts_ns = nanoseconds(lasts_s)
        # The saliency node sends a map for each frame until the search ends.
        self._similarity = Carried(trail, max_age_s=1.0)
        self._relevance = Carried(trail, max_age_s=lasts_s)
        self._alike: Array | None = None
        self.guidance: Array | None = None
        """The larger of the two maps, in [0, 1]."""
        self.point: Array | None = None
        """A ray that was asked for, until the eye has gone there."""
        self.held_until_ns = 0

    def update(
        self, similarity: Sequence[Map], relevance: Sequence[Map], look_at: Sequence[Gaze]
    ) -> None:
        self._alike = self._similarity.update(similarity)
        maps = [m for m in (self._alike, self._relevance.update(relevance)) if m is not None]
        self.guidance = np.maximum(maps[0], maps[-1]) if maps else None
        now_ns = self._trail.flow.stamp_ns
        if look_at:
            self.point, self.held_until_ns = look_at[-1].ray, now_ns + self._lasts_ns
        elif now_ns > self.held_until_ns:
            self.point = None

    @property
    def is_searching(self) -> bool:
        return self._alike is not None

    def is_on_target(self, ray: Array) -> bool | None:
        """None without a search."""
        if self._alike is None:
            return None
        grid = self._trail.flow.grid
        pixel = grid.pixel(ray)
        return grid.contains(pixel) and bool(self._alike[grid.cell(pixel)] > _ON_TARGET)
