"""The ways to turn foveations into durations, amplitudes and turns."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from aicon_gaze.analysis.evaluation.scanpaths import STEP_MS, jumps, neighbour, turns

NOMINAL_AMPLITUDE = "nominal_amplitude_dva"
"""Only the paper's tables have it: their amplitudes as stored, which are not true degrees."""
_SACCADE = ("saccade_amplitude_deg", NOMINAL_AMPLITUDE, "turn_deg")


def until(rows: pd.DataFrame, ends_ms: Mapping[str, float]) -> pd.DataFrame:
    """The foveations as recorded, had each clip ended then."""
    left_ms = rows["clip"].map(ends_ms).astype(float) - rows.start_ms
    return _shortened(rows, rows.duration_ms - left_ms)[left_ms > 0]


def until_frame(rows: pd.DataFrame, frames: int) -> pd.DataFrame:
    """The same in the paper's frames."""
    return _shortened(rows, ((rows.frame_end - frames) * STEP_MS).round())[
        rows.frame_start < frames
    ]


def like_for_like(rows: pd.DataFrame, ends_ms: Mapping[str, float]) -> pd.DataFrame:
    """What a model and any eye tracker give alike.

    The ends of the stretch cut each scanpath's first and last foveation, so these have no
    duration. Saccades lead from one mean position to the next.
    """
    rows = rows[rows.start_ms < rows["clip"].map(ends_ms).astype(float)]
    is_inner = np.isfinite(neighbour(rows, rows.path, -1) + neighbour(rows, rows.path, 1))
    amplitude, direction = jumps(rows)
    return rows[["clip", "observer", "path", "start_ms", "x_px", "y_px"]].assign(
        duration_ms=rows.duration_ms.where(is_inner),
        saccade_amplitude_deg=amplitude,
        turn_deg=turns(rows, direction),
    )


def stored_amplitudes(rows: pd.DataFrame) -> pd.Series:
    return rows[NOMINAL_AMPLITUDE if NOMINAL_AMPLITUDE in rows else "saccade_amplitude_deg"]


def _shortened(rows: pd.DataFrame, excess_ms: pd.Series) -> pd.DataFrame:
    return rows.assign(
        duration_ms=rows.duration_ms - excess_ms.clip(lower=0),
        **{name: rows[name].mask(excess_ms > 0) for name in _SACCADE if name in rows},
    )
