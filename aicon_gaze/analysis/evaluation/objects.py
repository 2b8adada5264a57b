"""Whether two groups of scanpaths go to the same objects first, and stay as long."""

from typing import Any

import numpy as np
import pandas as pd

from aicon_gaze.analysis.evaluation.categories import GROUND
from aicon_gaze.analysis.evaluation.resampling import interval, splits
from aicon_gaze.analysis.evaluation.scanpaths import STEP_MS
from aicon_gaze.analysis.evaluation.timing import mean_of, ratio
from aicon_gaze.core.arrays import Array

_WINDOWS = {
    f"dwell_{frames}{'_clipped' * is_clipped}": (frames, is_clipped)
    for is_clipped in (False, True)
    for frames in (90, 30)
}


def object_figures(model: pd.DataFrame, humans: pd.DataFrame, draws: Array) -> dict[str, Any]:
    """`draws` has a column for each clip, in the order of their names."""
    rows = pd.concat([humans, model.assign(path=model.path + humans.path.max() + 1)])
    looks = _Looks(rows.reset_index(drop=True))
    is_model = looks.first_rows >= len(humans)
    agrees = looks.same_first_object(is_model)
    figures: dict[str, Any] = {
        "first_detection_agree": int(agrees.sum()),
        "first_detection_agree_ci95": interval(draws @ agrees),
    }
    for key in _WINDOWS:
        x, y, clip = looks.dwell_points(key, is_model)
        line = {name: float(value) for name, value in _line(x, y, clip, looks.once).items()}
        figures[key] = line | {
            "n_objects": len(x),
            "ci95": {name: interval(own) for name, own in _line(x, y, clip, draws).items()},
            "points_ms": {"humans": x.tolist(), "model": y.tolist()},
        }
    return figures


def first_detections(rows: pd.DataFrame) -> dict[str, Any]:
    looks = _Looks(rows)
    found = looks.first_objects(np.ones(len(looks.first_rows), bool))
    names = {looks.names[index][0]: looks.names[index][1] for index in found[found >= 0]}
    return {
        "first_detections": names,
        "first_detection_is_object_1": list(names.values()).count("Object 1"),
    }


def object_halves(rows: pd.DataFrame) -> dict[str, float]:
    looks = _Looks(rows)
    observer, names = pd.factorize(rows.observer.iloc[looks.first_rows], sort=True)
    halves = splits(len(names))[:, observer]
    found = {"first_detection_agree_mean": [looks.same_first_object(h).sum() for h in halves]}
    for key in _WINDOWS:
        lines = (_line(*looks.dwell_points(key, half), looks.once) for half in halves)
        found[f"{key}_r2_mean"] = [line["r2"] for line in lines]
    return {key: mean_of(np.array(values, float)) for key, values in found.items()}


class _Looks:
    """The foveations on objects. A `group` says for each scanpath whether it belongs."""

    def __init__(self, rows: pd.DataFrame) -> None:
        _, self.first_rows, path = np.unique(rows.path, return_index=True, return_inverse=True)
        clip, clips = pd.factorize(rows["clip"], sort=True)
        self.once = np.ones(len(clips))
        self._path_clip = clip[self.first_rows]
        on_object = ~rows.true_object.isin(["", GROUND]).to_numpy()
        looks = rows[on_object]
        pairs = list(zip(looks["clip"], looks.true_object, strict=True))
        self.names = sorted(set(pairs))
        numbers = {pair: number for number, pair in enumerate(self.names)}
        self._object = np.array([numbers[pair] for pair in pairs], int)
        self._object_clip = clips.get_indexer([name for name, _ in self.names])
        self._path = path[on_object]
        self._is_first = ~looks.path.duplicated().to_numpy()
        self._windows = {}
        for key, (frames, is_clipped) in _WINDOWS.items():
            left_ms = (frames - looks.frame_start.to_numpy()) * STEP_MS
            times_ms = np.minimum(looks.duration_ms.to_numpy(), left_ms if is_clipped else np.inf)
            # The paper's mean leaves out scanpaths that saw only the background.
            left_ground = (rows.frame_start < frames) & (rows.true_object != GROUND)
            counted = np.bincount(path, left_ground | is_clipped) > 0
            self._windows[key] = left_ms > 0, times_ms, counted

    def first_objects(self, group: Array) -> Array:
        """For each clip the object that most scanpaths go to first, or -1."""
        firsts = self._object[self._is_first & group[self._path]]
        votes = np.bincount(firsts, minlength=len(self.names))
        ranked = np.argsort(-votes, kind="stable")[: np.count_nonzero(votes)]
        clips, best = np.unique(self._object_clip[ranked], return_index=True)
        found = np.full(len(self.once), -1)
        found[clips] = ranked[best]
        return found

    def same_first_object(self, group: Array) -> Array:
        found = self.first_objects(group)
        return (found >= 0) & (found == self.first_objects(~group))

    def dwell_points(self, window: str, group: Array) -> tuple[Array, Array, Array]:
        """Mean time outside and inside the group, and the clip, for each object that either saw."""
        is_early, times_ms, counted = self._windows[window]
        means = []
        for side in (~group, group):
            own = is_early & side[self._path]
            totals = np.bincount(self._object[own], times_ms[own], len(self.names))
            scanpaths = np.bincount(self._path_clip[side & counted], minlength=len(self.once))
            means.append(totals / np.maximum(scanpaths[self._object_clip], 1))
        seen = means[0] + means[1] > 0
        return means[0][seen], means[1][seen], self._object_clip[seen]


def _line(x: Array, y: Array, clip: Array, weights: Array) -> dict[str, Array]:
    """Least squares of y on x, with each clip's points weighted."""
    terms = (None, x, y, x * x, x * y, y * y)
    count, *sums = (weights @ np.bincount(clip, term, weights.shape[-1]) for term in terms)
    mean_x, mean_y, xx, xy, yy = (ratio(total, count) for total in sums)
    # Rounded, so that equal points have no variance at all.
    var_x, var_y = np.round(xx - mean_x**2, 6), np.round(yy - mean_y**2, 6)
    covariance = xy - mean_x * mean_y
    slope = ratio(covariance, var_x)
    return {
        "slope": slope,
        "intercept_ms": mean_y - slope * mean_x,
        "r2": ratio(covariance**2, var_x * var_y),
    }
