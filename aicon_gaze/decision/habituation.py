"""Losing interest in what has been looked at. The paper's model has no such term."""

import math
from dataclasses import replace

import numpy as np

from aicon_gaze.decision.candidates import Candidates

_NEGLIGIBLE = 0.01


class Habituation:
    def __init__(self, strength: float, onset_s: float, recovery_s: float) -> None:
        self._strength = strength
        self._onset_s = onset_s
        self._recovery_s = recovery_s
        self._familiarity: dict[int, float] = {}

    def update(self, foveated_id: int, interval_s: float) -> None:
        if not self._strength:
            return
        kept = math.exp(-interval_s / self._recovery_s)
        self._familiarity = {
            number: kept * level
            for number, level in self._familiarity.items()
            if level > _NEGLIGIBLE or number == foveated_id
        }
        novelty = 1 - self._familiarity.get(foveated_id, 0)
        self._familiarity[foveated_id] = 1 - novelty * math.exp(-interval_s / self._onset_s)

    def apply(self, candidates: Candidates, freedom: float) -> Candidates:
        """What a task wants does not grow dull."""
        if not self._familiarity:
            return candidates
        levels = np.array([self._familiarity.get(number, 0) for number in candidates.ids.tolist()])
        return replace(candidates, drift=candidates.drift * (1 - freedom * self._strength * levels))
