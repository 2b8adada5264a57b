"""The output folder of a run. docs/offline.md describes its files."""

import csv
import json
import platform
import shutil
import time
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import cache
from importlib.metadata import version
from pathlib import Path
from typing import Any

import cv2

from aicon_gaze.analysis.frame_summary import FrameRow
from aicon_gaze.analysis.scanpath import FoveationRow, GazeRow
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.interrupts import uninterrupted
from aicon_gaze.io.output_files import write_json
from aicon_gaze.io.tables import as_cell

FORMAT_VERSION = 1
TABLES = {
    "gaze.csv": GazeRow._fields,
    "foveations.csv": FoveationRow._fields,
    "frames.csv": FrameRow._fields,
}
"""Their columns after clip and observer."""
_CHECKPOINT_S = 5.0
_LIBRARIES = ("aicon_gaze", "numpy", "numba", "scipy", "torch", "av")


def video_path(folder: Path, clip: str) -> Path:
    return folder / f"{clip}.mp4"


def scanpath_path(folder: Path, clip: str) -> Path:
    return folder / f"{clip}_scanpath.png"


def map_path(folder: Path, clip: str, name: str, frame: int) -> Path:
    return folder / "maps" / clip / name / f"{frame:06}.png"


def check_folder(folder: Path, rendered: Sequence[str], overwrite: bool) -> list[Path]:
    """Refuse a folder that holds results, unless `overwrite`. Return what is then replaced.

    `rendered` names the clips that get a video.
    """
    if folder.exists() and not folder.is_dir():
        raise GazeError(f"--out {folder} is a file, not a folder")
    earlier = [folder / name for name in (*TABLES, "run.json") if (folder / name).exists()]
    own = _files_of_earlier_run(folder)
    drawn = [path(folder, clip) for clip in rendered for path in (video_path, scanpath_path)]
    for path in (folder / "maps", *drawn):
        if path.exists() and path not in own:
            raise GazeError(f"{path} exists and is not from an earlier run: choose another --out")
    if earlier and not overwrite:
        raise GazeError(
            f"{folder} already holds results ({earlier[0].name}): "
            "choose another --out, or pass --overwrite"
        )
    return sorted({*earlier, *own})


def _files_of_earlier_run(folder: Path) -> list[Path]:
    try:
        listed = json.loads((folder / "run.json").read_bytes())["files"]
        return [path for path in folder.iterdir() if path.name in listed]
    except (OSError, ValueError, KeyError, TypeError):
        return []


class Results:
    """Writes as the frames come, so that even a run that is killed leaves readable results.

    The folder is touched only once there is a first result.
    """

    def __init__(
        self,
        folder: Path,
        clips: Sequence[str],
        description: Mapping[str, Any],
        *,
        render: bool = False,
        save_maps: bool = False,
        overwrite: bool = False,
    ) -> None:
        self.folder, self.render, self.save_maps = folder, render, save_maps
        self.clips: dict[str, dict[str, Any]] = {}
        self.files = set(TABLES)
        """What this run has made, and a later one may replace."""
        self._replaced = check_folder(folder, clips if render else [], overwrite)
        self._description = description
        self._files = ExitStack()
        self._tables: dict[str, Any] = {}
        self._checkpoint_s = 0.0

    def write_row(self, table: str, clip: str, observer: int, row: Sequence[Any]) -> None:
        if not self._tables:
            self._create()
        self._tables[table].writerow([as_cell(clip), observer, *row])

    def _create(self) -> None:
        for path in self._replaced:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, columns in TABLES.items():
            file = (self.folder / name).open("x", buffering=1, newline="", encoding="utf-8")
            self._tables[name] = csv.writer(self._files.enter_context(file), lineterminator="\n")
            self._tables[name].writerow(["clip", "observer", *columns])
        self._describe({"complete": False})

    def checkpoint(self) -> None:
        """Bring run.json up to date, unless that was done a moment ago."""
        if time.monotonic() >= self._checkpoint_s:
            self._checkpoint_s = time.monotonic() + _CHECKPOINT_S
            self._describe({"complete": False})

    @uninterrupted()
    def close(self, **outcome: Any) -> None:
        self._files.close()
        if self._tables:
            self._describe(outcome)

    def summary(self) -> str:
        videos = [video_path(self.folder, clip) for clip in self.clips]
        shown = self.render and len(videos) == 1 and videos[0].exists()
        searches = [
            _found(name, clip["search"][0]) for name, clip in self.clips.items() if "search" in clip
        ]
        where = f"results are in {self.folder}" + (f"; the video is {videos[0]}" if shown else "")
        return "\n".join([*searches, where])

    def _describe(self, outcome: Mapping[str, Any]) -> None:
        content = {
            "format_version": FORMAT_VERSION,
            **self._description,
            "versions": _versions(),
            "frames": sum(clip["frames"] for clip in self.clips.values()),
            "grid": next((clip["grid"] for clip in self.clips.values()), None),
            **outcome,
            "files": sorted(self.files),
            "clips": self.clips,
        }
        write_json(self.folder / "run.json", content)


@cache
def _versions() -> dict[str, str]:
    versions = {name: version(name) for name in _LIBRARIES}
    return versions | {"opencv": cv2.__version__, "python": platform.python_version()}


def _found(clip: str, search: Mapping[str, Any]) -> str:
    if search["first_ms"] is None:
        return f"{clip}: the target was not found"
    share = search["frames_on_target"] / search["frames_since"]
    return f"{clip}: target foveated at {search['first_ms']:.0f} ms, then {share:.0%} of the time"
