"""Which true object each foveation is on, by the votes of its frames."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from aicon_gaze.analysis.evaluation.categories import GROUND, categorised
from aicon_gaze.analysis.evaluation.positions import ROUNDING_MS, Track, tracks
from aicon_gaze.analysis.evaluation.scanpaths import Display, Scanpaths
from aicon_gaze.core.arrays import Array, size_of
from aicon_gaze.core.errors import GazeError

TOLERANCE_DEG = 0.5


def with_objects(
    sides: Sequence[Scanpaths],
    masks: Mapping[str, Sequence[Array]],
    tolerances_px: Sequence[float] | None = None,
) -> list[Scanpaths]:
    """Give each side its objects and categories, looking at each mask once.

    `masks` has a clip's label images from its first frame on, 0 for the background. A single one
    holds throughout. `tolerances_px` replaces `TOLERANCE_DEG` for each side.
    """
    votes: list[dict[int, Counter[str]]] = [defaultdict(Counter) for _ in sides]
    all_tracks = [tracks(side) for side in sides]
    for clip, images in masks.items():
        by_frame = defaultdict(list)
        for number, side in enumerate(sides):
            for track in all_tracks[number].get(clip, ()):
                for frame, *sample in _samples(track, clip, side.clips[clip], len(images)).tolist():
                    by_frame[int(frame)].append((number, *sample))
        for frame in sorted(by_frame):
            labels = images[frame]
            for number, row, x, y in by_frame[frame]:
                shown = sides[number].clips[clip]
                reach = tolerances_px[number] if tolerances_px else TOLERANCE_DEG * shown.px_per_deg
                votes[number][int(row)].update(_objects_at(labels, x, y, reach, shown))
    return [_labelled(side, own) for side, own in zip(sides, votes, strict=True)]


def _samples(track: Track, clip: str, shown: Display, masks: int) -> Array:
    """Frame, row, x and y for each frame of each foveation."""
    if track.gaze is not None:
        times_ms = track.gaze[:, 0]
    elif shown.fps:
        times_ms = np.arange(masks + 1) * 1000 / shown.fps
    elif masks == 1:
        times_ms = np.zeros(1)
    else:
        raise GazeError(f"the masks of {clip!r} need its fps: give it in --clips")
    index = track.foveation_at(times_ms)
    frames = np.flatnonzero(index >= 0)
    # A foveation that falls between two frames' onsets sees the first of them.
    brief = np.setdiff1d(np.arange(len(track.rows)), index)
    seen = np.searchsorted(times_ms, track.starts_ms[brief] + ROUNDING_MS, "right") - 1
    samples = np.vstack(
        [
            np.c_[frames, track.rows[index[frames]], track.position_at(times_ms[frames])],
            np.c_[np.maximum(seen, 0), track.rows[brief], track.end_points_px[brief, :2]],
        ]
    )
    if masks == 1:
        samples[:, 0] = 0
    return samples[samples[:, 0] < masks]


def _objects_at(labels: Array, x: float, y: float, reach_px: float, shown: Display) -> list[str]:
    """The object under the gaze, else all within reach, else the ground. Unlabelled outside."""
    if not (-0.5 <= x < shown.size[0] - 0.5 and -0.5 <= y < shown.size[1] - 0.5):
        return [""]
    scale_x, scale_y = (own / full for own, full in zip(size_of(labels), shown.size, strict=True))
    column, row, reach = int((x + 0.5) * scale_x), int((y + 0.5) * scale_y), reach_px * scale_x
    if labels[row, column]:
        return [f"Object {labels[row, column]}"]
    top, left = max(row - int(reach), 0), max(column - int(reach), 0)
    near = labels[top : row + int(reach) + 1, left : column + int(reach) + 1]
    rows, columns = np.nonzero(near)
    inside = np.hypot(rows + top - row, columns + left - column) <= reach
    return [f"Object {label}" for label in np.unique(near[rows, columns][inside])] or [GROUND]


def _labelled(side: Scanpaths, votes: Mapping[int, Counter[str]]) -> Scanpaths:
    winners = pd.Series({row: own.most_common(1)[0][0] for row, own in votes.items()}, dtype=object)
    rows = side.foveations.assign(true_object=winners).fillna({"true_object": ""})
    return replace(side, foveations=rows.assign(category=categorised(rows)))
