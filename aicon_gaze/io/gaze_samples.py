"""Tables of raw gaze samples."""

import math
import re
from array import array
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from pathlib import Path

import numpy as np

from aicon_gaze.analysis.recordings import UNLABELLED, Recording, State
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.tables import Row, column_name, read_table

_KNOWN_COLUMNS = ("time_ms", "x_px", "y_px"), ("t_ms", "screen_x_px", "screen_y_px")
_EXPORTED_COLUMNS = {"clip", "observer", "time_ms", "x_px", "y_px", "state", "px_per_deg"}
_LOST = (0, 0), (-1, -1)
_MS_PER_UNIT = {"s": 1000, "ms": 1, "us": 0.001}
_RATES_HZ = 45, 5000
_SCALES_PX_PER_DEG = 0.1, 10_000
_CODER_PREFIX = "label_"
# The numbers are those of the Lund data set.
_LABELS = {
    **dict.fromkeys(("1", "3", "4", "fixation", "pso", "pursuit", "foveation"), State.FOVEATION),
    **dict.fromkeys(("2", "saccade"), State.SACCADE),
    **dict.fromkeys(("5", "6", "blink", "undefined"), State.NEITHER),
    **dict.fromkeys(("", "na", "n/a", "nan"), UNLABELLED),
}


@dataclass(frozen=True)
class SampleFormat:
    """What a table does not say itself."""

    px_per_deg: float | None = None
    columns: Sequence[str] = ()
    time_unit: str = "ms"
    origin_px: tuple[float, float] = (0, 0)
    keep_times: bool = False


def read_recordings(inputs: Sequence[Path], form: SampleFormat) -> Iterator[Recording]:
    """Of tables and folders of tables, one table in memory at a time."""
    sources: dict[tuple[str, str], Path] = {}
    for path in chain.from_iterable(map(_tables, inputs)):
        for recording in _read(path, form):
            key = recording.clip, recording.observer
            if key in sources:
                raise GazeError(f"{sources[key]} and {path} both hold {_named(*key)}")
            sources[key] = path
            yield recording


def _tables(path: Path) -> list[Path]:
    if not path.is_dir():
        return [path]
    tables = [file for file in path.glob("[!.]*") if file.suffix.lower() in {".csv", ".tsv"}]
    if not tables:
        raise GazeError(f"the folder {path} holds no .csv or .tsv files")
    return sorted(tables)


def _named(clip: str, observer: str) -> str:
    return f"observer {observer} of the clip {clip!r}"


def _rows(path: Path, form: SampleFormat) -> tuple[Sequence[str], Row, Iterator[Row]]:
    """The columns for time, x and y, the first row and the others."""
    own = list(map(column_name, form.columns))
    choices = [own] if own else list(_KNOWN_COLUMNS)
    table = read_table(path, *choices, hint="" if own else " (or name yours with --columns)")
    if not table.lines:
        raise GazeError(f"{path} holds no samples")
    rows = iter(table)
    return next(names for names in choices if set(names) <= set(table.columns)), next(rows), rows


def _read(path: Path, form: SampleFormat) -> Iterator[Recording]:
    (time, x, y), first, others = _rows(path, form)
    labels = [name for name in first.cells if name.startswith(_CODER_PREFIX)]
    has_clip, has_observer = "clip" in first.cells, "observer" in first.cells
    # The model loses no sample, but may look at the very corner.
    lost = () if set(first.cells) == _EXPORTED_COLUMNS else _LOST
    clip = observer = path.stem
    if not (has_clip or has_observer):
        clip, observer = path.stem.rsplit("_", 1) if "_" in path.stem.strip("_") else (clip, "1")
    values: dict[tuple[str, str], array] = defaultdict(lambda: array("d"))
    scales = {}
    for row in chain([first], others):
        key = (
            row.text("clip") if has_clip else clip,
            row.text("observer") if has_observer else observer,
        )
        own, stamp = values[key], row.number(time)
        if not own:
            scales[key] = _scale(row, form)
        elif stamp < own[-3 - len(labels)]:
            raise GazeError(
                f"{row.place}: {time} goes back. Give each recording its own clip or observer"
            )
        point = (row.optional_number(x), row.optional_number(y))
        own.extend([stamp, *((math.nan, math.nan) if None in point or point in lost else point)])
        own.extend([_label(row, name) for name in labels])
    coders = [name.removeprefix(_CODER_PREFIX).upper() for name in labels]
    for key, own in values.items():
        table = np.frombuffer(own).reshape(-1, 3 + len(labels))
        # Trackers repeat a stamp on the row of a message, which has no position.
        table = table[np.lexsort((np.isnan(table[:, 1]), table[:, 0]))]
        table = table[np.diff(table[:, 0], prepend=-np.inf) > 0]
        stamps = table[:, 0] - (0 if form.keep_times else table[0, 0])
        states = dict(zip(coders, table[:, 3:].T.astype(np.int8), strict=True))
        time_ms, position_px = stamps * _MS_PER_UNIT[form.time_unit], table[:, 1:3] - form.origin_px
        yield _checked(Recording(*key, time_ms, position_px, scales[key], states), path)


def _scale(row: Row, form: SampleFormat) -> float:
    scale = row.optional_number("px_per_deg") if form.px_per_deg is None else form.px_per_deg
    if scale is None:
        raise GazeError(f"{row.place} has no px_per_deg: set --px-per-deg")
    low, high = _SCALES_PX_PER_DEG
    if not low <= scale <= high:
        raise GazeError(f"px_per_deg={scale:g} must be from {low} to {high}")
    return scale


def _label(row: Row, column: str) -> int:
    label = re.sub(r"[.,]0+$", "", row.cells.get(column, "").lower())
    if label not in _LABELS:
        known = ", ".join(sorted(filter(None, _LABELS)))
        raise GazeError(f"{row.place}: {column}={label!r} is none of {known}")
    return _LABELS[label]


def _checked(recording: Recording, path: Path) -> Recording:
    name = f"{path}: {_named(recording.clip, recording.observer)}"
    if len(recording.time_ms) < 2:
        raise GazeError(f"{name} has only one sample")
    rate_hz, (low, high) = 1000 / recording.interval_ms, _RATES_HZ
    if not low <= rate_hz <= high:
        raise GazeError(
            f"{name} has {rate_hz:g} samples a second, but needs {low} to {high}: "
            "is --time-unit right?"
        )
    return recording
