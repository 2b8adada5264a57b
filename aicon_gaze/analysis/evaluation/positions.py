"""Where the observers of one clip look at given times."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aicon_gaze.analysis.evaluation.scanpaths import END_POINTS, Scanpaths
from aicon_gaze.core.arrays import Array

# Tables round their times, which must not put a frame's onset into the frame before.
ROUNDING_MS = 0.01


@dataclass(frozen=True)
class Track:
    """One scanpath."""

    rows: Array
    """Its rows in the set's foveations."""
    starts_ms: Array
    durations_ms: Array
    end_points_px: Array
    gaze: Array | None
    """Time, x and y for each frame."""

    def foveation_at(self, times_ms: Array) -> Array:
        """The index of the foveation that lasts at each time, or -1."""
        index = np.searchsorted(self.starts_ms, times_ms + ROUNDING_MS, "right") - 1
        return np.where(times_ms < self.starts_ms[index] + self.durations_ms[index], index, -1)

    def position_at(self, times_ms: Array) -> Array:
        """(times, 2), NaN where it is not known."""
        if self.gaze is not None:
            frame = np.searchsorted(self.gaze[:, 0], times_ms + ROUNDING_MS, "right") - 1
            is_shown = (frame >= 0) & (times_ms < self.starts_ms[-1] + self.durations_ms[-1])
            return np.where(is_shown[:, None], self.gaze[frame, 1:], np.nan)
        index = self.foveation_at(times_ms)
        done = (times_ms - self.starts_ms[index]) / np.maximum(
            self.durations_ms[index], ROUNDING_MS
        )
        start, end = self.end_points_px[index, :2], self.end_points_px[index, 2:]
        return np.where(index[:, None] >= 0, start + done[:, None] * (end - start), np.nan)


def tracks(scanpaths: Scanpaths) -> dict[str, list[Track]]:
    """Each clip's scanpaths."""
    rows, gaze = scanpaths.foveations, {}
    if scanpaths.gaze is not None:
        samples = scanpaths.gaze[["time_ms", "x_px", "y_px"]].to_numpy(float)
        gaze = {key: samples[own] for key, own in _scanpath_rows(scanpaths.gaze)}
    values = rows[["start_ms", "duration_ms", *END_POINTS]].to_numpy(float)
    found: dict[str, list[Track]] = {clip: [] for clip in scanpaths.clips}
    for key, own in _scanpath_rows(rows):
        track = Track(own, values[own, 0], values[own, 1], values[own, 2:], gaze.get(key))
        found[key[0]].append(track)
    return found


def _scanpath_rows(table: pd.DataFrame) -> Iterator[tuple[tuple[str, str], Array]]:
    return iter(table.groupby(["clip", "observer"]).indices.items())
