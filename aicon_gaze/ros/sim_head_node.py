"""The simulated head as a driver and a camera."""

from pathlib import Path
from typing import Any

from sensor_msgs.msg import Image, JointState

from aicon_gaze.core.clock import nanoseconds
from aicon_gaze.graph.threads import keep_libraries_single_threaded
from aicon_gaze.head.profile import load_profile
from aicon_gaze.head.simulated import FRAME_RATE_HZ, SimulatedHead
from aicon_gaze.io.worlds import open_world
from aicon_gaze.ros.head_messages import COMMAND_TYPES, command_of, driver_topic
from aicon_gaze.ros.messages import header, image_message
from aicon_gaze.ros.settings import SimHeadSettings
from aicon_gaze.ros.source_node import OPTICAL_FRAME, SourceNode


class SimHeadNode(SourceNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        settings = self.declare(SimHeadSettings)
        self._profile = profile = load_profile(settings.head)
        keep_libraries_single_threaded()
        self._world = open_world(Path(settings.world) if settings.world else None, settings.seed)
        self._fov_deg = settings.fov_deg
        SimulatedHead(profile, self._world, self._fov_deg).look()
        self._head: SimulatedHead | None = None
        self._report_s = self._frame_s = 0.0
        joints, commands = (
            driver_topic(topic, is_simulated=True)
            for topic in (profile.joint_states_topic, profile.command_topic)
        )
        self._reports = self.create_publisher(JointState, joints, 10)
        self._masks = self.create_publisher(Image, "sim/masks", 30)
        self.listen(COMMAND_TYPES[profile.command_type], commands, self._take, 10)

    def _take(self, message: Any) -> None:
        if self._head:
            self._head.take(command_of(message), self.now_ns())

    def play(self, elapsed_s: float) -> float:
        if self._head is None:
            self._head = SimulatedHead(self._profile, self._world, self._fov_deg, self.start_ns)
        head, stamp_ns = self._head, self.start_ns + nanoseconds(elapsed_s)
        head.advance(stamp_ns)
        if elapsed_s >= self._report_s:
            self._report_s = _next_tick(elapsed_s, self._profile.joint_states_hz)
            report = JointState(
                header=header(stamp_ns, ""),
                name=self._profile.joints,
                position=head.position.tolist(),
                velocity=head.velocity.tolist(),
            )
            self._reports.publish(report)
        if elapsed_s >= self._frame_s:
            self._frame_s = _next_tick(elapsed_s, FRAME_RATE_HZ)
            sight = head.look()
            self.publish_frame(stamp_ns, sight.pixels, head.camera)
            if sight.masks is not None and self._masks.get_subscription_count():
                masks = image_message(header(stamp_ns, OPTICAL_FRAME), sight.masks, "mono8")
                self._masks.publish(masks)
        return min(self._report_s, self._frame_s)


def _next_tick(elapsed_s: float, rate_hz: float) -> float:
    """Ticks that a slow machine has missed are not made up for."""
    return (int(elapsed_s * rate_hz + 1e-6) + 1) / rate_hz
