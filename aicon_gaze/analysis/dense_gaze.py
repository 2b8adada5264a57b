"""A simulated scanpath as a fast eye tracker would record it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from aicon_gaze.analysis.run_metrics import RunTables
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.errors import GazeError

RATE_HZ = 1000
_MAX_HOURS = 6


@dataclass(frozen=True)
class SimulatedScanpath:
    clip: str
    observer: int
    camera: Camera
    foveations: pd.DataFrame
    gaze: pd.DataFrame

    @property
    def px_per_deg(self) -> float:
        """At the picture's centre."""
        return round(float(np.radians(self.camera.fx)), 3)

    def samples(self) -> pd.DataFrame:
        """`time_ms,x_px,y_px,state`, from 0 to the end of the last foveation."""
        starts = self.foveations.start_ms.to_numpy()
        ends = starts + self.foveations.duration_ms.to_numpy()
        if ends[-1] > _MAX_HOURS * 3_600_000:
            raise GazeError(f"{self.clip} is longer than the limit for samples, {_MAX_HOURS} hours")
        time_ms = np.arange(int(np.ceil(ends[-1])))
        last = np.maximum(np.searchsorted(starts, time_ms, side="right") - 1, 0)
        in_saccade = time_ms >= ends[last]
        # The way between two foveations is run through with minimum jerk.
        left_ms, landed_ms = ends[last[in_saccade]], starts[last[in_saccade] + 1]
        share = (time_ms[in_saccade] - left_ms) / (landed_ms - left_ms)
        eased_ms = time_ms.astype(float)
        eased_ms[in_saccade] = left_ms + (landed_ms - left_ms) * (
            10 * share**3 - 15 * share**4 + 6 * share**5
        )
        known = self._known_points()
        x_px, y_px = (np.interp(eased_ms, known[:, 0], known[:, axis]).round(3) for axis in (1, 2))
        state = np.array(["foveation", "saccade"], object)[in_saccade.astype(int)]
        return pd.DataFrame({"time_ms": time_ms, "x_px": x_px, "y_px": y_px, "state": state})

    def _known_points(self) -> Array:
        """Time, x and y of each foveation's start, of the frames within it and of its end."""
        frames = self.gaze[["time_ms", "x_px", "y_px"]].to_numpy()
        times_ms = frames[:, 0].copy()
        points = []
        for row in self.foveations.itertuples():
            end_ms = row.start_ms + row.duration_ms
            first = np.searchsorted(times_ms, row.start_ms, side="right")
            points += [
                (row.start_ms, row.start_x_px, row.start_y_px),
                *frames[first : np.searchsorted(times_ms, end_ms)],
                (end_ms, row.end_x_px, row.end_y_px),
            ]
        return np.array(points)


def simulated_scanpaths(run: RunTables) -> Iterator[SimulatedScanpath]:
    gaze = run.gaze.groupby(["clip", "observer"])
    for (clip, observer), foveations in run.foveations.groupby(["clip", "observer"], sort=False):
        details = run.description["clips"].get(clip)
        if details is None or (clip, observer) not in gaze.indices:
            raise GazeError(f"run.json or gaze.csv lacks observer {observer} of the clip {clip!r}")
        px_per_deg = details.get("px_per_deg")
        fov_deg = None if px_per_deg else details["fov_deg"]
        camera = Camera.describe(details["size"], px_per_deg, fov_deg)
        yield SimulatedScanpath(
            clip,
            int(observer),
            camera,
            foveations.sort_values("start_ms", kind="stable"),
            gaze.get_group((clip, observer)).sort_values("time_ms"),
        )
