"""The drawing in Rerun, with time series and the head's pose."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any
from uuid import uuid4

import cv2
import numpy as np

from aicon_gaze.analysis.frame_summary import FrameSummary
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.clock import PAPER_STEP_S, nanoseconds, seconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Flow
from aicon_gaze.io.rerun_window import RerunWindow, require_rerun
from aicon_gaze.viz.overlay import Overlay
from aicon_gaze.viz.pen import WHITE, colour_of

_JPEG_QUALITY = 85
_PLOTS = {
    "Direction, degrees": ("gaze_left_deg", "gaze_up_deg", "view_left_deg", "view_up_deg"),
    "Evidence and uncertainty": ("highest_evidence", "uncertainty"),
    "Objects": ("objects", "new_objects"),
}
_PLOTTED_S = 10


def check_view(window: bool, file: Path | None, overwrite: bool = False) -> None:
    require_rerun(window)
    if file and (file.is_dir() or (file.exists() and not overwrite)):
        raise GazeError(f"{file} exists: choose another --rrd, or pass --overwrite")


class RerunView:
    """One recording, in a window, an .rrd file or both. Clips follow each other on its timeline."""

    def __init__(
        self, window: bool = True, file: Path | None = None, overwrite: bool = False
    ) -> None:
        check_view(window, file, overwrite)
        import rerun as rr

        self._rr: Any = rr
        self._window = RerunWindow() if window else None
        sinks: list[Any] = [rr.GrpcSink(self._window.url)] if self._window else []
        self._has_file = file is not None
        self._stream = rr.RecordingStream("aicon_gaze", recording_id=uuid4())
        try:
            if file:
                file.parent.mkdir(parents=True, exist_ok=True)
                sinks.append(rr.FileSink(file))
            self._stream.set_sinks(*sinks, default_blueprint=_blueprint())
        except (OSError, RuntimeError) as error:
            raise GazeError(f"cannot write {file}: {error}") from error
        self._stream.log("world", rr.ViewCoordinates.RDF, static=True)
        for names in _PLOTS.values():
            for number, name in enumerate(names):
                style = rr.SeriesLines(colors=colour_of(number), names=name)
                self._stream.log(f"series/{name}", style, static=True)
        self._last: Flow | None = None
        self._time_ns = 0
        self.start_clip()

    @property
    def is_watched(self) -> bool:
        return self._has_file or bool(self._window and self._window.is_open)

    def start_clip(self, overlay: Overlay | None = None) -> None:
        """`overlay` draws the frames that come without a picture."""
        self._overlay, self._summary = overlay or Overlay(), FrameSummary()

    def add(self, observers: Sequence[Mapping[str, Any]], picture: Array | None = None) -> None:
        """Take each observer's signals for the next frame, and its drawing if there is one."""
        if self.is_watched:
            self.show(observers[0], self._overlay.draw(observers) if picture is None else picture)

    def show(self, signals: Mapping[str, Any], picture: Array | None) -> None:
        """Like `add`, but it never draws."""
        rr, log, flow = self._rr, self._stream.log, signals["flow"]
        if self._last and flow.follows(self._last):
            self._time_ns += flow.stamp_ns - self._last.stamp_ns
        elif self._last:
            self._time_ns += nanoseconds(PAPER_STEP_S)
        self._last = flow
        self._stream.set_time("time", duration=seconds(self._time_ns))
        if picture is not None:
            bgr = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR)
            jpeg = cv2.imencode(".jpg", bgr, [cv2.IMWRITE_JPEG_QUALITY, _JPEG_QUALITY])[1]
            log("overlay", rr.EncodedImage(contents=jpeg.tobytes(), media_type="image/jpeg"))
        camera = flow.camera
        lens = rr.Pinhole(
            image_from_camera=camera.matrix, resolution=camera.size, image_plane_distance=0.6
        )
        log("world/head", rr.Transform3D(mat3x3=flow.rotation))
        log("world/head/camera", lens)
        if "gaze" not in signals:
            return
        log("world/head/gaze", rr.Arrows3D(vectors=[signals["gaze"].ray], colors=WHITE))
        values = self._summary.add(0, 0, signals)._asdict()
        if "evidence" in signals:
            highest = np.max(signals["evidence"].level, initial=0)
            values["highest_evidence"] = 1 if "saccades" in signals else highest
        for names in _PLOTS.values():
            for name in names:
                if values.get(name) is not None:
                    log(f"series/{name}", rr.Scalars(values[name]))

    def close(self) -> None:
        self._stream.disconnect()


def _blueprint() -> Any:
    import rerun.blueprint as rrb

    recent = rrb.TimeRange(
        start=rrb.TimeRangeBoundary.cursor_relative(seconds=-_PLOTTED_S),
        end=rrb.TimeRangeBoundary.cursor_relative(seconds=0),
    )
    plots = [
        rrb.TimeSeriesView(
            name=title,
            contents=[f"/series/{name}" for name in names],
            axis_x=rrb.TimeAxis(view_range=recent),
        )
        for title, names in _PLOTS.items()
    ]
    eye = rrb.EyeControls3D(position=(0, -1.4, -1.1), look_target=(0, 0, 0.2))
    head = rrb.Spatial3DView(name="Head and gaze", origin="world", eye_controls=eye)
    drawing = rrb.Spatial2DView(name="Why it looks there", origin="overlay")
    views = rrb.Horizontal(drawing, rrb.Vertical(head, *plots), column_shares=[7, 3])
    return rrb.Blueprint(views, collapse_panels=True)
