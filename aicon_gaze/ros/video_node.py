"""A video file as a camera."""

from pathlib import Path

from aicon_gaze.core.clock import nanoseconds, seconds
from aicon_gaze.io.clips import Clip, looped
from aicon_gaze.io.frames import Viewing
from aicon_gaze.ros.settings import VideoSettings
from aicon_gaze.ros.source_node import LATE_S, SourceNode


class VideoNode(SourceNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        settings = self.declare(VideoSettings)
        self._frames = looped(Clip(name, Path(settings.video), Viewing(fov_deg=settings.fov_deg)))
        self._due_ns = 0
        _, self._frame = next(self._frames)

    def play(self, elapsed_s: float) -> float:
        self._due_ns = max(self._due_ns, nanoseconds(elapsed_s - LATE_S))
        self.publish_frame(self.start_ns + self._due_ns, self._frame.pixels, self._frame.camera)
        interval_ns, self._frame = next(self._frames)
        self._due_ns += interval_ns
        return seconds(self._due_ns)
