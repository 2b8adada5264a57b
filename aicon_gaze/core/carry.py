"""Carrying late maps forward to the present frame, for both drivers."""

import math
from collections import deque
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import turn_between
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.signals import Flow, Map, Saccades
from aicon_gaze.core.warp import UNSEEN, nearest_descendant, warp


class Trail:
    """The recent flow fields, as far back as a map may be late."""

    def __init__(self, latency_s: float = 0.0) -> None:
        self._latency_s = latency_s
        self._steps: deque[tuple[int, Array]] = deque()
        self.flow: Flow
        """The newest field. It exists once the trail is true."""
        self.new_fields: Sequence[Flow] = ()
        """The fields since the last step: more than one if a live node is behind."""
        self._before: Flow | None = None

    def __bool__(self) -> bool:
        return bool(self._steps)

    def extend(self, flows: Sequence[Flow]) -> None:
        self.new_fields = flows
        if not flows:
            return
        if self._steps:
            # The frame that was the present until now stays, for the maps that describe it.
            while seconds(self.flow.stamp_ns - self._steps[0][0]) > self._latency_s:
                self._steps.popleft()
        for flow in flows:
            self._before = self.flow if self._steps else None
            self.flow = flow
            self._steps.append((flow.stamp_ns, flow.sources))

    @property
    def interval_s(self) -> float:
        """The time that the newest field spans: 0 on the first frame."""
        return seconds(self.flow.stamp_ns - self._before.stamp_ns) if self._before else 0.0

    def turn_motion(self) -> Array | None:
        """What the camera's own turn adds to the newest field, if it turned."""
        flow, before = self.flow, self._before or self.flow
        back = turn_between(before.rotation, flow.rotation)
        return None if back is None else flow.grid.turn_flow(back)

    def reaches(self, stamp_ns: int) -> bool:
        return bool(self._steps) and self._steps[0][0] <= stamp_ns <= self.flow.stamp_ns

    def carry(self, late: Map, fill: float = 0) -> Array:
        """Move a map from a frame that the trail reaches to the present."""
        values = late.values
        for stamp_ns, sources in self._steps:
            if stamp_ns > late.stamp_ns:
                is_newest = stamp_ns == self.flow.stamp_ns
                values = self.flow.move(values, fill) if is_newest else warp(values, sources, fill)
        return values

    def carry_back(self, values: Array, stamp_ns: int, fill: float) -> Array:
        """Move a present map to an earlier frame, with `fill` in what has left the view since."""
        if stamp_ns >= self.flow.stamp_ns:
            return values
        sources, earlier = self.sources_since(stamp_ns), np.full_like(values, fill)
        earlier.flat[sources[sources != UNSEEN]] = values[sources != UNSEEN]
        return earlier

    def carry_cell(self, stamp_ns: int, cell: tuple[int, int]) -> tuple[int, int]:
        """Find the present cell whose source lies nearest to a cell of an earlier frame."""
        if stamp_ns == self.flow.stamp_ns:
            return cell
        return nearest_descendant(self.sources_since(stamp_ns), *cell)

    def continued_since(self, stamp_ns: int) -> Array:
        """As `sources_since`, with no cell unseen. It reaches back over the new fields only."""
        first, *later = (flow for flow in self.new_fields if flow.stamp_ns > stamp_ns)
        sources = first.continued_sources
        for flow in later:
            sources = warp(sources, flow.continued_sources)
        return sources

    def sources_since(self, stamp_ns: int) -> Array:
        """Compose all fields after an earlier frame into one."""
        first_ns, first = next(step for step in self._steps if step[0] > stamp_ns)
        return self.carry(Map(first_ns, first), UNSEEN)


class Carried:
    """The latest map of one kind, kept at the present frame until it is replaced or too old."""

    def __init__(self, trail: Trail, fill: float = 0, max_age_s: float = math.inf) -> None:
        self._trail = trail
        self._fill = fill
        self._max_age_s = max_age_s
        self._early: Sequence[Map] = ()
        self._current: Map | None = None
        self.measured_ns = 0
        """The stamp that the present map arrived with."""

    def update(self, arrived: Sequence[Map]) -> Array | None:
        """Take what has arrived and return the map at the present. Call it on every step."""
        trail = self._trail
        offered = [*self._early, *arrived]
        # Topics are not ordered among each other: a map can overtake the flow of its own frame.
        self._early = [m for m in offered[-1:] if not trail or m.stamp_ns > trail.flow.stamp_ns]
        for late in offered:
            if trail.reaches(late.stamp_ns) and late.values.shape == trail.flow.sources.shape:
                self._current, self.measured_ns = late, late.stamp_ns
        if self._current is None:
            return None
        now_ns = trail.flow.stamp_ns
        too_old = seconds(now_ns - self.measured_ns) > self._max_age_s
        if too_old or not trail.reaches(self._current.stamp_ns):
            self._current = None
            return None
        self._current = Map(now_ns, trail.carry(self._current, self._fill))
        return self._current.values


class CarriedCues:
    """The segmentation cues that apply to the present frame."""

    def __init__(self, trail: Trail, cues: Iterable[str], fill: int, max_age_s: float) -> None:
        self._cues = {cue: Carried(trail, fill, max_age_s) for cue in cues}
        self._saccade_ns = -math.inf

    def update(
        self, arrived: Mapping[str, Sequence[Map]], saccades: Sequence[Saccades]
    ) -> dict[str, Array]:
        """The foveated cue ends at the next saccade."""
        self._saccade_ns = saccades[-1].stamp_ns if saccades else self._saccade_ns
        present = {}
        for cue, carried in self._cues.items():
            labels = carried.update(arrived.get(cue, ()))
            looked_away = cue == "foveated" and carried.measured_ns < self._saccade_ns
            if labels is not None and not looked_away:
                present[cue] = labels
        return present
