"""Where the head was at any recent time, by its own reports."""

import math
from bisect import bisect_left
from collections import deque
from collections.abc import Sequence

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.clock import nanoseconds, seconds
from aicon_gaze.head.profile import HeadProfile

STALE_S = 0.5
_EXTRAPOLATION_S = 0.15
"""A frame can be newer than the last report, by a whole period of a slow driver."""
_SPEED_WINDOW_NS = nanoseconds(0.02)
_KEPT_S = 5.0
_CLOCK_JUMP_S = 0.2


class JointHistory:
    def __init__(self, profile: HeadProfile) -> None:
        self._profile = profile
        # Each joint on its own, because different publishers may report them.
        self._tracks: list[deque[tuple[int, float]]] = [deque(maxlen=5000), deque(maxlen=5000)]

    def __bool__(self) -> bool:
        return all(self._tracks)

    def add(self, stamp_ns: int, names: Sequence[str], positions: Sequence[float]) -> None:
        """Take a `sensor_msgs/JointState`. Other joints and failed readings are passed over."""
        reported = dict(zip(names, positions, strict=False))
        for joint, track in zip(self._profile.joints, self._tracks, strict=True):
            position = float(reported.get(joint, math.nan))
            if not math.isfinite(position) or position == self._profile.failed_reading:
                continue
            if track and seconds(track[-1][0] - stamp_ns) > _CLOCK_JUMP_S:
                track.clear()
            if not track or stamp_ns > track[-1][0]:
                track.append((stamp_ns, position))
            while seconds(stamp_ns - track[0][0]) > _KEPT_S:
                track.popleft()

    @property
    def newest_ns(self) -> int:
        """The time up to which both joints are known."""
        return min(track[-1][0] for track in self._tracks)

    @property
    def newest(self) -> Array:
        return np.array([track[-1][1] for track in self._tracks])

    def at(self, stamp_ns: int) -> Array:
        return np.array([_position_at(track, stamp_ns) for track in self._tracks])

    def rotation_at(self, stamp_ns: int) -> Array:
        """The camera's rotation; that of the head at rest while nothing is known."""
        return self._profile.rotation(self.at(stamp_ns) if self else np.zeros(2))


def _position_at(track: deque[tuple[int, float]], stamp_ns: int) -> float:
    last_ns, last = track[-1]
    if len(track) == 1 or seconds(stamp_ns - last_ns) > STALE_S:
        return last
    if stamp_ns > last_ns:
        after = len(track) - 1
        before = max(bisect_left(track, (last_ns - _SPEED_WINDOW_NS,)) - 1, 0)
        stamp_ns = min(stamp_ns, last_ns + nanoseconds(_EXTRAPOLATION_S))
    else:
        after = max(bisect_left(track, (stamp_ns,)), 1)
        before, stamp_ns = after - 1, max(stamp_ns, track[0][0])
    (start_ns, start), (end_ns, end) = track[before], track[after]
    return start + (end - start) * (stamp_ns - start_ns) / (end_ns - start_ns)
