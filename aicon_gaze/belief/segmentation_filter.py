"""The recursive filter: flow and four cues in, objects and their uncertainty out."""

from collections.abc import Sequence

import numpy as np

from aicon_gaze.belief.identity import Identities
from aicon_gaze.belief.marginal import regions, uncertainty
from aicon_gaze.belief.parameters import FilterParameters
from aicon_gaze.belief.particles import Measurement, ParticleSet
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.clock import PAPER_STEP_S, seconds
from aicon_gaze.core.signals import Map, Saccades

CUES = ("appearance", "motion", "semantic", "foveated")
"""In the order of insertion: a later cue paints over an earlier one."""
_FOUNDING_CUES = ("semantic", "appearance")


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
            cue: Carried(trail, max_age_s=parameters.cue_max_age_s)
            for cue in CUES
            if self._importance[cue] or self._insertion[cue]
        }
        founders = [cue for cue in _FOUNDING_CUES if cue in self._cues]
        self._to_found = {cue: slice(i, None, len(founders)) for i, cue in enumerate(founders)}
        """The particles that start as a copy of each cue, whenever it first arrives."""
        self._stamp_ns: int | None = None
        self._saccade_ns: int | None = None
        self.particles: ParticleSet
        self._identities: Identities

    def step(self, saccades: Sequence[Saccades], **cues: Sequence[Map]) -> dict[str, object]:
        parameters, stamp_ns = self._parameters, self._trail.flow.stamp_ns
        self._saccade_ns = saccades[-1].stamp_ns if saccades else self._saccade_ns
        steps = self._predict()
        self.particles.measure(
            [self._measurement(cue, labels, steps) for cue, labels in self._present(cues).items()]
        )
        likelihood = self.particles.boundary_likelihood()
        parts = regions(likelihood, parameters.boundary_threshold, parameters.min_object_area)
        return {
            "objects": Map(stamp_ns, self._identities.assign(parts)),
            "uncertainty": Map(stamp_ns, uncertainty(likelihood)),
        }

    def _predict(self) -> float:
        """Bring the belief to the present frame, and return Δt in the paper's steps."""
        flow, last_ns = self._trail.flow, self._stamp_ns
        self._stamp_ns = flow.stamp_ns
        if last_ns is None:
            self.particles = ParticleSet(self._parameters.particles, flow.sources.shape)
            self._identities = Identities(flow.sources.shape, self._parameters.id_discount)
            return 1.0
        sources = self._trail.sources_since(last_ns)
        self.particles.resample(self._rng.random())
        self.particles.predict(sources)
        if self._parameters.ids_follow_flow:
            self._identities.move(sources)
        return seconds(flow.stamp_ns - last_ns) / PAPER_STEP_S

    def _present(self, arrived: dict[str, Sequence[Map]]) -> dict[str, Array]:
        """The cues that say something about this frame."""
        present = {}
        for cue, carried in self._cues.items():
            labels = carried.update(arrived[cue])
            looked_away = self._saccade_ns is not None and carried.measured_ns < self._saccade_ns
            if labels is None or (cue == "foveated" and looked_away):
                continue
            if labels.min() != labels.max():  # Eq. 12 has no value without a boundary
                present[cue] = labels
        return present

    def _measurement(self, cue: str, labels: Array, steps: float) -> Measurement:
        chance = 1 - (1 - self._insertion[cue]) ** steps
        taken = self._rng.random((int(labels.max()) + 1, self.particles.count)) < chance
        if cue in self._to_found:
            taken[:, self._to_found.pop(cue)] = True
        taken[0] = False
        return Measurement(labels, taken, self._importance[cue] * steps)
