"""Knowing a salient object again by its colours, where overlap cannot.

Overlap loses an object that moves while out of view, or that merges with a neighbour for a while.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aicon_gaze.core.arrays import Array, kernel, resize_labels
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.colours import COLOURS, colour_bins
from aicon_gaze.core.labels import labels_at_edge
from aicon_gaze.core.signals import Map

_MOST_OBJECTS = 128
_MIN_SALIENCY = 0.1
"""The mean that a region needs to be worth knowing. Walls and floors all look alike."""
_ALIKE, _UNLIKE = 0.75, 0.3
"""Bhattacharyya coefficients between colour histograms."""
_BONUS = 8.0
"""For a perfect match. Eq. 15 gives at most 1 / (1 - β)."""
_NEAR_DEG, _SPEED_DEG_S = 12.0, 15.0
"""An object is looked for this far from where it was, and further as time passes."""
_LEARNING_S = 1.0

_RECORD = np.dtype(
    [
        ("id", np.uint16),
        ("colours", np.float32, COLOURS),
        ("direction", float, 3),
        ("seen_s", float),
        ("is_whole", bool),
    ]
)


@dataclass(frozen=True)
class Likeness:
    ids: Array
    scores: Array
    """(regions, ids), to be added to Eq. 15."""


class Recognition:
    def __init__(self, trail: Trail) -> None:
        self._trail = trail
        self._colours = Carried(trail)
        self._saliency = Carried(trail)
        self._records = np.zeros(0, _RECORD)
        self._regions = np.zeros(0, _RECORD)
        self._is_distinct = np.zeros(0, bool)

    def compare(
        self, regions: Array, view: Sequence[Map], saliency: Sequence[Map]
    ) -> Likeness | None:
        """Score each region, from 0, against each known object."""
        flow = self._trail.flow
        colours = self._colours.update([self._colour_bins(picture) for picture in view])
        weights = self._saliency.update(saliency)
        if colours is None or weights is None:
            return None
        histograms, centres, areas = _describe(regions, colours, weights, int(regions.max()) + 1)
        mass = np.maximum(histograms.sum(axis=1, keepdims=True), 1e-9)
        self._regions = seen = np.zeros(len(areas), _RECORD)
        seen["colours"], seen["seen_s"] = histograms / mass, seconds(flow.stamp_ns)
        seen["direction"] = flow.grid.ray(centres / mass) @ flow.rotation.T
        self._is_distinct = mass[:, 0] > _MIN_SALIENCY * np.maximum(areas, 1)
        seen["is_whole"] = True
        seen["is_whole"][labels_at_edge(regions)] = False

        known = self._records
        similarity = np.sqrt(seen["colours"]) @ np.sqrt(known["colours"]).T
        apart_deg = np.degrees(np.arccos(np.clip(seen["direction"] @ known["direction"].T, -1, 1)))
        reach_deg = _NEAR_DEG + _SPEED_DEG_S * (seconds(flow.stamp_ns) - known["seen_s"])
        match = np.maximum(similarity - _ALIKE, 0) / (1 - _ALIKE) * (apart_deg < reach_deg)
        # Among things that look the same, the nearest is it.
        scores = _BONUS * match * (1 - apart_deg / 360) - _BONUS * (similarity < _UNLIKE)
        return Likeness(known["id"], scores)

    def learn(self, ids: Array) -> None:
        """Take the IDs that the regions just compared were given."""
        seen = self._regions[self._is_distinct]
        seen["id"] = ids[: len(self._is_distinct)][self._is_distinct]
        _, own, old = np.intersect1d(seen["id"], self._records["id"], return_indices=True)
        before, now = self._records[old], seen[own]
        # Once seen whole, an object's look is not changed by a part of it, nor by a region that
        # has swallowed a neighbour.
        is_alike = np.sqrt(before["colours"] * now["colours"]).sum(axis=1) > _ALIKE
        rate = min(self._trail.interval_s / _LEARNING_S, 1) * (is_alike & now["is_whole"])
        rate = np.where(before["is_whole"], rate, 1)[:, None]
        seen["colours"][own] = before["colours"] + rate * (now["colours"] - before["colours"])
        seen["is_whole"][own] |= before["is_whole"]
        # Nor has the object moved to wherever something else holds its ID.
        is_other = before["is_whole"] & ~is_alike
        seen[own[is_other]] = before[is_other]
        self._records = np.concatenate([seen, np.delete(self._records, old)])[:_MOST_OBJECTS]

    def _colour_bins(self, view: Map) -> Map:
        return Map(
            view.stamp_ns, colour_bins(resize_labels(view.values, self._trail.flow.grid.size))
        )


@kernel
def _describe(regions: Array, colours: Array, weights: Array, count: int) -> tuple[Array, ...]:
    """Each region's weighted colour histogram, weighted sum of positions, and area."""
    histograms, centres, areas = np.zeros((count, COLOURS)), np.zeros((count, 2)), np.zeros(count)
    for y in range(0, regions.shape[0], 2):
        for x in range(0, regions.shape[1], 2):
            region, weight = regions[y, x], weights[y, x]
            histograms[region, colours[y, x]] += weight
            centres[region, 0] += weight * x
            centres[region, 1] += weight * y
            areas[region] += 1
    return histograms, centres, areas
