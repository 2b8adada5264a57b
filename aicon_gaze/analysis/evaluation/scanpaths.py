"""A set of scanpaths, in one form whether a model or an eye tracker made them."""

from __future__ import annotations

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.clock import PAPER_STEP_S
from aicon_gaze.core.errors import GazeError

REQUIRED_COLUMNS = ("clip", "observer", "start_ms", "duration_ms", "x_px", "y_px")
END_POINTS = ("start_x_px", "start_y_px", "end_x_px", "end_y_px")
SACCADE_COLUMNS = ("saccade_amplitude_deg", "saccade_direction_deg")
STEP_MS = 1000 * PAPER_STEP_S
"""`frame_start` and `frame_end` count the paper's frames, whatever the clip's own rate."""


@dataclass(frozen=True)
class Display:
    """How a clip was shown."""

    size: Size
    px_per_deg: float
    fps: float | None = None
    duration_ms: float | None = None
    """Foveations that outlast the clip do not extend the stretch that is compared."""


@dataclass(frozen=True)
class Scanpaths:
    foveations: pd.DataFrame
    """In order of time within each scanpath, which the column `path` numbers."""
    clips: Mapping[str, Display]
    gaze: pd.DataFrame | None = None
    has_saccades: bool = False
    """Whether saccades were recorded, rather than taken to lead from mean to mean position."""

    @classmethod
    def from_tables(
        cls,
        foveations: pd.DataFrame,
        clips: Mapping[str, Display],
        gaze: pd.DataFrame | None = None,
    ) -> Scanpaths:
        """Take tables shaped like foveations.csv and gaze.csv. Of the first, six columns do."""
        if missing := [name for name in REQUIRED_COLUMNS if name not in foveations]:
            raise GazeError(f"the foveations lack the column {', '.join(missing)}")
        rows = _in_order(foveations, "start_ms")
        names = rows["clip"].unique().tolist()
        if unknown := [name for name in names if name not in clips]:
            raise GazeError(f"the size and scale of the clip {unknown[0]!r} are not known")
        rows["path"] = rows.groupby(["clip", "observer"], sort=False).ngroup()
        rows["px_per_deg"] = rows["clip"].map({n: clips[n].px_per_deg for n in names}).astype(float)
        has_saccades = any(name in rows for name in (END_POINTS[0], SACCADE_COLUMNS[0]))
        gaze = None if gaze is None else _in_order(gaze, "time_ms")
        return cls(_completed(rows), {name: clips[name] for name in names}, gaze, has_saccades)

    @property
    def has_objects(self) -> bool:
        return "true_object" in self.foveations and bool(self.foveations.true_object.ne("").any())

    def only(self, clips: Collection[str]) -> Scanpaths:
        kept = {name: display for name, display in self.clips.items() if name in clips}
        if len(kept) == len(self.clips):
            return self
        rows = self.foveations[self.foveations["clip"].isin(list(kept))].reset_index(drop=True)
        gaze = None if self.gaze is None else self.gaze[self.gaze["clip"].isin(list(kept))]
        return replace(self, foveations=rows, clips=kept, gaze=gaze)

    def ends_ms(self) -> dict[str, float]:
        """How much of each clip these scanpaths cover."""
        rows = self.foveations
        ends = (rows.start_ms + rows.duration_ms).groupby(rows["clip"]).max().to_dict()
        return {n: min(ends[n], shown.duration_ms or np.inf) for n, shown in self.clips.items()}


def neighbour(rows: pd.DataFrame, values: pd.Series | Array, step: int) -> Array:
    """For each row, the value `step` rows on in its scanpath, or NaN."""
    path, index = rows.path.to_numpy(), np.arange(len(rows)) + step
    inside = np.clip(index, 0, max(len(rows) - 1, 0))
    return np.where((index == inside) & (path[inside] == path), np.asarray(values)[inside], np.nan)


def jumps(rows: pd.DataFrame, origin: str = "", landing: str = "") -> tuple[Array, Array]:
    """Amplitudes and directions from each row's `origin` point to the next one's `landing`."""
    right, down = (
        neighbour(rows, rows[landing + axis], 1) - rows[origin + axis].to_numpy(float)
        for axis in ("x_px", "y_px")
    )
    amplitude = np.hypot(right, down) / rows.px_per_deg.to_numpy()
    return amplitude, np.where(amplitude > 0, np.degrees(np.arctan2(-down, right)), np.nan)


def turns(rows: pd.DataFrame, directions_deg: pd.Series | Array) -> Array:
    """Each saccade's change of direction from the one before, in (-180, 180]."""
    return 180 - (180 - (np.asarray(directions_deg) - neighbour(rows, directions_deg, -1))) % 360


def _in_order(table: pd.DataFrame, time: str) -> pd.DataFrame:
    named = table.assign(clip=table["clip"].astype(str), observer=table.observer.astype(str))
    return named.sort_values(["clip", "observer", time], ignore_index=True)


def _completed(rows: pd.DataFrame) -> pd.DataFrame:
    """Derive every column that the table does not bring."""

    def default(name: str, values: pd.Series | Array) -> None:
        if name not in rows:
            rows[name] = values

    for name in END_POINTS:
        default(name, rows[name.partition("_")[2]])
    for name, values in zip(SACCADE_COLUMNS, jumps(rows, "end_", "start_"), strict=True):
        default(name, values)
        rows[name] = rows[name].astype(float)
    default("turn_deg", turns(rows, rows.saccade_direction_deg))
    default("frame_start", rows.start_ms // STEP_MS)
    default("frame_end", (rows.start_ms + rows.duration_ms) // STEP_MS)
    return rows
