"""Background, detection, inspection and return."""

from typing import Any

import numpy as np
import pandas as pd

from aicon_gaze.analysis.evaluation.timing import mean_of, median_of, ratio
from aicon_gaze.core.arrays import Array

GROUND = "Ground"
CATEGORIES = ("B", "D", "I", "R")
UNLABELLED = "-"
FRAMES = 90
"""The paper's objects are annotated for this many of its frames."""


def categorised(rows: pd.DataFrame) -> Array:
    objects = rows.true_object
    cases = {
        UNLABELLED: objects == "",
        "B": objects == GROUND,
        "I": objects == objects.groupby(rows.path).shift(),
        "R": rows.duplicated(["path", "true_object"]),
    }
    return np.select([case.to_numpy(bool) for case in cases.values()], list(cases), "D")


def category_figures(rows: pd.DataFrame) -> dict[str, Any]:
    figures: dict[str, Any] = {"share_over_time_pct": {}}
    for name, counts in _counts(rows, np.zeros(len(rows), int), 1).items():
        shares = dict(zip(CATEGORIES, _percent(counts[0]), strict=True))
        figures[f"share_{name}_pct"] = {key: mean_of(own) for key, own in shares.items()}
        figures["share_over_time_pct"][name] = {key: own.tolist() for key, own in shares.items()}
    durations = {key: rows.duration_ms[rows.category == key].to_numpy(float) for key in CATEGORIES}
    total_ms = sum(own.sum() for own in durations.values())
    figures["categories"] = {
        key: {
            "count": len(own),
            "time_pct": 100 * float(ratio(own.sum(), total_ms)),
            "fd_median_ms": median_of(own),
        }
        for key, own in durations.items()
    }
    left_ms = (rows.start_ms + rows.duration_ms).groupby([rows.path, rows.true_object]).shift()
    away_ms = (rows.start_ms - left_ms)[rows.category == "R"]
    return figures | {"return_time_median_ms": median_of(away_ms.to_numpy(float))}


def resampled_shares(
    rows: pd.DataFrame, group: Array, weights: Array
) -> dict[str, dict[str, Array]]:
    """The shares for each row of `weights`, which has a column for each `group` of rows."""
    found = {}
    for name, counts in _counts(rows, group, weights.shape[1]).items():
        shares = _percent(np.tensordot(weights, counts.astype(weights.dtype), 1))
        means = ratio(np.nansum(shares, axis=2), np.isfinite(shares).sum(axis=2))
        found[f"share_{name}_pct"] = dict(zip(CATEGORIES, means.T, strict=True))
    return found


def _counts(rows: pd.DataFrame, group: Array, groups: int) -> dict[str, Array]:
    """Foveations by group, category and frame.

    In the paper one counts from its start onwards, and as background if it is unlabelled.
    """
    kind = pd.Index(CATEGORIES).get_indexer(rows.category)
    first, after = (
        np.clip(frame.to_numpy(int), 0, FRAMES) for frame in (rows.frame_start, rows.frame_end + 1)
    )
    true, paper = np.zeros((2, groups, len(CATEGORIES), FRAMES + 1))
    np.add.at(paper, (group, np.maximum(kind, 0), first), 1)
    for frame, change in ((first, 1), (after, -1)):
        np.add.at(true, (group[kind >= 0], kind[kind >= 0], frame[kind >= 0]), change)
    return {"true": true.cumsum(2)[..., :FRAMES], "paper": paper.cumsum(2)[..., :FRAMES]}


def _percent(counts: Array) -> Array:
    return 100 * ratio(counts, counts.sum(axis=-2, keepdims=True))
