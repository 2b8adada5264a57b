"""What the belief and the camera were like on each frame, for comparing runs without their maps."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from aicon_gaze.core.camera import azimuth_elevation
from aicon_gaze.core.labels import ID_COUNT, label_sums

_NEXT_IN_TURN = np.arange(1, 4096)


class FrameRow(NamedTuple):
    frame: int
    time_ms: float
    gaze_left_deg: float
    gaze_up_deg: float
    view_left_deg: float
    view_up_deg: float
    objects: int | None = None
    new_objects: int | None = None
    uncertainty: float | None = None


class FrameSummary:
    def __init__(self) -> None:
        self._known = np.zeros(ID_COUNT, bool)

    def add(self, frame: int, time_ms: float, signals: Mapping[str, Any]) -> FrameRow:
        rotation = signals["flow"].rotation
        directions = np.array([rotation @ signals["gaze"].ray, rotation[:, 2]])
        angles = (np.degrees(azimuth_elevation(directions)).T.round(2) + 0).ravel().tolist()
        row = FrameRow(frame, time_ms, *angles)
        if not {"objects", "uncertainty"} <= signals.keys():
            return row
        ids, areas, totals = label_sums(signals["objects"].values, signals["uncertainty"].values)
        ids = ids[ids > 0]
        new = ids[~self._known[ids]]
        if len(new):  # IDs are given out in a circle, so those next in turn will be new again
            self._known.put(new.max() + _NEXT_IN_TURN, False, mode="wrap")
        self._known[ids] = True
        uncertainty = round(float(totals.sum() / areas.sum()), 4)
        return row._replace(objects=len(ids), new_objects=len(new), uncertainty=uncertainty)
