"""Statistics of durations, amplitudes and turns."""

import math
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import stats

from aicon_gaze.analysis.evaluation.events import stored_amplitudes
from aicon_gaze.analysis.evaluation.scanpaths import neighbour
from aicon_gaze.core.arrays import Array

FORWARD_DEG, RETURN_DEG = 30, 150
DISTANCES = {"ks_fd": "duration", "ks_sa": "stored amplitude", "ks_sa_true": "amplitude"}
_ANGLE_BINS, _SMOOTHED_BINS = 30, 5

Measures = Mapping[str, Array]
"""A value for each row, NaN where it has none."""


def measures(rows: pd.DataFrame) -> Measures:
    duration, turn = rows.duration_ms.to_numpy(float), np.abs(rows.turn_deg.to_numpy(float))
    found = {
        "duration": duration,
        "amplitude": rows.saccade_amplitude_deg.to_numpy(float),
        "stored amplitude": stored_amplitudes(rows).to_numpy(float),
        "is forward": np.where(np.isnan(turn), np.nan, turn < FORWARD_DEG),
        "is return": np.where(np.isnan(turn), np.nan, turn > RETURN_DEG),
    }
    for prefix, angle in (("", turn), ("one ", neighbour(rows, turn, 1))):
        found[f"{prefix}before forward"] = np.where(angle < FORWARD_DEG, duration, np.nan)
        found[f"{prefix}before return"] = np.where(angle > RETURN_DEG, duration, np.nan)
    return found


def figures_from(mean: Callable[[str], Any], median: Callable[[str], Any]) -> dict[str, Any]:
    """Defined on a measure's mean and median, so that resamples can supply many at once."""
    return {
        "fd_mean_ms": mean("duration"),
        "fd_median_ms": median("duration"),
        "sa_mean_dva": mean("stored amplitude"),
        "sa_median_dva": median("stored amplitude"),
        "sa_true_mean_dva": mean("amplitude"),
        "sa_true_median_dva": median("amplitude"),
        "forward_pct": 100 * mean("is forward"),
        "return_pct": 100 * mean("is return"),
        "ior_aligned_ms": median("before return") - median("before forward"),
        "ior_paper_ms": median("one before return") - median("one before forward"),
    }


def timing_figures(found: Measures) -> dict[str, float]:
    return {
        "n_foveations": len(present(found["duration"])),
        "n_saccades": len(present(found["amplitude"])),
        **figures_from(lambda name: mean_of(found[name]), lambda name: median_of(found[name])),
    }


def comparable(own: Measures, other: Measures) -> dict[str, str]:
    """The measure behind each distance. Nominal degrees are never set against true ones."""
    is_nominal = [
        not np.array_equal(side["amplitude"], side["stored amplitude"], equal_nan=True)
        for side in (own, other)
    ]
    return DISTANCES if all(is_nominal) else DISTANCES | {"ks_sa": "amplitude"}


def distances(own: Measures, other: Measures) -> dict[str, float]:
    return {key: _ks(own[name], other[name]) for key, name in comparable(own, other).items()}


def fits(found: Measures) -> dict[str, float]:
    """Maximum likelihood: log-normal durations, and gamma amplitudes with their location at 0."""
    logs = np.log(found["duration"][found["duration"] > 0])
    mu = mean_of(logs)
    fitted = {"lognormal_mu": mu, "lognormal_sigma": math.sqrt(mean_of((logs - mu) ** 2))}
    for prefix, name in (("gamma", "stored amplitude"), ("gamma_true", "amplitude")):
        values = found[name][found[name] > 0]
        is_spread = len(values) > 1 and values.std() > 1e-4 * values.mean()
        shape, _, scale = stats.gamma.fit(values, floc=0) if is_spread else [math.nan] * 3
        fitted |= {f"{prefix}_shape": shape, f"{prefix}_rate": 1 / scale}
    return fitted


def ior_curves(rows: pd.DataFrame) -> dict[str, list[float]]:
    """Median duration by turn. The paper takes the next row's turn, and mirrors it."""
    curves, reach = {}, _SMOOTHED_BINS // 2
    for name, turn in (("aligned", rows.turn_deg), ("paper", -neighbour(rows, rows.turn_deg, 1))):
        bins = np.ceil((turn + 180) / (360 / _ANGLE_BINS))
        medians = rows.duration_ms.groupby(bins).median().reindex(range(1, _ANGLE_BINS + 1))
        shifted = [np.roll(medians.to_numpy(float), step) for step in range(-reach, reach + 1)]
        curves[name] = [mean_of(column) for column in np.transpose(shifted)]
    return curves


def present(values: Array) -> Array:
    return values[~np.isnan(values)]


def mean_of(values: Array) -> float:
    return float(values.mean()) if len(values := present(values)) else math.nan


def median_of(values: Array) -> float:
    return float(np.median(values)) if len(values := present(values)) else math.nan


def ratio(part: Any, whole: Any) -> Array:
    """NaN where there is no whole."""
    return part / np.where(whole > 0, whole, np.nan)


def _ks(own: Array, other: Array) -> float:
    own, other = present(own), present(other)
    if not len(own) or not len(other):
        return math.nan
    with np.errstate(divide="ignore"):  # in the p-value of single values, which is not used
        return float(stats.ks_2samp(own, other, method="asymp").statistic)
