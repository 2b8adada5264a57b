"""Dropping camera frames evenly on a machine that is too slow for all of them.

Taking the newest frame alone keeps the gaze current, but leaves SAM no processor time.
"""

import math

from aicon_gaze.core.clock import seconds

_WINDOW_S = 2.0
_CALM_WINDOWS = 5
_LATE_S, _IN_TIME_S = 1.0, 0.5
"""For an embedding, from its key frame's stamp."""
_SLOWEST_FOR_SAM_HZ, _SLOWEST_HZ = 11.0, 2.0
_ENOUGH_GAZE = 0.85


class Throttle:
    def __init__(self, key_frame_interval_s: float) -> None:
        self._key_frame_interval_s = key_frame_interval_s
        self.stride = 1
        """One in this many of the camera's frames is taken."""
        self._period_s = math.inf
        self._seen_ns = self._taken_ns = self._window_ns = self._embedded_ns = 0
        self._taken = self._gazes = self._calm = 0
        self._lateness_s: list[float] = []

    def take_gaze(self) -> None:
        self._gazes += 1

    def take_embedding(self, stamp_ns: int) -> None:
        self._embedded_ns = self._seen_ns
        self._lateness_s.append(seconds(self._seen_ns - stamp_ns))

    def admits(self, stamp_ns: int, images: int) -> bool:
        """`images` have come since the last call, this one included."""
        interval_s, self._seen_ns = seconds(stamp_ns - self._seen_ns), stamp_ns
        if not 0 < interval_s < _WINDOW_S:
            self._embedded_ns = stamp_ns
            self._start_window()
        else:
            self._period_s = min(1.1 * self._period_s, interval_s / images)
            if seconds(stamp_ns - self._window_ns) >= _WINDOW_S:
                self._adjust()
            since_s = seconds(stamp_ns - self._taken_ns)
            if self.stride > 1 and since_s < (self.stride - 0.5) * self._period_s:
                return False
        self._taken_ns, self._taken = stamp_ns, self._taken + 1
        return True

    def _adjust(self) -> None:
        slower_hz = 1 / (self._period_s * (self.stride + 1))
        # No gaze at all means a node that is missing rather than slow.
        lacks_gaze = 0 < self._gazes < _ENOUGH_GAZE * self._taken - 1
        overdue_s = seconds(self._seen_ns - self._embedded_ns) - self._key_frame_interval_s
        lateness_s = min(self._lateness_s, default=overdue_s)
        if (lacks_gaze and slower_hz >= _SLOWEST_HZ) or (
            lateness_s > _LATE_S and slower_hz >= _SLOWEST_FOR_SAM_HZ
        ):
            self.stride, self._calm = self.stride + 1, 0
        else:
            self._calm = self._calm + 1 if lateness_s < _IN_TIME_S and not lacks_gaze else 0
            if self._calm >= _CALM_WINDOWS and self.stride > 1:
                self.stride, self._calm = self.stride - 1, 0
        self._start_window()

    def _start_window(self) -> None:
        self._window_ns, self._taken, self._gazes, self._lateness_s = self._seen_ns, 0, 0, []
