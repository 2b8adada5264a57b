"""How the eye moves: smooth pursuit, and the time that a saccade takes."""

import math

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.clock import PAPER_STEP_S
from aicon_gaze.core.signals import Flow
from aicon_gaze.decision.parameters import DecisionParameters
from aicon_gaze.decision.sensitivity import decision_deg_per_px


def saccade_duration_s(amplitude_deg: float) -> float:
    """Eq. 9."""
    return (2.7 * amplitude_deg + 23) / 1000


def pursue(
    ray: Array,
    before: Flow,
    flow: Flow,
    interval_s: float,
    parameters: DecisionParameters,
    rng: np.random.Generator,
) -> Array:
    """Follow what the gaze rests on into the next frame.

    The camera's own turn is undone at any speed, as the vestibulo-ocular reflex does.
    """
    grid = flow.grid
    start = before.grid.pixel(ray)
    steadied_ray = flow.rotation.T @ before.rotation @ ray
    steadied = grid.pixel(steadied_ray)
    if not (before.grid.contains(start) and grid.contains(steadied)):
        return steadied_ray
    # A vector is stored where it ends, so look for the one that starts at the gaze.
    end = steadied
    for _ in range(2):
        end = start + flow.vectors[grid.cell(end)]
    px_per_deg = 1 / decision_deg_per_px(parameters, grid)
    shift, reach = end - steadied, parameters.pursuit_speed * interval_s * px_per_deg
    if math.hypot(*shift) > reach:
        shift *= reach / math.hypot(*shift)
    jitter_px = parameters.gaze_jitter * px_per_deg * math.sqrt(interval_s / PAPER_STEP_S)
    return grid.ray(grid.clip(steadied + shift + rng.normal(0, jitter_px, 2)))
