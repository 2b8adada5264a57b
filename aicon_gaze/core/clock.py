"""Time. Stamps are whole nanoseconds, so that every node compares them exactly."""

import math

NS_PER_S = 1_000_000_000
PAPER_STEP_S = 1 / 30
"""The paper's Δt = 1, in which all of its rates and probabilities are given."""


def seconds(duration_ns: int) -> float:
    return duration_ns / NS_PER_S


def nanoseconds(duration_s: float) -> int:
    return round(duration_s * NS_PER_S)


class Schedule:
    """Says which frames are due for work that is done at most once an interval."""

    _ROUNDING_S = 0.002  # containers round stamps to the millisecond

    def __init__(self, interval_s: float) -> None:
        self._interval_s = interval_s
        self._last_ns: int | None = None

    def elapsed_s(self, stamp_ns: int) -> float:
        if self._last_ns is None or stamp_ns < self._last_ns:
            return math.inf
        return seconds(stamp_ns - self._last_ns)

    def is_due(self, stamp_ns: int) -> bool:
        return self.elapsed_s(stamp_ns) >= self._interval_s - self._ROUNDING_S

    def mark(self, stamp_ns: int) -> None:
        self._last_ns = stamp_ns
