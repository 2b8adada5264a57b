"""Turning one observer's gaze and saccades into rows of the two result tables."""

import math
from collections import Counter
from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import PAPER_STEP_S, nanoseconds
from aicon_gaze.core.signals import Saccade


class GazeRow(NamedTuple):
    frame: int
    time_ms: float
    x_px: float
    y_px: float
    state: str
    object_id: int


class FoveationRow(NamedTuple):
    start_ms: float
    duration_ms: float
    x_px: float
    y_px: float
    start_x_px: float
    start_y_px: float
    end_x_px: float
    end_y_px: float
    object_id: int
    saccade_amplitude_deg: float | None = None
    saccade_duration_ms: float | None = None
    saccade_direction_deg: float | None = None


class _Foveation:
    def __init__(self, start_ns: int, start_px: Array, target_id: int) -> None:
        self.start_ns = start_ns
        self.start_px = start_px
        self.target_id = target_id
        self.total_px = np.zeros(2)
        self.votes: Counter[int] = Counter()


class Scanpath:
    """Foveations and saccades follow each other without a gap, from the first frame to the end."""

    def __init__(self) -> None:
        self.foveations: list[FoveationRow] = []
        self.frames = 0
        self._first_ns = self._last_ns = 0
        self._frame_ns = nanoseconds(PAPER_STEP_S)
        self._last_px = np.zeros(2)
        self._open: _Foveation

    def add(self, camera: Camera, signals: Mapping[str, Any]) -> GazeRow:
        """Take the `gaze`, `gaze_state` and any `saccades` of the next frame."""
        gaze, state = signals["gaze"], signals["gaze_state"]
        pixel = camera.clip(camera.pixel(gaze.ray))
        if not self.frames:
            self._first_ns = gaze.stamp_ns
            self._open = _Foveation(gaze.stamp_ns, pixel, 0)
        elif gaze.stamp_ns <= self._last_ns:  # a bag starts again, and the table's time goes on
            end_ns = self._end_foveation()
            self._first_ns += gaze.stamp_ns - end_ns
            self._open = _Foveation(gaze.stamp_ns, pixel, 0)
        else:
            self._frame_ns = gaze.stamp_ns - self._last_ns
        for saccade in signals["saccades"].events if "saccades" in signals else ():
            # Live, topics overtake each other, so one of a bag's other round can turn up here.
            if self._open.start_ns <= saccade.start_ns <= gaze.stamp_ns:
                self._add_saccade(camera, saccade)
        self._open.total_px += pixel
        self._open.votes[state.object_id] += 1
        self._last_ns, self._last_px = gaze.stamp_ns, pixel
        self.frames += 1
        return GazeRow(
            self.frames - 1,
            _ms(gaze.stamp_ns - self._first_ns),
            *_rounded(pixel),
            "saccade" if state.in_saccade else "foveation",
            state.object_id,
        )

    def finish(self) -> list[FoveationRow]:
        if self.frames:
            self._end_foveation()
        return self.foveations

    def _end_foveation(self) -> int:
        """End it when the last frame leaves the screen, and return that time."""
        end_ns = self._last_ns + self._frame_ns
        if end_ns > self._open.start_ns:
            self.foveations.append(self._close(end_ns, self._last_px))
        return end_ns

    def _add_saccade(self, camera: Camera, saccade: Saccade) -> None:
        origin, landing = camera.pixel(saccade.origin), camera.pixel(saccade.landing)
        right, down = landing - origin
        self.foveations.append(
            self._close(saccade.start_ns, camera.clip(origin))._replace(
                saccade_amplitude_deg=round(saccade.amplitude_deg, 3),
                saccade_duration_ms=_ms(saccade.duration_ns),
                saccade_direction_deg=round(math.degrees(math.atan2(-down, right)), 2),
            )
        )
        end_ns = saccade.start_ns + saccade.duration_ns
        self._open = _Foveation(end_ns, camera.clip(landing), saccade.target_id)

    def _close(self, end_ns: int, end_px: Array) -> FoveationRow:
        foveation = self._open
        samples = foveation.votes.total()
        return FoveationRow(
            _ms(foveation.start_ns - self._first_ns),
            _ms(end_ns - foveation.start_ns),
            *_rounded(foveation.total_px / samples if samples else foveation.start_px),
            *_rounded(foveation.start_px),
            *_rounded(end_px),
            foveation.votes.most_common(1)[0][0] if samples else foveation.target_id,
        )


def _ms(duration_ns: int) -> float:
    return round(duration_ns / 1e6, 3)


def _rounded(pixel: Array) -> tuple[float, float]:
    return round(float(pixel[0]), 2), round(float(pixel[1]), 2)
