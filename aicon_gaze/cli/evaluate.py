"""`aicon-gaze evaluate`: runs side by side."""

import json
import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from aicon_gaze.analysis.accuracy import segmentation_accuracy
from aicon_gaze.analysis.run_metrics import RunTables, run_metrics, samples
from aicon_gaze.cli.console import say
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.stored_runs import maps_with_truth, read_run
from aicon_gaze.viz.report import comparison_page

FORMAT_VERSION = 1


def evaluate(folders: Sequence[Path], out: Path, masks: Path | None, overwrite: bool) -> None:
    figures, page = out / "metrics.json", out / "report.html"
    for path in (figures, page):
        if path.exists() and not overwrite:
            raise GazeError(f"{path} exists: choose another --out, or pass --overwrite")
    short = [folder.resolve().name for folder in folders]
    names = short if len(set(short)) == len(short) else list(map(str, folders))
    metrics, drawn, parameters, notes = {}, {}, {}, []
    for name, folder in zip(names, folders, strict=True):
        run = read_run(folder)
        metrics[name] = _plain(run_metrics(run) | {"segmentation": _accuracy(folder, run, masks)})
        drawn[name], parameters[name] = samples(run), run.description["parameters"]
        if not run.description["complete"]:
            notes.append(f"{name} did not run to its end.")
    if not any(run["segmentation"] for run in metrics.values()):
        notes.append("Segmentation accuracy needs true masks: in the bag, or from --masks.")
    html = comparison_page(metrics, drawn, parameters, notes)
    out.mkdir(parents=True, exist_ok=True)
    figures.write_text(json.dumps({"format_version": FORMAT_VERSION, "runs": metrics}, indent=2))
    page.write_text(html, encoding="utf-8")
    say("\n".join([*notes, f"the report is {page}"]))


def _accuracy(folder: Path, run: RunTables, masks: Path | None) -> dict[str, float] | None:
    """The mean over clips."""
    clips = list(filter(None, map(segmentation_accuracy, maps_with_truth(folder, run, masks))))
    return pd.DataFrame(clips).mean().to_dict() if clips else None


def _plain(value: Any) -> Any:
    """What JSON can hold: no NumPy numbers, and null for NaN."""
    if isinstance(value, dict):
        return {key: _plain(entry) for key, entry in value.items()}
    if isinstance(value, list):
        return list(map(_plain, value))
    if isinstance(value, float | np.floating):
        return round(float(value), 5) if math.isfinite(value) else None
    return value.item() if isinstance(value, np.generic) else value
