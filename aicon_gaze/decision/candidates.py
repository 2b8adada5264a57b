"""The objects that race for the next saccade: their drift rates and landing points."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.labels import label_sums
from aicon_gaze.decision.sensitivity import Outlook, feature_map, lift


@dataclass(frozen=True)
class Candidates:
    ids: Array
    drift: Array
    """μ, for each of the paper's steps."""
    draw_landing: Callable[[int, np.random.Generator], Array]
    """Takes an ID and gives a ray."""


def joined(groups: Sequence[Candidates]) -> Candidates:
    """One field of candidates. No ID may be in two groups."""

    def draw_landing(target: int, rng: np.random.Generator) -> Array:
        return next(group for group in groups if target in group.ids).draw_landing(target, rng)

    ids, drift = zip(*((group.ids, group.drift) for group in groups), strict=True)
    return Candidates(np.concatenate(ids), np.concatenate(drift), draw_landing)


def drift_rates(mean_evidence: Array, area_deg2: Array) -> Array:
    """Eq. 7."""
    return mean_evidence * np.maximum(1, np.log2(area_deg2))


def visible_candidates(outlook: Outlook) -> Candidates:
    attraction = feature_map(outlook) * outlook.sensitivity
    u_min = outlook.parameters.u_min
    doubt = lift(outlook.uncertainty, u_min) if outlook.parameters.uses_uncertainty else u_min
    evidence = attraction * doubt
    ids, areas, totals = label_sums(outlook.objects, evidence)
    drift = drift_rates(totals / areas, areas * outlook.deg_per_px**2)  # Eqs. 5 and 6

    def draw_landing(target: int, rng: np.random.Generator) -> Array:
        """Eq. 10."""
        cells = np.flatnonzero(outlook.objects == target)
        mass = attraction.ravel()[cells].astype(float)
        cell = rng.choice(cells, p=mass / mass.sum() if mass.any() else None)
        row, column = divmod(cell, outlook.grid.width)
        pixel = np.array([column, row]) + rng.uniform(-0.49, 0.49, 2)
        return outlook.grid.ray(outlook.grid.clip(pixel))

    races = (ids > 0) | outlook.parameters.true_objects
    return Candidates(ids[races], drift[races], draw_landing)
