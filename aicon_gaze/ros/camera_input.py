"""Frames from a camera's topics."""

import time
from collections.abc import Callable
from typing import Any

import numpy as np
from rclpy.qos import QoSProfile, ReliabilityPolicy, qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo, CompressedImage, Image

from aicon_gaze.core.arrays import size_of
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame
from aicon_gaze.head.joints import JointHistory
from aicon_gaze.head.profile import NO_HEAD, load_profile
from aicon_gaze.io.camera_messages import calibrated_camera, decode_picture, stamp_of
from aicon_gaze.ros.joint_input import listen_to_joints
from aicon_gaze.ros.node import GazeNode
from aicon_gaze.ros.settings import CameraSettings, HeadSettings

_SILENT_S = 2.0
_FIRST_JOINTS_S = 1.0


class ImageSubscription:
    """Follows the camera: raw if it offers that, else compressed, and with its own reliability.

    A reliable subscriber gets nothing from a best-effort camera, and a best-effort one loses large
    images even on one host, so neither suits every camera.
    """

    def __init__(
        self,
        node: GazeNode,
        take: Callable[[Any], None],
        reliability: str,
        depth: int = 1,
        wakes: bool = True,
    ) -> None:
        self._node, self._take, self._reliability, self._depth = node, take, reliability, depth
        self._wakes = wakes
        self.topic = node.resolve_topic_name("image_raw")
        self._choice: tuple[type, str, ReliabilityPolicy] | None = None
        self._subscription = None
        self._follow_camera()
        node.every(0.25, self._follow_camera)

    def _follow_camera(self) -> None:
        for kind, topic in ((Image, self.topic), (CompressedImage, f"{self.topic}/compressed")):
            if publishers := self._node.get_publishers_info_by_topic(topic):
                offered = {publisher.qos_profile.reliability for publisher in publishers}
                self._subscribe(kind, topic, offered == {ReliabilityPolicy.RELIABLE})
                return
        if self._choice is None:  # a lazy camera waits for a subscriber
            self._subscribe(Image, self.topic, offers_reliable=False)

    def _subscribe(self, kind: type, topic: str, offers_reliable: bool) -> None:
        reliable = (
            offers_reliable if self._reliability == "auto" else self._reliability == "reliable"
        )
        policy = ReliabilityPolicy.RELIABLE if reliable else ReliabilityPolicy.BEST_EFFORT
        if (kind, topic, policy) == self._choice:
            return
        self._choice = kind, topic, policy
        if self._subscription is not None:
            self._node.stop_listening(self._subscription)
        qos = QoSProfile(depth=self._depth, reliability=policy)
        self._subscription = self._node.listen(kind, topic, self._take, qos, self._wakes)


class CameraInput:
    """Keeps the newest image, and decodes only that."""

    def __init__(self, node: GazeNode) -> None:
        self._node = node
        self._settings = node.declare(CameraSettings)
        self._image: Any = None
        self._info: CameraInfo | None = None
        self._last_stamp_ns: int | None = None
        self._heard_s = time.monotonic()
        self._has_stated_assumption = False
        node.listen(
            CameraInfo, "camera_info", self._take_info, qos_profile_sensor_data, wakes=False
        )
        self._joints: JointHistory | None = None
        self._first_image_s: float | None = None
        if (mount := node.declare(HeadSettings)).head != NO_HEAD:
            profile = load_profile(mount.head)
            self._joints = JointHistory(profile)
            listen_to_joints(node, profile, mount.simulated, self._joints.add)
        self._images = ImageSubscription(node, self._take_image, self._settings.reliability)

    def _take_info(self, info: CameraInfo) -> None:
        self._info = info

    def _take_image(self, image: Any) -> None:
        self._node.counts["images"] += 1
        self._image, self._heard_s = image, time.monotonic()

    def newest(self) -> Frame | None:
        if self._first_image_s and self._settings.duration:
            self._node.is_done = time.monotonic() - self._first_image_s > self._settings.duration
        image, self._image = self._image, None
        if image is None or self._awaits_joints():
            return None
        stamp_ns = stamp_of(image) or self._node.now_ns()
        if stamp_ns == self._last_stamp_ns:
            self._node.warn(
                f"dropped an image on {self._images.topic}: its stamp is the last one's"
            )
            return None
        try:
            pixels = decode_picture(image)
        except GazeError as error:
            self._node.counts["malformed_messages"] += 1
            self._node.warn(f"dropped an image on {self._images.topic}: {error}")
            return None
        self._last_stamp_ns, self._node.frame_id = stamp_ns, image.header.frame_id
        rotation = np.eye(3) if self._joints is None else self._joints.rotation_at(stamp_ns)
        return Frame(stamp_ns, pixels, self._camera(size_of(pixels)), rotation)

    def _awaits_joints(self) -> bool:
        """Only briefly. Starting without them would make the first report look like a turn."""
        self._first_image_s = self._first_image_s or time.monotonic()
        is_missing = self._joints is not None and not self._joints
        return is_missing and time.monotonic() - self._first_image_s < _FIRST_JOINTS_S

    def _camera(self, size: tuple[int, int]) -> Camera:
        camera = calibrated_camera(self._info, size) if self._info else None
        if camera is None and not self._has_stated_assumption:
            self._has_stated_assumption = True
            self._node.warn(
                f"no calibration on {self._node.resolve_topic_name('camera_info')} yet: assuming "
                f"a field of view of {self._settings.fov_deg:g} degrees (parameter fov_deg)"
            )
        return camera or Camera.describe(size, fov_deg=self._settings.fov_deg)

    def trouble(self) -> str:
        is_silent = time.monotonic() - self._heard_s > _SILENT_S
        return f"no images on {self._images.topic}" if is_silent else ""
