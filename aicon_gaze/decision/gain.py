"""Gain control. Without it, foveations shorten as a scene holds more, and people's do not."""

import math
from dataclasses import replace

from aicon_gaze.decision.candidates import Candidates

_LEAST_DRIFT = 1e-12


class GainControl:
    """It lags, so that a strong candidate that has just appeared still wins early."""

    def __init__(self, strength: float, adaptation_s: float) -> None:
        self._strength = strength
        self._adaptation_s = adaptation_s
        self._log_level: float | None = None

    def apply(self, candidates: Candidates, interval_s: float) -> Candidates:
        if not self._strength:
            return candidates
        now = math.log(candidates.drift.max(initial=_LEAST_DRIFT))
        before = now if self._log_level is None else self._log_level
        self._log_level = now + (before - now) * math.exp(-interval_s / self._adaptation_s)
        gain = math.exp(-self._strength * self._log_level)
        return replace(candidates, drift=candidates.drift * gain)
