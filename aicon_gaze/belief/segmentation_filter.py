"""The recursive filter: flow and four cues in, objects and their uncertainty out."""

from collections.abc import Sequence

import numpy as np

from aicon_gaze.belief.identity import Identities
from aicon_gaze.belief.marginal import regions, uncertainty
from aicon_gaze.belief.parameters import FilterParameters
from aicon_gaze.belief.particles import Measurement, ParticleSet
from aicon_gaze.belief.surroundings import Surroundings
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.clock import PAPER_STEP_S, seconds
from aicon_gaze.core.signals import Flow, Map, Saccades

CUES = ("appearance", "motion", "semantic", "foveated")
"""In the order of insertion: a later cue paints over an earlier one."""
_FOUNDING_CUES = ("semantic", "appearance")
_UNKNOWN, _NO_SEGMENT = 0, 1
"""What came into view after a cue was measured is unknown to it, which is not the same as empty."""


class SegmentationFilter:
    def __init__(
        self, parameters: FilterParameters, trail: Trail, rng: np.random.Generator
    ) -> None:
        self._parameters = parameters
        self._trail = trail
        self._rng = rng
        self._importance = {cue: getattr(parameters, f"{cue}_importance") for cue in CUES}
        self._insertion = {cue: getattr(parameters, f"{cue}_insertion") for cue in CUES}
        self._cues = {
            cue: Carried(trail, _UNKNOWN, parameters.cue_max_age_s)
            for cue in CUES
            if self._importance[cue] or self._insertion[cue]
        }
        founders = [cue for cue in _FOUNDING_CUES if cue in self._cues]
        self._to_found = {cue: slice(i, None, len(founders)) for i, cue in enumerate(founders)}
        """The particles that start as a copy of each cue, whenever it first arrives."""
        self._last: tuple[Flow, Array] | None = None
        """The last frame that was worked on, and its objects."""
        self._surroundings: Surroundings | None = None
        self._saccade_ns: int | None = None
        self.particles: ParticleSet
        self._identities: Identities

    def step(self, saccades: Sequence[Saccades], **cues: Sequence[Map]) -> dict[str, object]:
        parameters, flow = self._parameters, self._trail.flow
        self._saccade_ns = saccades[-1].stamp_ns if saccades else self._saccade_ns
        steps = self._predict()
        present = self._present(cues)
        self.particles.measure(
            [
                self._measurement(cue, labels, steps)
                for cue, labels in present.items()
                if (
                    (labels != labels.max()) & (labels != _UNKNOWN)
                ).any()  # Eq. 12 needs a boundary
            ]
        )
        likelihood = self.particles.boundary_likelihood()
        parts = regions(likelihood, parameters.boundary_threshold, parameters.min_object_area)
        objects, doubt = self._identities.assign(parts), uncertainty(likelihood)
        self._last = flow, objects
        if witness := next((cue for cue in _FOUNDING_CUES if cue in present), None):
            np.copyto(doubt, 1, where=present[witness] == _UNKNOWN)
        return {"objects": Map(flow.stamp_ns, objects), "uncertainty": Map(flow.stamp_ns, doubt)}

    def _predict(self) -> float:
        """Bring the belief to the present frame, and return Δt in the paper's steps."""
        flow = self._trail.flow
        if self._last is None:
            self.particles = ParticleSet(self._parameters.particles, flow.sources.shape)
            self._identities = Identities(flow.sources.shape, self._parameters.id_discount)
            return 1.0
        before, objects = self._last
        sources = self._trail.sources_since(before.stamp_ns)
        self.particles.resample(self._rng.random())
        self.particles.predict(sources)
        is_turning = not np.array_equal(flow.rotation, before.rotation)
        if self._parameters.ids_follow_flow or is_turning:
            self._identities.move(sources)
        if is_turning:
            self._surroundings = self._surroundings or Surroundings(flow.grid)
            cells, ids = self._surroundings.turn(objects, flow.grid, before.rotation, flow.rotation)
            self.particles.redraw(self._identities.recall(cells, ids), cells)
        return seconds(flow.stamp_ns - before.stamp_ns) / PAPER_STEP_S

    def _present(self, arrived: dict[str, Sequence[Map]]) -> dict[str, Array]:
        """The cues that apply to this frame, with their labels raised to make room for unknown."""
        present = {}
        for cue, carried in self._cues.items():
            labels = carried.update([Map(m.stamp_ns, m.values + _NO_SEGMENT) for m in arrived[cue]])
            looked_away = self._saccade_ns is not None and carried.measured_ns < self._saccade_ns
            if labels is not None and not (cue == "foveated" and looked_away):
                present[cue] = labels
        return present

    def _measurement(self, cue: str, labels: Array, steps: float) -> Measurement:
        chance = 1 - (1 - self._insertion[cue]) ** steps
        taken = self._rng.random((int(labels.max()) + 1, self.particles.count)) < chance
        if cue in self._to_found:
            taken[:, self._to_found.pop(cue)] = True
        taken[_NO_SEGMENT] = False
        return Measurement(labels, taken, self._importance[cue] * steps)
