"""The output folder of an evaluation: metrics.json, report.html and its figures as SVG."""

import math
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from aicon_gaze.analysis.evaluation.scanpaths import Scanpaths
from aicon_gaze.analysis.evaluation.summary import Evaluation, Side, compare
from aicon_gaze.analysis.evaluation.timing import measures, present
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.output_files import write_json
from aicon_gaze.viz.evaluation_tables import figure_tables
from aicon_gaze.viz.page import Picture, Table, page
from aicon_gaze.viz.scanpath_figures import paper_figures
from aicon_gaze.viz.scanpath_panels import Series

FORMAT_VERSION = 1
METRICS, REPORT = "metrics.json", "report.html"


def check_out(out: Path, overwrite: bool) -> None:
    if out.exists() and not out.is_dir():
        raise GazeError(f"--out {out} is a file, not a folder")
    for path in (out / METRICS, out / REPORT, *_figure_files(out)):
        if path.exists() and not overwrite:
            raise GazeError(f"{path} exists: choose another --out, or pass --overwrite")


def _figure_files(out: Path) -> list[Path]:
    return [path for path in out.glob("*.svg") if re.fullmatch(r"fig(5|6-7|8)(_\d+)?", path.stem)]


def write_files(out: Path, metrics: Mapping[str, Any], html: str) -> dict[str, Any]:
    content = _plain({"format_version": FORMAT_VERSION, **metrics})
    out.mkdir(parents=True, exist_ok=True)
    for path in _figure_files(out):  # of an earlier evaluation, which may have had more
        path.unlink()
    write_json(out / METRICS, content)
    (out / REPORT).write_text(html, encoding="utf-8")
    return content


def write_evaluation(
    out: Path,
    models: Mapping[str, Scanpaths],
    humans: Scanpaths | None = None,
    *,
    title: str | None = None,
    notes: Sequence[str] = (),
    extras: Sequence[Table | Picture] = (),
    extra_metrics: Mapping[str, Any] | None = None,
    groups: Mapping[str, Sequence[str]] | None = None,
    paper_definitions: bool = False,
) -> dict[str, Any]:
    """Write the folder, over any earlier one, and return what its metrics.json holds.

    `extras` lead the report. `groups` names the models that share a figure, by its title.
    """
    found = compare(models, humans)
    figures = {name: side.figures for name, side in found.models.items()}
    observers = found.humans.figures if found.humans else None
    view = _drawn_view(found, paper_definitions)
    series = [_series(n, side, view, paper_definitions) for n, side in found.models.items()]
    human_series = (
        _series("humans", found.humans, view, paper_definitions) if found.humans else None
    )
    pictures = paper_figures(series, human_series, groups, view, paper_definitions)
    summary, *details = figure_tables(figures, observers, paper_definitions)
    parts = [*extras, summary, *pictures, *details]
    notes = [*notes, *found.notes]
    title = title or ("Scanpaths against human observers" if humans else "Scanpath statistics")
    metrics = {
        "model": next(iter(figures.values())),
        "humans": observers,
        **({"models": figures} if len(figures) > 1 else {}),
        "notes": notes,
        **(extra_metrics or {}),
    }
    content = write_files(out, metrics, page(title, list(models), notes, parts))
    for part in parts:
        if isinstance(part, Picture):
            (out / f"{part.name}.svg").write_text(part.svg, encoding="utf-8")
    return content


def _drawn_view(found: Evaluation, paper_definitions: bool) -> str:
    """Recorded saccades if every side has them, and on one stretch, unless as in the paper."""
    if paper_definitions:
        return "whole"
    if not found.has_saccades:
        return "like_for_like"
    stretches = [side.figures.get("shared_stretch", {}) for side in found.models.values()]
    return "shared_stretch" if stretches[0].get("is_cut") else "whole"


def _series(name: str, side: Side, view: str, paper_definitions: bool) -> Series:
    found = measures(side.events[view])
    amplitudes = found["stored amplitude" if paper_definitions else "amplitude"]
    samples = found["duration"], amplitudes, side.events[view].turn_deg.to_numpy(float)
    durations, amplitudes, turns = map(present, samples)
    return Series(
        name, side.figures, side.figures.get(view, side.figures), durations, amplitudes, turns
    )


def _plain(value: Any) -> Any:
    """What JSON can hold: no NumPy numbers, and null for NaN."""
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, float | np.floating):
        return round(float(value), 5) if math.isfinite(value) else None
    return value.item() if isinstance(value, np.generic) else value
