"""Refusing foveations whose units cannot be milliseconds and pixels of their clips."""

from collections.abc import Mapping

import pandas as pd

from aicon_gaze.analysis.evaluation.scanpaths import Display
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.tables import Table

MAX_CLIPS = 10_000
_DAY_MS = 86_400_000
_MEDIAN_DURATION_MS = 10, 60_000
_LATEST_FIRST_START_MS = 60_000
# Trackers do report gaze beside the picture, and fixations after its end.
_MOST_OUTSIDE = 0.4
_FEWEST_ROWS_TO_JUDGE = 20


def check_times(rows: pd.DataFrame, table: Table) -> None:
    """`rows` are in the table's order."""
    problems = {
        "duration_ms is negative": rows.duration_ms < 0,
        "the time is beyond 24 hours: start_ms counts milliseconds from the clip's start": (
            rows.start_ms.abs() + rows.duration_ms > _DAY_MS
        ),
        "this observer has another foveation at the same start_ms on this clip: "
        "remove the copy, or give each viewing an observer name of its own": (
            rows[rows.duration_ms > 0].duplicated(["clip", "observer", "start_ms"])
        ),
    }
    for problem, is_wrong in problems.items():
        if is_wrong.any():
            raise GazeError(f"{table.row(is_wrong.idxmax()).place}: {problem}")
    median, (least, most) = rows.duration_ms.median(), _MEDIAN_DURATION_MS
    if not least <= median <= most:
        unit = "seconds or frames" if median < least else "microseconds"
        raise GazeError(
            f"{table.path}: the median duration_ms is {median:g}, which looks like {unit}: "
            "times must be milliseconds"
        )
    starts = rows.sort_values("start_ms").groupby(["clip", "observer"]).start_ms
    if (step := starts.diff().astype(float)).count() and not 0.2 < step.median() / median < 200:
        raise GazeError(
            f"{table.path}: start_ms advances by {step.median():g} from one foveation to the next, "
            f"but they last {median:g} ms: both must be milliseconds"
        )
    if (first := starts.min().median()) > _LATEST_FIRST_START_MS:
        raise GazeError(
            f"{table.path}: scanpaths begin at start_ms={first:g}: it must count from the "
            "start of each clip"
        )
    if rows["clip"].nunique() > MAX_CLIPS:
        raise GazeError(f"{table.path} is beyond the limit of {MAX_CLIPS:,} clips: split it")


def check_fit(rows: pd.DataFrame, clips: Mapping[str, Display], source: str) -> None:
    points = rows[["x_px", "y_px"]].dropna()
    if points.empty:
        raise GazeError(f"{source}: x_px or y_px is empty in every row")
    if 0 < points.abs().to_numpy().max() <= 2:
        raise GazeError(f"{source}: x_px and y_px look like shares of the picture, not pixels")
    limits = {name: (*own.size, own.duration_ms) for name, own in clips.items()}
    width, height, end_ms = pd.DataFrame(limits, dtype=float)[rows["clip"]].to_numpy()
    is_outside = (rows.x_px < -1) | (rows.x_px > width) | (rows.y_px < -1) | (rows.y_px > height)
    if clip := _mostly(is_outside, rows["clip"]):
        raise GazeError(
            f"{source}: much of the gaze on {clip!r} lies outside its "
            f"{clips[clip].size[0]}x{clips[clip].size[1]} pixels: x_px and y_px must be pixels "
            "of the clip, not of the screen, from its top left corner"
        )
    if clip := _mostly(rows.start_ms > end_ms, rows["clip"]):
        raise GazeError(
            f"{source}: many foveations on {clip!r} start after its end at "
            f"{clips[clip].duration_ms:.0f} ms: start_ms must count from the start of each clip"
        )


def _mostly(is_wrong: pd.Series, clip: pd.Series) -> str | None:
    """The worst clip, if too much is wrong in it or in the whole table."""
    by_clip = is_wrong.groupby(clip).agg(["mean", "size"])
    if is_wrong.mean() <= _MOST_OUTSIDE:
        by_clip = by_clip[by_clip["size"] >= _FEWEST_ROWS_TO_JUDGE]
    return by_clip["mean"].idxmax() if (by_clip["mean"] > _MOST_OUTSIDE).any() else None
