"""An eye tracker's samples, and the foveations and saccades that their states mark."""

import math
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from enum import IntEnum
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from aicon_gaze.analysis.scanpath import FoveationRow
from aicon_gaze.core.arrays import Array


class State(IntEnum):
    FOVEATION = 0
    SACCADE = 1
    NEITHER = 2


UNLABELLED = -1


@dataclass(frozen=True)
class Recording:
    """One observer on one clip. Times rise, and a lost position is NaN."""

    clip: str
    observer: str
    time_ms: Array
    position_px: Array
    px_per_deg: float
    coders: Mapping[str, Array] = field(default_factory=dict)
    """Each coder's state for each sample, or UNLABELLED."""

    @property
    def interval_ms(self) -> float:
        """A mean, as stamps may be rounded, but without the gaps."""
        steps = np.diff(self.time_ms)
        return float(steps[steps < 1.75 * np.median(steps)].mean())


class Trace(NamedTuple):
    """Evenly spaced samples with their states. Each saccade lies between two foveations."""

    time_ms: Array
    """Each sample's start, and then the last one's end."""
    position_px: Array
    states: Array

    def states_at(self, time_ms: Array) -> Array:
        return self.states[np.searchsorted(self.time_ms, time_ms + 1e-6, side="right") - 1]


class SaccadeRow(NamedTuple):
    start_ms: float
    duration_ms: float
    start_x_px: float
    start_y_px: float
    end_x_px: float
    end_y_px: float
    amplitude_deg: float
    direction_deg: float


def stretches(values: Array) -> Iterator[tuple[int, int, int]]:
    """The value, start and end of each unbroken run."""
    edges = [0, *(np.flatnonzero(values[1:] != values[:-1]) + 1).tolist(), len(values)]
    return ((int(values[start]), start, end) for start, end in pairwise(edges) if end > start)


def event_rows(trace: Trace, px_per_deg: float) -> tuple[list[FoveationRow], list[SaccadeRow]]:
    """As in the model's tables, a saccade leads from a foveation's end to the next one's start."""
    foveations: list[FoveationRow] = []
    saccades = []
    for state, start, end in stretches(trace.states):
        start_ms, end_ms = trace.time_ms[[start, end]].tolist()
        timing = round(start_ms, 3), round(end_ms - start_ms, 3)
        if state == State.FOVEATION:
            points = trace.position_px[start:end]
            places = np.round([points.mean(axis=0), points[0], points[-1]], 2)
            foveations.append(FoveationRow._make([*timing, *places.flat, 0, None, None, None]))
        elif state == State.SACCADE:
            ends = trace.position_px[[start - 1, end]]
            right, down = (ends[1] - ends[0]).tolist()
            amplitude = round(math.hypot(right, down) / px_per_deg, 3)
            direction = round(math.degrees(math.atan2(-down, right)), 2)
            saccades.append(SaccadeRow._make([*timing, *ends.round(2).flat, amplitude, direction]))
            foveations[-1] = foveations[-1]._replace(
                saccade_amplitude_deg=amplitude,
                saccade_duration_ms=timing[1],
                saccade_direction_deg=direction,
            )
    return foveations, saccades
