"""Reading a run's folder back, and pairing its object maps with true masks."""

import json
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from aicon_gaze.analysis.run_metrics import RunTables
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError
from aicon_gaze.io.bags.camera import BagCamera
from aicon_gaze.io.frames import Viewing
from aicon_gaze.io.images import frame_files, read_labels
from aicon_gaze.io.masks import mask_folder
from aicon_gaze.io.results import FORMAT_VERSION, TABLES, map_path
from aicon_gaze.io.tables import from_cell

_KINDS = {"observer": int, "frame": int, "object_id": int, "state": str}


def read_run(folder: Path) -> RunTables:
    description, names = read_description(folder), ("gaze.csv", "foveations.csv", "frames.csv")
    return RunTables(description, *(read_own_table(folder / name) for name in names))


def read_description(folder: Path) -> dict[str, Any]:
    try:
        description = json.loads((folder / "run.json").read_bytes())
        version = description["format_version"]
    except (OSError, ValueError, KeyError, TypeError) as error:
        raise GazeError(
            f"{folder} is not the --out of a run: it has no readable run.json"
        ) from error
    if version != FORMAT_VERSION:
        raise GazeError(f"{folder} has format {version}, which needs a newer aicon_gaze")
    if not description.get("clips"):
        raise GazeError(f"the run in {folder} was killed, or is still going")
    return description


def read_own_table(path: Path) -> pd.DataFrame:
    kinds = {name: _KINDS.get(name, float) for name in ("observer", *TABLES[path.name])}
    try:
        table = pd.read_csv(
            path,
            usecols=["clip", *kinds],
            dtype=kinds,
            converters={"clip": from_cell},
            keep_default_na=False,  # a clip may be called NA or None
            na_values=[""],
        )
    except (OSError, ValueError) as error:
        raise GazeError(f"{path} is not as the run wrote it: {error}") from error
    return table.astype({"clip": str})


def maps_with_truth(
    folder: Path, run: RunTables, masks: Path | None, notes: list[str]
) -> Iterator[Iterator[tuple[Array, Array]]]:
    """For each clip that has true masks, its object maps paired with them."""
    for clip, details in run.description["clips"].items():
        frames = run.frames[(run.frames["clip"] == clip) & (run.frames.observer == 1)]
        if masks is not None:
            truths = _from_folder(masks, clip, run)
        elif details.get("masks_bag"):
            truths = _until_damage(_from_bag(folder, details, frames), notes)
        else:
            continue
        if not map_path(folder, clip, "labels", 0).parent.is_dir():
            raise GazeError(
                f"{folder} has no object maps of {clip}: run it again with --save-maps, "
                f"or evaluate {folder / 'foveations.csv'} for the scanpaths alone"
            )
        paths = ((map_path(folder, clip, "labels", frame), truth) for frame, truth in truths)
        yield ((read_labels(path), truth) for path, truth in paths if path.exists())


def check_no_frames_dropped(description: Mapping[str, Any]) -> None:
    if description.get("live", {}).get("dropped_frames"):
        clips = ", ".join(description["clips"])
        raise GazeError(
            f"the live run of {clips} dropped frames, so a folder of masks does not fit"
        )


def _from_folder(masks: Path, clip: str, run: RunTables) -> Iterator[tuple[int, Array]]:
    check_no_frames_dropped(run.description)
    own = mask_folder(masks, clip, is_alone=len(run.description["clips"]) == 1)
    if not own.is_dir():
        raise GazeError(f"the masks of {clip} should be in the folder {own}")
    files, details = frame_files(own), run.description["clips"][clip]
    if len(files) < details["frames"]:
        raise GazeError(f"{own} has {len(files)} masks, but {clip} has {details['frames']} frames")
    return enumerate(map(read_labels, files[: details["frames"]]))


def _from_bag(
    folder: Path, details: dict[str, Any], frames: pd.DataFrame
) -> Iterator[tuple[int, Array]]:
    path = Path(details["masks_bag"])
    path = path if path.exists() else folder / path.name  # a recording moves with its run
    if not path.exists():
        raise GazeError(f"the bag {details['masks_bag']} with the true masks is no longer there")
    return _matched(BagCamera(path, details.get("topic", ""), head="none"), details, frames)


def _matched(
    camera: BagCamera, details: dict[str, Any], frames: pd.DataFrame
) -> Iterator[tuple[int, Array]]:
    """Frames are matched by their time, because a live run may have dropped some."""
    frame_at = dict(zip(np.rint(frames.time_ms * 1000).tolist(), frames.frame, strict=True))
    first_ns = details["first_stamp_ns"]
    for shot in camera.shots(Viewing(fps=details.get("fps")), with_masks=True):
        time_us = np.rint(round((shot.frame.stamp_ns - first_ns) / 1e6, 3) * 1000)
        if shot.masks is not None and time_us in frame_at:
            yield frame_at.pop(time_us), shot.masks
        if not frame_at:
            return


def _until_damage(
    truths: Iterator[tuple[int, Array]], notes: list[str]
) -> Iterator[tuple[int, Array]]:
    try:
        yield from truths
    except GazeError as error:
        notes.append(f"Some true masks are missing: {error}.")
