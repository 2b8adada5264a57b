"""What the nodes that stand in for a camera share: waiting for the graph, pacing and ending."""

import time

from sensor_msgs.msg import CameraInfo, Image

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.ros.messages import camera_info, header, image_message
from aicon_gaze.ros.node import GazeNode
from aicon_gaze.ros.settings import SourceSettings

OPTICAL_FRAME = "camera_optical_frame"
LATE_S = 0.2
"""A source that falls further behind plays slower, rather than with ever older stamps."""
_SETTLE_S = 0.3
"""For subscribers to follow the camera's QoS before the first frame, and to finish the last."""


class SourceNode(GazeNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        settings = self.declare(SourceSettings)
        self._duration_s = settings.duration
        self._awaited = {name.strip() for name in settings.wait_for.split(",") if name.strip()}
        self._images = self.create_publisher(Image, "image_raw", 2)
        self._infos = self.create_publisher(CameraInfo, "camera_info", 2)
        self._start_s: float | None = None
        self._next_s = 0.0
        self.start_ns = 0
        """The first frame's stamp."""

    def play(self, elapsed_s: float) -> float:
        """Publish what is due, and return the time since the start at which more will be."""
        raise NotImplementedError

    def publish_frame(self, stamp_ns: int, pixels: Array, camera: Camera) -> None:
        head = header(stamp_ns, OPTICAL_FRAME)
        self._infos.publish(camera_info(head, camera))
        self._images.publish(image_message(head, pixels, "rgb8"))
        self.counts["frames"] += 1

    def end_at(self, elapsed_s: float) -> None:
        self._duration_s = min(self._duration_s or elapsed_s, elapsed_s)

    def work(self) -> None:
        if self._awaited - self.ready_nodes:
            return
        if self._start_s is None:
            self._start_s = time.monotonic() + _SETTLE_S
            self.start_ns = self.now_ns() + nanoseconds(_SETTLE_S)
            self.get_logger().info("all nodes are ready")
        elapsed_s = time.monotonic() - self._start_s
        if self._duration_s and self._next_s >= self._duration_s:
            self.is_done = elapsed_s > self._duration_s + _SETTLE_S
        elif elapsed_s >= self._next_s:
            self._next_s = self.play(elapsed_s)

    def idle_s(self) -> float:
        if self._start_s is None or 0 < self._duration_s <= self._next_s:
            return 0.05
        return min(max(self._start_s + self._next_s - time.monotonic(), 0), 0.2)
