"""What a clips.csv or a run says about the size and scale of each clip."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from aicon_gaze.analysis.evaluation.scanpaths import Display
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.frames import check_size
from aicon_gaze.io.tables import Row, composed, read_table

Facts = dict[str, dict[str, Any]]
"""For each clip, those fields of a `Display` that one source knows."""


def listed_facts(path: Path) -> Facts:
    facts: Facts = {}
    for row in read_table(path, ("clip",)):
        width, height, scale, fps, frames = (
            _positive(row, name) for name in ("width", "height", "px_per_deg", "fps", "frames")
        )
        own = {
            "size": width and height and (round(width), round(height)),
            "px_per_deg": scale,
            "fps": fps,
            "duration_ms": fps and frames and frames > 1 and 1000 * frames / fps,
        }
        known = {name: value for name, value in own.items() if value}
        if facts.setdefault(composed(row.text("clip")), known) != known:
            raise GazeError(f"{row.place}: the clip {row.text('clip')!r} is listed twice")
    return facts


def run_facts(description: Mapping[str, Any], gaze: pd.DataFrame | None) -> Facts:
    facts: Facts = {
        composed(clip): {"size": tuple(own["size"]), "px_per_deg": own["size"][0] / own["fov_deg"]}
        for clip, own in description["clips"].items()
    }
    if gaze is not None:
        for clip, frame, time_ms in gaze.groupby("clip")[["frame", "time_ms"]].max().itertuples():
            if clip in facts and time_ms > 0:
                facts[clip]["fps"] = 1000 * frame / time_ms
    return facts


def display_of(clip: str, sources: Sequence[Facts]) -> Display:
    """Each field from the first source that has it."""
    known: dict[str, Any] = {}
    for facts in sources:
        known = facts.get(clip, {}) | known
    for field, columns in (("size", "width and height"), ("px_per_deg", "px_per_deg")):
        if field not in known:
            raise GazeError(
                f"nothing gives the {columns} of the clip {clip!r}: "
                "list it in --clips FILE, with the columns clip, width, height, px_per_deg"
            )
    check_size(known["size"], f"the clip {clip!r}")
    try:
        Camera.describe(known["size"], px_per_deg=known["px_per_deg"])
    except GazeError as error:
        raise GazeError(f"the clip {clip!r}: {error}") from None
    return Display(**known)


def _positive(row: Row, column: str) -> float | None:
    number = row.optional_number(column)
    if number is not None and number <= 0:
        raise GazeError(f"{row.place}: {column}={number:g} must be above 0")
    if number is not None and number % 1 and column in ("width", "height", "frames"):
        raise GazeError(f"{row.place}: {column}={row.cells[column]} must be whole, as in 1920")
    return number
