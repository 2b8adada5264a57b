"""`aicon-gaze evaluate`: runs side by side, or scanpaths against human observers."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import pandas as pd

from aicon_gaze.analysis.accuracy import segmentation_accuracy
from aicon_gaze.analysis.evaluation.categories import category_figures
from aicon_gaze.analysis.run_metrics import RunTables, run_metrics, samples
from aicon_gaze.cli.console import say
from aicon_gaze.io.evaluation_files import REPORT, check_out, write_evaluation, write_files
from aicon_gaze.io.scanpath_tables import read_scanpaths
from aicon_gaze.io.stored_runs import maps_with_truth, read_run
from aicon_gaze.viz.report import comparison_page


def evaluate(
    inputs: Sequence[Path],
    out: Path,
    human: Path | None,
    clips: Path | None,
    masks: Path | None,
    paper_definitions: bool,
    overwrite: bool,
) -> None:
    check_out(out, overwrite)
    named = _named(inputs)
    if human or clips or paper_definitions or any(path.is_file() for path in inputs):
        loaded = read_scanpaths(list(named.values()), human, clips, masks, paper_definitions)
        models = dict(zip(named, loaded.models, strict=True))
        notes = write_evaluation(
            out, models, loaded.humans, notes=loaded.notes, paper_definitions=paper_definitions
        )["notes"]
    else:
        notes = _runs_side_by_side(named, out, masks)
    say("\n".join([*notes, f"the report is {out / REPORT}"]))


def _named(inputs: Sequence[Path]) -> dict[str, Path]:
    """By the shortest names that differ. A foveations.csv is called after its folder."""
    stems = [path.resolve().name.removesuffix(".gz").removesuffix(".csv") for path in inputs]
    short = [
        path.resolve().parent.name if stem == "foveations" else stem
        for path, stem in zip(inputs, stems, strict=True)
    ]
    names = short if len(set(short)) == len(short) else map(str, inputs)
    return dict(zip(names, inputs, strict=True))


def _runs_side_by_side(folders: dict[str, Path], out: Path, masks: Path | None) -> list[str]:
    metrics, drawn, parameters = {}, {}, {}
    notes: list[str] = []
    for name, folder in folders.items():
        run = read_run(folder)
        metrics[name] = run_metrics(run) | {"segmentation": _accuracy(folder, run, masks, notes)}
        if masks:
            (labelled,) = read_scanpaths([folder], masks=masks).models
            metrics[name] |= category_figures(labelled.foveations)
        drawn[name], parameters[name] = samples(run), run.description["parameters"]
        if not run.description["complete"]:
            notes.append(f"{name} did not run to its end.")
    if not any(run["segmentation"] for run in metrics.values()):
        notes.append("Segmentation accuracy needs true masks: in the bag, or from --masks.")
    write_files(out, {"runs": metrics}, comparison_page(metrics, drawn, parameters, notes))
    return notes


def _accuracy(
    folder: Path, run: RunTables, masks: Path | None, notes: list[str]
) -> dict[str, Any] | None:
    """The mean over clips."""
    pairs = maps_with_truth(folder, run, masks, notes)
    clips = list(filter(None, map(segmentation_accuracy, pairs)))
    return pd.DataFrame(clips).mean().to_dict() if clips else None
