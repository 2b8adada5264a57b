"""Candidates beyond the view, which the paper's model lacks: known objects and unknown places."""

import math
from dataclasses import dataclass

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import angle_deg, direction_at
from aicon_gaze.core.labels import ID_COUNT, label_sums, labels_at_edge
from aicon_gaze.decision.candidates import Candidates, drift_rates
from aicon_gaze.decision.parameters import DecisionParameters
from aicon_gaze.decision.sensitivity import Outlook, feature_floor, gaussian, lift

_MOST_OBJECTS = 256
_SMALLER_WHEN_CUT = 0.8
_PLACE_STEP_DEG = 25.0
_FAR_PULL = 0.6
"""Even the farthest unseen place should beat a second look at something near."""
_SEEN_BEYOND_DEG = 15.0
"""A head at its limit still sees this much further, through any but a long lens."""
_HORIZON_SIGMA_DEG = 11.0
"""Floors and ceilings hold little."""


@dataclass(frozen=True)
class _Memory:
    direction: Array
    mean_feature: float
    area_deg2: float
    seen_s: float


class RememberedObjects:
    def __init__(self, parameters: DecisionParameters) -> None:
        self._parameters = parameters
        self._known: dict[int, _Memory] = {}
        self._present: set[int] = set()

    def update(self, outlook: Outlook) -> None:
        objects, grid = outlook.objects, outlook.grid
        weights = feature_floor(outlook.saliency, outlook) + np.float32(1e-6)
        ids, areas, mass = label_sums(objects, weights)
        moments = [label_sums(objects, weights * grid.lattice()[..., axis])[2] for axis in (0, 1)]
        directions = grid.ray(np.transpose(moments / mass)) @ outlook.rotation.T
        at_edge = set(labels_at_edge(objects).tolist())
        self._present = set(ids.tolist())
        for number, direction, area, total in zip(
            ids.tolist(), directions, areas, mass, strict=True
        ):
            memory = _Memory(direction, total / area, area * outlook.deg_per_px**2, outlook.time_s)
            known = self._known.get(number, memory)
            # An object that is leaving the view is remembered as it was while whole.
            is_cut = number in at_edge and memory.area_deg2 < _SMALLER_WHEN_CUT * known.area_deg2
            if number and not is_cut:
                self._known[number] = memory
        self._forget(outlook)

    def _forget(self, outlook: Outlook) -> None:
        """Let go of what is old, of what is not where it should be, and of the least salient."""
        absent = self._absent()
        directions = np.reshape([self._known[number].direction for number in absent], (-1, 3))
        for number, in_view in zip(absent, outlook.sees(directions), strict=True):
            if in_view or outlook.time_s - self._known[number].seen_s > self._parameters.memory_s:
                del self._known[number]
        by_salience = sorted(self._absent(), key=lambda number: -self._known[number].mean_feature)
        for number in by_salience[_MOST_OBJECTS:]:
            del self._known[number]

    def _absent(self) -> list[int]:
        return [number for number in self._known if number not in self._present]

    def give_up(self, number: int) -> None:
        self._known.pop(number, None)

    def candidates(self, outlook: Outlook) -> Candidates:
        """Eq. 7 at each one's direction. It grows uncertain as it goes unseen."""
        known = {number: self._known[number] for number in self._absent()}
        directions = np.reshape([memory.direction for memory in known.values()], (-1, 3))
        features, areas, seen_s = np.reshape(
            [(m.mean_feature, m.area_deg2, m.seen_s) for m in known.values()], (-1, 3)
        ).T
        doubt = lift(
            (outlook.time_s - seen_s) / self._parameters.memory_s, outlook.parameters.u_min
        )
        evidence = _sensitivity(directions, outlook) * features * doubt
        return Candidates(
            np.array(list(known), int),
            drift_rates(evidence, areas),
            lambda target, _: outlook.rotation.T @ known[target].direction,
        )


class UnseenPlaces:
    """Directions within the head's reach. Each draws the gaze once it has long been out of view."""

    def __init__(self, parameters: DecisionParameters) -> None:
        self._parameters = p = parameters
        azimuth, elevation = np.meshgrid(
            _spaced(-p.reach_right_deg - _SEEN_BEYOND_DEG, p.reach_left_deg + _SEEN_BEYOND_DEG),
            _spaced(-p.reach_down_deg, p.reach_up_deg),
        )
        self._directions = direction_at(np.radians(azimuth.ravel()), np.radians(elevation.ravel()))
        self._drift = p.curiosity * gaussian(elevation.ravel() / _HORIZON_SIGMA_DEG)
        self._seen_s = np.full(len(self._drift), -math.inf)

    def update(self, outlook: Outlook) -> None:
        self._seen_s[outlook.sees(self._directions)] = outlook.time_s

    def give_up(self, number: int) -> None:
        if number >= ID_COUNT:
            self._seen_s[number - ID_COUNT] = self._seen_s.max()

    def candidates(self, outlook: Outlook) -> Candidates:
        unseen = np.minimum((outlook.time_s - self._seen_s) / self._parameters.memory_s, 1)
        drift = self._drift * unseen * lift(_sensitivity(self._directions, outlook), _FAR_PULL)
        (places,) = np.nonzero(unseen)
        return Candidates(
            ID_COUNT + places,
            drift[places],
            lambda target, _: outlook.rotation.T @ self._directions[target - ID_COUNT],
        )


def _spaced(low_deg: float, high_deg: float) -> Array:
    """Both ends, and the steps from straight ahead between them."""
    steps = np.arange(math.floor(low_deg / _PLACE_STEP_DEG), high_deg / _PLACE_STEP_DEG + 1)
    return np.unique(np.clip(steps * _PLACE_STEP_DEG, low_deg, high_deg))


def _sensitivity(directions: Array, outlook: Outlook) -> Array:
    gaze = outlook.rotation @ outlook.grid.ray(outlook.gaze_px)
    return gaussian(angle_deg(directions, gaze) / outlook.parameters.sensitivity_sigma)
