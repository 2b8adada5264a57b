"""The state of each gaze sample, by REMoDNaV (Dar, Wagner and Hanke, 2021)."""

import logging
import math
import warnings

import numpy as np
from remodnav.clf import EyegazeClassifier

from aicon_gaze.analysis.recordings import Recording, State, Trace, stretches
from aicon_gaze.core.arrays import Array

_LOWEST_WORKING_HZ = 190
"""Below it REMoDNaV's windows hold too few samples, so slower recordings are interpolated."""
_LONGEST_DROPOUT_MS = 20
_LONGEST_KEPT_GAP_MS = 200
_SHORTEST_FOVEATION_MS = 30
_LEAST_THRESHOLDS_DEG_S = 30.0, 15.0
_SMOOTHING_S = 0.019
# REMoDNaV's time grows with the square of a recording's length, so it gets overlapping pieces.
_PIECE_S, _OVERLAP_S = 60, 2

# It warns of every fast sample at the edge of a blink.
logging.getLogger("remodnav.clf").setLevel(logging.ERROR)


class _Classifier(EyegazeClassifier):
    def get_adaptive_saccade_velocity_velthresh(self, vels: Array) -> Array:
        """For peak and onset. Without noise they would sink until pursuit counts as a saccade."""
        adapted = super().get_adaptive_saccade_velocity_velthresh(vels)
        return np.fmax(adapted, _LEAST_THRESHOLDS_DEG_S)


def detect_events(recording: Recording) -> Trace:
    """Pursuit and post-saccadic oscillation count as foveation, and blinks as neither."""
    time_ms, position_px, rate_hz = _evenly_spaced(recording)
    piece, overlap = round(_PIECE_S * rate_hz), round(_OVERLAP_S * rate_hz)
    pieces = []
    for start in range(0, len(position_px), piece):
        before = min(start, overlap)
        part = position_px[start - before : start + piece + overlap]
        pieces.append(_classified(part, rate_hz, recording.px_per_deg)[before : before + piece])
    states = np.concatenate(pieces)
    _drop_remnants(states, rate_hz)
    return Trace(time_ms, position_px, states)


def _evenly_spaced(recording: Recording) -> tuple[Array, Array, float]:
    """Times, positions and their rate. Missing rows become lost samples; dropouts are bridged."""
    interval_ms = recording.interval_ms
    factor = math.ceil(_LOWEST_WORKING_HZ * interval_ms / 1000)
    # Trackers sample more evenly than they stamp, so count intervals.
    steps = np.rint(np.diff(recording.time_ms) / interval_ms)
    steps = np.clip(steps, 1, _LONGEST_KEPT_GAP_MS // interval_ms).astype(int)
    slots = factor * np.concatenate([[0], np.cumsum(steps)])
    grid = np.arange(slots[-1] + factor)
    # A sample before a gap lasts one interval too.
    gaps = np.flatnonzero(np.append(steps, 2) > 1) + 1
    time_ms = np.interp(
        np.arange(len(grid) + 1),
        np.insert(slots, gaps, slots[gaps - 1] + factor),
        np.insert(recording.time_ms, gaps, recording.time_ms[gaps - 1] + interval_ms),
    )
    is_seen = ~np.isnan(recording.position_px).any(axis=1)
    position_px = np.full((len(grid), 2), np.nan)
    seen = slots[is_seen]
    longest_step = factor * (1 + _LONGEST_DROPOUT_MS / interval_ms) + 0.5
    breaks = np.flatnonzero(np.diff(seen) > longest_step) + 1
    parts = np.split(seen, breaks), np.split(recording.position_px[is_seen], breaks)
    for known, points in zip(*parts, strict=True) if len(seen) else ():
        span = grid[known[0] : known[-1] + factor]
        position_px[span] = np.column_stack([np.interp(span, known, axis) for axis in points.T])
    return time_ms, position_px, 1000 * factor / interval_ms


def _classified(position_px: Array, rate_hz: float, px_per_deg: float) -> Array:
    states = np.full(len(position_px), State.NEITHER, np.int8)
    seen = np.flatnonzero(~np.isnan(position_px[:, 0]))
    if not len(seen):
        return states
    window = max(3, (round(_SMOOTHING_S * rate_hz) - 1) | 1)
    # Its smoothing fails on a loss near either end, so the gaze rests there for a while.
    rest = 4 * window
    padded = np.pad(position_px[seen[0] : seen[-1] + 1], ((rest, rest), (0, 0)), mode="edge")
    # No fixation is this long, which spares it telling them from pursuit.
    classifier = _Classifier(1 / px_per_deg, rate_hz, min_fixation_duration=10 * _PIECE_S)
    with warnings.catch_warnings():
        warnings.simplefilter("ignore")  # medians of nothing, and NumPy names that are old
        samples = classifier.preproc(
            np.rec.fromarrays(padded.T, [("x", float), ("y", float)]),
            savgol_length=(window + 0.5) / rate_hz,
        )
        events = classifier(samples.view(np.ndarray))
    found = np.where(np.isnan(samples["x"]), State.NEITHER, State.FOVEATION)
    for event in events:
        if event["label"] in {"SACC", "ISAC"}:
            start, end = (round(event[name] * rate_hz) for name in ("start_time", "end_time"))
            found[start:end] = State.SACCADE
    states[seen[0] : seen[-1] + 1] = found[rest:-rest]
    return states


def _drop_remnants(states: Array, rate_hz: float) -> None:
    """Drop the paper's too short foveations, and the lid's movement, which looks like a saccade."""
    for state, start, end in list(stretches(states)):
        if state == State.FOVEATION and 1000 * (end - start) <= _SHORTEST_FOVEATION_MS * rate_hz:
            states[start:end] = State.NEITHER
    bounded = np.pad(states, 1, constant_values=State.NEITHER)
    for state, start, end in stretches(bounded):
        if state == State.SACCADE and State.NEITHER in (bounded[start - 1], bounded[end]):
            states[start - 1 : end - 1] = State.NEITHER
