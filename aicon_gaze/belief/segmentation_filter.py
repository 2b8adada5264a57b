"""The recursive filter: flow and four cues in, objects and their uncertainty out."""

from collections.abc import Sequence
from weakref import WeakKeyDictionary

import numpy as np

from aicon_gaze.belief.identity import Identities
from aicon_gaze.belief.marginal import regions, uncertainty
from aicon_gaze.belief.parameters import FilterParameters
from aicon_gaze.belief.particles import Measurement, ParticleSet
from aicon_gaze.belief.recognition import Recognition
from aicon_gaze.belief.surroundings import Surroundings
from aicon_gaze.core.arrays import Array, kernel, resize_labels
from aicon_gaze.core.camera import turn_between
from aicon_gaze.core.carry import Carried, CarriedCues, Trail
from aicon_gaze.core.clock import PAPER_STEP_S, seconds
from aicon_gaze.core.cue_settings import CUES
from aicon_gaze.core.signals import Flow, Map, Saccades
from aicon_gaze.core.warp import UNSEEN, warp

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
        used = [cue for cue in CUES if parameters.uses(cue)]
        self._cues = CarriedCues(trail, used, _UNKNOWN, parameters.cue_max_age_s)
        founders = [cue for cue in _FOUNDING_CUES if cue in used]
        self._to_found = {cue: slice(i, None, len(founders)) for i, cue in enumerate(founders)}
        """The particles that start as a copy of each cue, whenever it first arrives."""
        self._last: tuple[Flow, Array] | None = None
        """The last frame that was worked on, and its objects."""
        self._blank: Array | None = None
        """The cells that a turn has revealed and nothing is known about, if there are any."""
        self._truth = Carried(trail)
        self._recognition = Recognition(trail) if parameters.recognition else None
        self._surroundings: Surroundings | None = None
        self.particles: ParticleSet
        self._identities: Identities

    def step(
        self,
        saccades: Sequence[Saccades],
        view: Sequence[Map],
        saliency: Sequence[Map],
        true_objects: Sequence[Map],
        **cues: Sequence[Map],
    ) -> dict[str, object]:
        parameters, flow = self._parameters, self._trail.flow
        steps = self._predict()
        present = self._cues.update({c: list(map(_raised, m)) for c, m in cues.items()}, saccades)
        # Eq. 12 has no value for a cue without a boundary.
        telling = {cue: labels for cue, labels in present.items() if _has_boundary(labels)}
        witness = next((cue for cue in _FOUNDING_CUES if cue in present), None)
        measurements = {cue: self._measurement(cue, telling[cue], steps) for cue in telling}
        if witness in measurements:
            self._found_blank(measurements[witness])
        self.particles.measure(list(measurements.values()))
        likelihood = self.particles.boundary_likelihood()
        parts = regions(likelihood, parameters.boundary_threshold, parameters.min_object_area)
        likeness = self._recognition.compare(parts, view, saliency) if self._recognition else None
        objects, doubt = self._identities.assign(parts, likeness), uncertainty(likelihood)
        if self._recognition and likeness:
            self._recognition.learn(self._identities.latest)
        self._last = flow, objects
        if witness:
            np.copyto(doubt, 1, where=present[witness] == _UNKNOWN)
        if parameters.true_objects:
            objects = self._true_objects(true_objects)
        maps = {"objects": objects, "uncertainty": doubt, "particles": self.particles.sample()}
        return {name: Map(flow.stamp_ns, values) for name, values in maps.items()}

    def _true_objects(self, arrived: Sequence[Map]) -> Array:
        grid = self._trail.flow.grid
        on_grid = [
            Map(masks.stamp_ns, resize_labels(masks.values, grid.size).astype(np.uint16))
            for masks in arrived
        ]
        truth = self._truth.update(on_grid)
        return np.zeros(grid.size[::-1], np.uint16) if truth is None else truth

    def _predict(self) -> float:
        """Bring the belief to the present frame, and return Δt in the paper's steps."""
        flow = self._trail.flow
        if self._last is None:
            self.particles = ParticleSet(self._parameters.particles, flow.sources.shape)
            self._identities = Identities(flow.sources.shape, self._parameters.id_discount)
            return 1.0
        before, objects = self._last
        is_turning = turn_between(before.rotation, flow.rotation) is not None
        # Only a turn is known to reveal something else. Else each frame would add a strip.
        since = self._trail.sources_since if is_turning else self._trail.continued_since
        sources = since(before.stamp_ns)
        self.particles.resample(self._rng.random())
        self.particles.predict(sources)
        if self._parameters.ids_follow_flow or is_turning:
            self._identities.move(sources)
        if is_turning:
            self._turn(before, objects, sources)
        elif self._blank is not None:
            self._blank = warp(self._blank, sources)
        return seconds(flow.stamp_ns - before.stamp_ns) / PAPER_STEP_S

    def _turn(self, before: Flow, objects: Array, sources: Array) -> None:
        """What a turn reveals starts as it was last seen, or else as one blank region."""
        flow = self._trail.flow
        blank = np.zeros(objects.shape, bool) if self._blank is None else self._blank
        self._surroundings = self._surroundings or Surroundings(flow.grid)
        recalled, cells = self._surroundings.turn(
            objects * ~blank, flow.grid, before.rotation, flow.rotation
        )
        self._blank = warp(blank, sources, fill=True)
        self._blank.flat[cells] = False
        revealed = np.concatenate([np.flatnonzero(sources == UNSEEN), cells])
        present = self._identities.recall(cells, recalled.flat[cells]) * ~self._blank
        # Both sides of the seam come from memory, or a wall whose ID has changed would get an edge
        # on every frame.
        self.particles.redraw(np.where(recalled > 0, recalled, present), revealed)

    def _found_blank(self, cue: Measurement) -> None:
        """The first cue to see a blank region is all there is to know, so all particles take it."""
        if self._blank is not None:
            cue.taken[cue.labels[self._blank]] = True
            cue.taken[_NO_SEGMENT] = False
            self._blank &= cue.labels == _UNKNOWN
            self._blank = self._blank if self._blank.any() else None

    def _measurement(self, cue: str, labels: Array, steps: float) -> Measurement:
        chance = 1 - (1 - self._parameters.insertion(cue)) ** steps
        taken = self._rng.random((int(labels.max()) + 1, self.particles.count)) < chance
        if cue in self._to_found:
            taken[:, self._to_found.pop(cue)] = True
        taken[_NO_SEGMENT] = False
        return Measurement(labels, taken, self._parameters.importance(cue) * steps)


_raised_cues: WeakKeyDictionary[Map, Map] = WeakKeyDictionary()


def _raised(cue: Map) -> Map:
    """Labels with room for unknown: one array for all observers, who thus share its carrying."""
    known = _raised_cues.get(cue)
    return known or _raised_cues.setdefault(cue, Map(cue.stamp_ns, cue.values + _NO_SEGMENT))


@kernel
def _has_boundary(labels: Array) -> bool:
    """Whether there are two different labels besides unknown."""
    high, low = np.uint16(0), np.uint16(0xFFFF)
    for row in labels:
        for x in range(len(row)):  # less 1, unknown wraps round to the top and is never the lowest
            high, low = max(high, row[x]), min(low, np.uint16(row[x] - 1))
        if high > np.int64(low) + 1:
            return True
    return False
