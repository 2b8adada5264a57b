"""The result tables that Mengers et al. (2024) published, for their humans and their models."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from aicon_gaze.analysis.evaluation.events import NOMINAL_AMPLITUDE
from aicon_gaze.analysis.evaluation.scanpaths import END_POINTS, STEP_MS, Display
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.tables import Table

_POINTS = dict(zip(END_POINTS, ("x_start", "y_start", "x_end", "y_end"), strict=True))
_NUMBERS = {name: name for name in ("duration_ms", "frame_start", "frame_end")}
_OPTIONAL_NUMBERS = _POINTS | {
    NOMINAL_AMPLITUDE: "sac_amp_dva",
    "saccade_direction_deg": "sac_ang_h",
    "turn_deg": "sac_ang_p",
}
_LABELS = {"true_object": "gt_object", "category": "fov_category"}
COLUMNS = ("video", "subject", *_NUMBERS, *_OPTIONAL_NUMBERS.values(), *_LABELS.values())

# Videos of 480 rows were scaled to fit a box on a screen with this many degrees a pixel.
_SCREEN_DEG, _BOX, _ROWS = 47.7 / 1920, (1536, 864), 480
_USUAL_WIDTH = 853
_MODEL_UNITS_A_WIDTH = 21.465


def is_from_model(table: Table) -> bool:
    return "sac_dur" in table.columns


def paper_foveations(table: Table) -> pd.DataFrame:
    """In the columns of foveations.csv, but for the true amplitudes, which need the scale."""
    rows = pd.DataFrame(
        {"clip": table.texts("video"), "observer": table.texts("subject")}
        | {name: table.numbers(column) for name, column in _NUMBERS.items()}
        | {name: table.numbers(own, optional=True) for name, own in _OPTIONAL_NUMBERS.items()}
        | {name: table.texts(column, optional=True) for name, column in _LABELS.items()}
    )
    if is_from_model(table):  # whose own fov_start is early by a saccade
        spans_ms = rows.duration_ms + np.nan_to_num(table.numbers("sac_dur", optional=True))
        ends_ms = spans_ms.groupby([rows["clip"], rows.observer]).cumsum()
        rows["start_ms"] = (ends_ms - spans_ms).round(6)
    elif "fov_start" in table.columns:
        rows["start_ms"] = table.numbers("fov_start")
    else:
        raise GazeError(f"{table.path} lacks the column sac_dur (a model) or fov_start (humans)")
    for axis in ("x_px", "y_px"):
        rows[axis] = rows[[f"start_{axis}", f"end_{axis}"]].mean(axis=1)
    return rows


def estimated_widths(rows: pd.DataFrame) -> dict[str, int]:
    """A model's amplitudes are shares of the frame's width, and its positions are pixels."""
    after = rows.groupby(["clip", "observer"])[["start_x_px", "start_y_px"]].shift(-1)
    shift = after.start_x_px - rows.end_x_px + 1j * (rows.end_y_px - after.start_y_px)
    direction = np.exp(1j * np.radians(rows.saccade_direction_deg))
    share = rows[NOMINAL_AMPLITUDE] / _MODEL_UNITS_A_WIDTH * direction
    widths = {}
    for clip, own in pd.DataFrame({"px": shift, "share": share}).dropna().groupby(rows["clip"]):
        # Without the means, as the end points were cut to whole pixels.
        pixels, shares = (column - column.mean() for column in own.to_numpy().T)
        if (spread := np.vdot(shares, shares).real) > 0:
            widths[clip] = 2 * round(np.vdot(shares, pixels).real / spread / 2)
    return {clip: width for clip, width in widths.items() if width > 0}


def paper_display(width: int | None) -> Display:
    width = width or _USUAL_WIDTH
    zoom = min(_BOX[0] / width, _BOX[1] / _ROWS)
    return Display((width, _ROWS), 1 / (_SCREEN_DEG * zoom), 1000 / STEP_MS)


def true_amplitudes(rows: pd.DataFrame, clips: Mapping[str, Display], is_model: bool) -> pd.Series:
    factors = {
        clip: px_per_nominal_deg(shown.size[0], is_model) / shown.px_per_deg
        for clip, shown in clips.items()
    }
    return rows[NOMINAL_AMPLITUDE] * rows["clip"].map(factors).astype(float)


def px_per_nominal_deg(length_px: int, is_model: bool) -> float:
    return length_px / _MODEL_UNITS_A_WIDTH if is_model else 1 / _SCREEN_DEG


def paper_tolerance_px(is_model: bool) -> int:
    """Half a nominal degree around an object, which the models took from the frame's height."""
    return int(px_per_nominal_deg(_ROWS, is_model) / 2)
