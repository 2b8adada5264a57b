"""Records the graph's inputs and outputs as a bag."""

import time
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import CameraInfo, Image, JointState

from aicon_gaze.core.errors import GazeError
from aicon_gaze.head.profile import NO_HEAD, load_profile
from aicon_gaze.io.bags.camera import MASKS_TOPIC, RECORDED_MAPS
from aicon_gaze.io.bags.writer import BagWriter
from aicon_gaze.ros.head_messages import COMMAND_TYPES, driver_topic
from aicon_gaze.ros.image_subscription import ImageSubscription
from aicon_gaze.ros.node import ANY_DRIVER_QOS, GazeNode
from aicon_gaze.ros.settings import BagRecorderSettings, HeadSettings
from aicon_gaze.ros.topics import CHANNELS

_DEPTH = 100


class BagRecorderNode(GazeNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        settings, mount = self.declare(BagRecorderSettings), self.declare(HeadSettings)
        self._folder = Path(settings.bag)
        if self._folder.exists():
            raise GazeError(f"the parameter bag must name a new folder, not {self._folder}")
        self._writer: BagWriter | None = None
        self._arrived: list[tuple[int, str, type, bytes]] = []
        topics: dict[str, type] = {MASKS_TOPIC: Image, "/diagnostics": DiagnosticArray}
        for signal in ("gaze", "gaze_state", "saccades"):
            topics |= CHANNELS[signal].topics
        topics |= dict.fromkeys(RECORDED_MAPS if settings.maps else (), Image)
        if mount.head != NO_HEAD:
            profile = load_profile(mount.head)
            commands = driver_topic(profile.command_topic, mount.simulated)
            topics[commands] = COMMAND_TYPES[profile.command_type]
            joints = driver_topic(profile.joint_states_topic, mount.simulated)
            self._record(JointState, joints, ANY_DRIVER_QOS)
        for topic, kind in topics.items():
            self._record(kind, topic, _DEPTH)
        self._record(CameraInfo, "camera_info", ANY_DRIVER_QOS)
        ImageSubscription(self, self._record, depth=_DEPTH)

    def _record(self, kind: type, topic: str, qos: Any) -> Any:
        name = self.resolve_topic_name(topic)

        def take(serialised: bytes) -> None:
            self._arrived.append((time.time_ns(), name, kind, serialised))

        return self.listen(kind, topic, take, qos, raw=True)

    def work(self) -> None:
        arrived, self._arrived = self._arrived, []
        for logged_ns, topic, kind, serialised in arrived:
            if self._writer is None and kind is DiagnosticArray:
                continue  # the bag begins with the data
            self._writer = self._writer or BagWriter(self._folder)
            package = kind.__module__.partition(".")[0]
            self._writer.write(topic, f"{package}/msg/{kind.__name__}", logged_ns, serialised)
            self.counts["messages"] += 1

    def finish(self) -> None:
        self.work()
        if self._writer:
            self._writer.close()
            self.get_logger().info(f"the bag is {self._folder}")
