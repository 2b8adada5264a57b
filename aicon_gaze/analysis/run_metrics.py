"""Figures that describe a run on its own, with no human data. docs/bags.md defines them."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from aicon_gaze.core.arrays import Array

_SCANPATH = ["clip", "observer"]
_CURVE_POINTS = 100
_CELL_DEG = 2.0
_SHORTEST_LOOK_MS = 100


@dataclass(frozen=True)
class RunTables:
    description: Mapping[str, Any]
    gaze: pd.DataFrame
    foveations: pd.DataFrame
    frames: pd.DataFrame


def run_metrics(run: RunTables) -> dict[str, Any]:
    times_ms = np.linspace(0, run.frames.time_ms.max(), _CURVE_POINTS)
    curves = {
        "objects_found": _curve(run, times_ms, _objects_found),
        "coverage": _curve(run, times_ms, _coverage),
        "uncertainty": _curve(run, times_ms, _uncertainty),
    }
    live, stage_ms = run.description.get("live", {}), run.description.get("stage_mean_ms")
    return {
        "preset": run.description["preset"],
        "frames": run.description["frames"],
        "scanpaths": run.frames.groupby(_SCANPATH).ngroups,
        "objects_found": curves["objects_found"][-1],
        "coverage": curves["coverage"][-1],
        "uncertainty": run.frames.uncertainty.mean(),
        "objects_in_view": run.frames.objects.mean(),
        **{name: _distribution(values) for name, values in samples(run).items()},
        "id_changes": _id_changes(run),
        "latency_ms": live.get("latency_ms"),
        "dropped_frames": live.get("dropped_frames", 0),
        "processor_ms_a_frame": sum(stage_ms.values()) if stage_ms else None,
        "over_time": {
            "time_s": (times_ms / 1000).tolist(),
            **{name: values.tolist() for name, values in curves.items()},
        },
    }


def samples(run: RunTables) -> dict[str, Array]:
    """The foveation that a clip's end cuts short is left out."""
    whole = run.foveations.dropna(subset="saccade_amplitude_deg")
    return {
        "foveation_duration_ms": whole.duration_ms.to_numpy(),
        "saccade_amplitude_deg": whole.saccade_amplitude_deg.to_numpy(),
    }


def _distribution(values: Array) -> dict[str, float | None]:
    names = ("mean", "p10", "median", "p90")
    found = [values.mean(), *np.percentile(values, (10, 50, 90))] if len(values) else [None] * 4
    return {"count": len(values), **dict(zip(names, found, strict=True))}


Series = Callable[[pd.DataFrame, pd.DataFrame, Mapping[str, Any]], Array]
"""Takes one scanpath's frames and foveations and its clip's details. Gives a value a frame."""


def _curve(run: RunTables, times_ms: Array, series: Series) -> Array:
    """The mean over scanpaths at each time. One that has ended holds its last value."""
    foveations = dict(list(run.foveations.groupby(_SCANPATH)))
    rows = []
    for key, frames in run.frames.groupby(_SCANPATH):
        own = foveations.get(key, run.foveations[:0])
        values = series(frames, own, run.description["clips"][key[0]])
        rows.append(np.interp(times_ms, frames.time_ms, values))
    return pd.DataFrame(rows).mean().to_numpy()


def _objects_found(frames: pd.DataFrame, foveations: pd.DataFrame, _: Mapping[str, Any]) -> Array:
    looks = foveations[(foveations.object_id > 0) & (foveations.duration_ms >= _SHORTEST_LOOK_MS)]
    return np.searchsorted(looks.drop_duplicates("object_id").start_ms, frames.time_ms, "right")


def _uncertainty(frames: pd.DataFrame, *_: Any) -> Array:
    return frames.uncertainty.to_numpy(float)


def _coverage(frames: pd.DataFrame, _: pd.DataFrame, clip: Mapping[str, Any]) -> Array:
    """The share of the cells ever in view that the gaze has been in so far."""

    def cells(*columns: str) -> pd.DataFrame:
        return np.floor(frames[list(columns)] / _CELL_DEG).astype(int)

    gaze = cells("gaze_left_deg", "gaze_up_deg")
    width, height = clip["size"]
    half = np.ceil(np.array([1, height / width]) * clip["fov_deg"] / 2 / _CELL_DEG).astype(int)
    seen = np.zeros(2 * (half + round(180 / _CELL_DEG)) + 1, bool)
    for left, up in cells("view_left_deg", "view_up_deg").drop_duplicates().to_numpy():
        x, y = np.array(seen.shape) // 2 + (left, up) - half
        seen[x : x + 2 * half[0], y : y + 2 * half[1]] = True
    return np.minimum(np.cumsum(~gaze.duplicated().to_numpy()) / seen.sum(), 1)


def _id_changes(run: RunTables) -> dict[str, float]:
    seconds = max(run.frames.groupby(_SCANPATH).time_ms.max().sum() / 1000, 1e-3)
    # Each scanpath's first objects are all new.
    new = run.frames.new_objects.sum() - run.frames.groupby(_SCANPATH).new_objects.first().sum()
    order = ["start_ms", *_SCANPATH]
    looks = pd.merge_asof(
        run.gaze[run.gaze.object_id > 0].sort_values("time_ms", kind="stable"),
        _saccade_onsets(run.foveations).sort_values(order),
        left_on="time_ms",
        right_on="start_ms",
        by=_SCANPATH,
    ).fillna({"start_ms": 0})
    changes = looks.groupby([*_SCANPATH, "start_ms"]).object_id.diff().fillna(0).ne(0).sum()
    return {"new_ids_a_second": new / seconds, "under_gaze_a_second": changes / seconds}


def _saccade_onsets(foveations: pd.DataFrame) -> pd.DataFrame:
    """The gaze is on the next object as soon as a saccade begins."""
    whole = foveations.dropna(subset="saccade_amplitude_deg")
    return whole[_SCANPATH].assign(start_ms=whole.start_ms + whole.duration_ms)
