"""The output folder of a run. docs/offline.md describes its files."""

from __future__ import annotations

import csv
import json
import platform
import shutil
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from dataclasses import asdict
from importlib.metadata import version
from pathlib import Path
from typing import TYPE_CHECKING, Any

import cv2

from aicon_gaze.analysis.frame_summary import FrameRow, FrameSummary
from aicon_gaze.analysis.scanpath import FoveationRow, GazeRow, Scanpath
from aicon_gaze.analysis.search_summary import SearchSummary
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.interrupts import uninterrupted
from aicon_gaze.io.images import write_png
from aicon_gaze.io.output_files import write_json
from aicon_gaze.io.tables import as_cell
from aicon_gaze.io.video import VideoWriter
from aicon_gaze.viz.overlay import Overlay
from aicon_gaze.viz.scanpath_picture import draw_scanpaths

if TYPE_CHECKING:  # a live graph needs no pandas, and starts sooner without
    import pandas as pd

FORMAT_VERSION = 1
TABLES = {
    "gaze.csv": GazeRow._fields,
    "foveations.csv": FoveationRow._fields,
    "frames.csv": FrameRow._fields,
}
"""Their columns after clip and observer."""
_MAPS = {"labels": "objects", "uncertainty": "uncertainty", "saliency": "saliency"}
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
    """Writes as the frames come. The folder is touched only once there is a first result."""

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

    def write_row(self, table: str, clip: str, observer: int, row: Sequence[Any]) -> None:
        if not self._tables:
            self._create()
        self._tables[table].writerow([as_cell(clip), observer, *row])

    def _create(self) -> None:
        for path in self._replaced:
            shutil.rmtree(path) if path.is_dir() else path.unlink()
        self.folder.mkdir(parents=True, exist_ok=True)
        for name, columns in TABLES.items():
            file = (self.folder / name).open("x", newline="", encoding="utf-8")
            self._tables[name] = csv.writer(self._files.enter_context(file), lineterminator="\n")
            self._tables[name].writerow(["clip", "observer", *columns])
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
        versions = {name: version(name) for name in _LIBRARIES}
        content = {
            "format_version": FORMAT_VERSION,
            **self._description,
            "versions": versions | {"opencv": cv2.__version__, "python": platform.python_version()},
            "frames": sum(clip["frames"] for clip in self.clips.values()),
            "grid": next((clip["grid"] for clip in self.clips.values()), None),
            **outcome,
            "files": sorted(self.files),
            "clips": self.clips,
        }
        write_json(self.folder / "run.json", content)


def _found(clip: str, search: Mapping[str, Any]) -> str:
    if search["first_ms"] is None:
        return f"{clip}: the target was not found"
    share = search["frames_on_target"] / search["frames_since"]
    return f"{clip}: target foveated at {search['first_ms']:.0f} ms, then {share:.0%} of the time"


class ClipResults:
    """One clip's share of the results. Closing it keeps what it has, however the clip ended."""

    def __init__(
        self,
        results: Results,
        name: str,
        observers: int,
        has_head: bool = False,
        *,
        humans: pd.DataFrame | None = None,
        is_still: bool = False,
        **details: Any,
    ) -> None:
        """`humans` are people's foveations on this clip, to be drawn beside the model's.

        With the detail `masks_bag`, object maps are saved for scoring against its masks.
        """
        self._results = results
        self._name = name
        self._details = details
        self._observers = [(Scanpath(), FrameSummary()) for _ in range(observers)]
        self._searches: dict[int, SearchSummary] = {}
        self._maps = (
            list(_MAPS) if results.save_maps else ["labels"] * bool(details.get("masks_bag"))
        )
        self._overlay = Overlay(has_head, humans)
        self._humans, self._is_still = humans, is_still
        self._still: Array | None = None
        self._video: VideoWriter | None = None

    @uninterrupted()
    def add(self, observers: Sequence[Mapping[str, Any]]) -> Array | None:
        """Take each observer's signals for the next frame. Return its drawing, if it got one."""
        self.add_rows(observers)
        picture = self._overlay.draw(observers) if self._results.render else None
        if picture is not None:
            frame = observers[0]["frame"]
            self.add_picture(frame.stamp_ns, picture)
            self._still = frame.pixels if self._is_still else None
        return picture

    def add_rows(self, observers: Sequence[Mapping[str, Any]]) -> None:
        """Write tables and maps alone, for a caller that draws by itself."""
        results, first = self._results, observers[0]
        flow = first["flow"]
        for index, (scanpath, summary) in enumerate(self._observers):
            row = scanpath.add(flow.camera, observers[index])
            results.write_row("gaze.csv", self._name, index + 1, row)
            belief = summary.add(row.frame, row.time_ms, observers[index])
            results.write_row("frames.csv", self._name, index + 1, belief)
            if (on_target := observers[index]["gaze_state"].on_target) is not None:
                self._searches.setdefault(index + 1, SearchSummary()).add(row.time_ms, on_target)
        if not row.frame:
            results.clips[self._name] = {
                **self._details,
                "first_stamp_ns": flow.stamp_ns,
                "size": flow.camera.size,
                "grid": flow.grid.size,
                "fov_deg": round(flow.camera.fov_deg, 3),
            }
        results.clips[self._name]["frames"] = row.frame + 1
        for name in self._maps:
            if _MAPS[name] in first:
                self._save_map(name, row.frame, first[_MAPS[name]].values)

    def add_picture(self, stamp_ns: int, picture: Array) -> None:
        path = video_path(self._results.folder, self._name)
        self._results.files.add(path.name)
        self._video = self._video or VideoWriter(path, picture.shape[1::-1])
        self._video.write(stamp_ns, picture)

    def _save_map(self, name: str, frame: int, values: Array) -> None:
        self._results.files.add("maps")
        stored = values if name == "labels" else cv2.convertScaleAbs(values, alpha=255)
        write_png(map_path(self._results.folder, self._name, name, frame), stored)

    @uninterrupted()
    def close(self) -> None:
        for number, (scanpath, _) in enumerate(self._observers, start=1):
            for row in scanpath.finish():
                self._results.write_row("foveations.csv", self._name, number, row)
        if self._searches:
            searches = [{"observer": n, **asdict(found)} for n, found in self._searches.items()]
            self._results.clips[self._name]["search"] = searches
        if self._video:
            self._video.close()
        if self._still is not None:
            self._save_scanpaths(self._still)

    def _save_scanpaths(self, pixels: Array) -> None:
        import pandas as pd

        model = [
            pd.DataFrame(scanpath.foveations, columns=FoveationRow._fields)
            for scanpath, _ in self._observers
        ]
        path = scanpath_path(self._results.folder, self._name)
        self._results.files.add(path.name)
        picture = draw_scanpaths(pixels, model, self._humans)
        write_png(path, cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
