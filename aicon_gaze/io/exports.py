"""A run's scanpaths for MultiMatch, and as samples. docs/formats.md describes the files."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import pandas as pd

from aicon_gaze.analysis.dense_gaze import SimulatedScanpath
from aicon_gaze.io.output_files import write_csv
from aicon_gaze.io.tables import as_cell

_LONGEST_LABEL = 80


def clip_labels(clips: Iterable[str], refused: str) -> dict[str, str]:
    """Names for files, without what matches `refused`. No two differ by case alone."""
    labels, taken = {}, set()
    for clip in dict.fromkeys(clips):
        stem = re.sub(refused, "", unicodedata.normalize("NFKD", clip))[:_LONGEST_LABEL] or "clip"
        label, number = stem, 1
        while label.lower() in taken:
            number += 1
            label = f"{stem}{number}"
        taken.add(label.lower())
        labels[clip] = label
    return labels


def write_tsv(path: Path, table: pd.DataFrame, header: bool = True) -> None:
    """Compressed where the name ends in .gz."""
    packing = {"method": "gzip", "mtime": 0, "compresslevel": 6} if path.suffix == ".gz" else None
    table.to_csv(
        path, sep="\t", header=header, index=False, lineterminator="\n", compression=packing
    )


def write_multimatch(folder: Path, scanpaths: Sequence[SimulatedScanpath]) -> None:
    for path, scanpath in _a_file_each(folder, scanpaths):
        rows = scanpath.foveations
        seconds = (rows.duration_ms / 1000).round(6)
        write_tsv(
            path, pd.DataFrame({"start_x": rows.x_px, "start_y": rows.y_px, "duration": seconds})
        )


def write_samples(folder: Path, scanpaths: Sequence[SimulatedScanpath]) -> None:
    with (folder / "samples.csv").open("w", newline="", encoding="utf-8") as file:
        for path, scanpath in _a_file_each(folder / "remodnav", scanpaths):
            samples = scanpath.samples()
            write_tsv(path, samples[["x_px", "y_px"]], header=False)
            samples.insert(0, "clip", as_cell(scanpath.clip))
            samples.insert(1, "observer", scanpath.observer)
            samples["px_per_deg"] = scanpath.px_per_deg
            samples.to_csv(file, header=scanpath is scanpaths[0], index=False, lineterminator="\n")


def _a_file_each(
    folder: Path, scanpaths: Sequence[SimulatedScanpath]
) -> Iterator[tuple[Path, SimulatedScanpath]]:
    """Name the files, and list them with what the tools ask for beside them."""
    labels = clip_labels(
        (scanpath.clip for scanpath in scanpaths), r"^[^A-Za-z0-9]+|[^A-Za-z0-9_-]"
    )
    files = {f"{labels[each.clip]}_{each.observer}.tsv": each for each in scanpaths}
    folder.mkdir(exist_ok=True)
    write_csv(
        folder / "scanpaths.csv",
        ("file", "clip", "observer", "width", "height", "px_per_deg"),
        ((name, s.clip, s.observer, *s.camera.size, s.px_per_deg) for name, s in files.items()),
    )
    return ((folder / name, scanpath) for name, scanpath in files.items())
