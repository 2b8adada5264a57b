"""One clip's share of a run's folder: its rows, maps and drawings."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING, Any

import cv2

from aicon_gaze.analysis.frame_summary import FrameSummary
from aicon_gaze.analysis.scanpath import FoveationRow, Scanpath
from aicon_gaze.analysis.search_summary import SearchSummary
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.interrupts import uninterrupted
from aicon_gaze.io.images import write_png
from aicon_gaze.io.results import Results, map_path, scanpath_path, video_path
from aicon_gaze.io.video import VideoWriter
from aicon_gaze.viz.overlay import Overlay
from aicon_gaze.viz.scanpath_picture import draw_scanpaths

if TYPE_CHECKING:  # a live graph needs no pandas, and starts sooner without
    import pandas as pd

_MAPS = {"labels": "objects", "uncertainty": "uncertainty", "saliency": "saliency"}


class ClipResults:
    """Closing it keeps what it has, however the clip ended."""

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
        picture = self._overlay.draw(observers) if self._results.render else None
        self.add_drawn(observers, picture)
        if picture is not None and self._is_still:
            self._still = observers[0]["frame"].pixels
        return picture

    def add_drawn(self, observers: Sequence[Mapping[str, Any]], picture: Array | None) -> None:
        """For a caller that draws by itself."""
        self._add_rows(observers)
        if picture is not None:
            self._add_picture(observers[0]["flow"].stamp_ns, picture)
        # The table goes by observer, and a still's foveations are drawn at its end.
        if not self._is_still:
            ended = self._observers[0][0].foveations
            self._write_foveations(1, ended)
            ended.clear()
        self._results.checkpoint()

    def _add_rows(self, observers: Sequence[Mapping[str, Any]]) -> None:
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

    def _add_picture(self, stamp_ns: int, picture: Array) -> None:
        path = video_path(self._results.folder, self._name)
        self._results.files.add(path.name)
        self._video = self._video or VideoWriter(path, picture.shape[1::-1])
        self._video.write(stamp_ns, picture)

    def _save_map(self, name: str, frame: int, values: Array) -> None:
        self._results.files.add("maps")
        stored = values if name == "labels" else cv2.convertScaleAbs(values, alpha=255)
        write_png(map_path(self._results.folder, self._name, name, frame), stored)

    def _write_foveations(self, observer: int, rows: list[FoveationRow]) -> None:
        for row in rows:
            self._results.write_row("foveations.csv", self._name, observer, row)

    @uninterrupted()
    def close(self) -> None:
        paths = [scanpath.finish() for scanpath, _ in self._observers]
        for number, rows in enumerate(paths, start=1):
            self._write_foveations(number, rows)
        if self._searches:
            searches = [{"observer": n, **asdict(found)} for n, found in self._searches.items()]
            self._results.clips[self._name]["search"] = searches
        if self._video:
            self._video.close()
        if self._still is not None:
            self._save_scanpaths(self._still, paths)

    def _save_scanpaths(self, pixels: Array, paths: Sequence[list[FoveationRow]]) -> None:
        import pandas as pd

        model = [pd.DataFrame(rows, columns=FoveationRow._fields) for rows in paths]
        path = scanpath_path(self._results.folder, self._name)
        self._results.files.add(path.name)
        picture = draw_scanpaths(pixels, model, self._humans)
        write_png(path, cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
