"""Frames from a camera's topics."""

import time
from typing import Any

import numpy as np
from rclpy.qos import qos_profile_sensor_data
from sensor_msgs.msg import CameraInfo

from aicon_gaze.core.arrays import size_of
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame
from aicon_gaze.graph.throttle import Throttle
from aicon_gaze.head.joints import JointHistory
from aicon_gaze.head.profile import NO_HEAD, load_profile
from aicon_gaze.io.camera_messages import (
    calibrated_camera,
    calibration_doubts,
    decode_picture,
    stamp_of,
)
from aicon_gaze.ros.image_subscription import ImageSubscription
from aicon_gaze.ros.joint_input import listen_to_joints
from aicon_gaze.ros.node import GazeNode
from aicon_gaze.ros.settings import CameraSettings, HeadSettings

_SILENT_S = 2.0
_FIRST_JOINTS_S = 1.0
_STUCK_REPEATS = 5
_OUT_OF_ORDER_NS = 100_000_000


class CameraInput:
    """Keeps the newest image, and decodes only that."""

    def __init__(self, node: GazeNode, key_frame_interval_s: float) -> None:
        self._node = node
        self._settings = node.declare(CameraSettings)
        self._image: Any = None
        self._info: CameraInfo | None = None
        self._last_stamp_ns: int | None = None
        self._last_own_ns = self._repeats = 0
        self._heard_s = time.monotonic()
        self._stated: set[str] = set()
        self._throttle, self._unread = Throttle(key_frame_interval_s), 0
        self._follow_the_graph()
        node.listen(
            CameraInfo, "camera_info", self._take_info, qos_profile_sensor_data, wakes=False
        )
        self._joints: JointHistory | None = None
        self._first_image_s: float | None = None
        if (mount := node.declare(HeadSettings)).head != NO_HEAD:
            profile = load_profile(mount.head)
            self._joints = JointHistory(profile)
            listen_to_joints(node, profile, mount.simulated, self._joints.add)
        self._images = ImageSubscription(
            node,
            lambda kind, topic, qos: node.listen(kind, topic, self._take_image, qos),
            self._settings.reliability,
        )

    def _follow_the_graph(self) -> None:
        node, throttle = self._node, self._throttle
        node.read("gaze", lambda *_: throttle.take_gaze(), wakes=False)
        node.read("embedding", lambda _, key: throttle.take_embedding(key.stamp_ns), wakes=False)

    def _take_info(self, info: CameraInfo) -> None:
        self._info = info

    def _take_image(self, image: Any) -> None:
        self._node.counts["images"] += 1
        self._unread += 1
        self._image, self._heard_s = image, time.monotonic()

    def newest(self) -> Frame | None:
        if self._first_image_s and self._settings.duration:
            self._node.is_done = time.monotonic() - self._first_image_s > self._settings.duration
        image, self._image = self._image, None
        if image is None or self._awaits_joints():
            return None
        stamp_ns = self._stamp(image)
        if stamp_ns is None:
            return None
        unread, self._unread = self._unread, 0
        if not self._throttle.admits(stamp_ns, unread):
            self._node.counts["dropped_frames"] += 1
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

    def _stamp(self, image: Any) -> int | None:
        """The image's own, or the time of arrival if the camera does not stamp. None drops it."""
        own_ns, last_ns = stamp_of(image), self._last_stamp_ns
        self._repeats = self._repeats + 1 if own_ns == self._last_own_ns else 0
        self._last_own_ns = own_ns
        if not own_ns or self._repeats >= _STUCK_REPEATS:
            own_ns = self._node.now_ns() or time.time_ns()
        # Further back than this, a bag has started again, and so does the model.
        if last_ns is not None and 0 <= last_ns - own_ns <= _OUT_OF_ORDER_NS:
            self._node.warn(
                f"dropped an image on {self._images.topic}: it is no newer than the last"
            )
            return None
        return own_ns

    def _awaits_joints(self) -> bool:
        """Only briefly. Starting without them would make the first report look like a turn."""
        self._first_image_s = self._first_image_s or time.monotonic()
        is_missing = self._joints is not None and not self._joints
        return is_missing and time.monotonic() - self._first_image_s < _FIRST_JOINTS_S

    def _camera(self, size: tuple[int, int]) -> Camera:
        info, topic, fov_deg = self._info, self._images.topic, self._settings.fov_deg
        camera = calibrated_camera(info, size, topic) if info else None
        source = self._node.resolve_topic_name("camera_info")
        doubts = (
            [f"{source}: assuming {d}" for d in calibration_doubts(info, size, topic)]
            if camera
            else [
                f"no calibration on {source} yet: assuming "
                f"a field of view of {fov_deg:g} degrees (parameter fov_deg)"
            ]
        )
        for doubt in set(doubts) - self._stated:
            self._stated.add(doubt)
            self._node.warn(doubt)
        return camera or Camera.describe(size, fov_deg=fov_deg)

    def trouble(self) -> str:
        if time.monotonic() - self._heard_s > _SILENT_S:
            return f"no images on {self._images.topic}"
        stride = self._throttle.stride
        return f"too slow for this camera: taking 1 in {stride} of its frames" * (stride > 1)
