"""The drift-diffusion race (Eq. 8). Time is in the paper's steps of 1/30 s."""

import math
from dataclasses import dataclass

import numpy as np

from aicon_gaze.core.arrays import Array


@dataclass(frozen=True)
class Crossing:
    winner: int
    """The index of the candidate."""
    steps: float


class Race:
    """One accumulator for each ID. That of an absent ID waits, and cannot win."""

    def __init__(
        self, threshold: float, noise: float, rng: np.random.Generator, pace_spread: float = 0
    ) -> None:
        """With `pace_spread`, each race runs on a clock of its own, log-normally fast."""
        self._pace_spread = pace_spread
        self._threshold = threshold
        self._noise = noise
        self._rng = rng
        self._evidence: dict[int, float] = {}
        self.reset()

    def retune(self, threshold: float, noise: float) -> None:
        """Each accumulator keeps its share of the threshold."""
        scale = threshold / self._threshold
        self._evidence = {number: scale * level for number, level in self._evidence.items()}
        self._threshold, self._noise = threshold, noise

    def reset(self) -> None:
        self._evidence.clear()
        self._pace = self._rng.lognormal(0, self._pace_spread) if self._pace_spread else 1.0

    def evidence(self, ids: Array) -> Array:
        return np.array([self._evidence.get(number, 0.0) for number in ids.tolist()])

    def advance(self, ids: Array, drift: Array, steps: float) -> Crossing | None:
        """Accumulate for `steps`, or up to the first crossing, which resets every accumulator.

        Looking only at the end of each step would miss paths that cross and fall back, the more so
        the lower the frame rate. The path in between is a Brownian bridge, whose chance and time
        of crossing are known exactly.
        """
        own_steps = self._pace * steps
        variance = self._noise**2 * own_steps
        before = self.evidence(ids)
        after = (
            before + drift * own_steps + math.sqrt(variance) * self._rng.standard_normal(len(ids))
        )
        gap_before, gap_after = self._threshold - before, self._threshold - after
        # A bridge crosses with probability exp(-2 gap_before gap_after / variance).
        chance = self._rng.standard_exponential(len(ids))
        (crossed,) = np.nonzero(2 * gap_before * gap_after <= variance * chance)
        if not len(crossed):
            self._evidence.update(zip(ids.tolist(), after.tolist(), strict=True))
            return None
        self.reset()
        # The time before the crossing over the time after it is inverse Gaussian.
        ratio = gap_before[crossed] / np.maximum(np.abs(gap_after[crossed]), 1e-6)
        if variance:
            ratio = self._rng.wald(ratio, gap_before[crossed] ** 2 / variance)
        first = ratio.argmin()
        return Crossing(int(crossed[first]), steps * ratio[first] / (1 + ratio[first]))
