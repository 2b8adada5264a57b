"""Publishes the virtual camera's picture, while anyone subscribes."""

from typing import Any

from sensor_msgs.msg import CameraInfo, Image

from aicon_gaze.core.arrays import size_of
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.signals import Gaze
from aicon_gaze.head.virtual_camera import VirtualCamera
from aicon_gaze.io.camera_messages import calibrated_camera, decode_picture, stamp_of
from aicon_gaze.ros.image_subscription import ImageSubscription
from aicon_gaze.ros.messages import image_message
from aicon_gaze.ros.node import GazeNode
from aicon_gaze.ros.settings import VirtualCameraSettings


class VirtualCameraNode(GazeNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        self._camera = VirtualCamera(self.declare(VirtualCameraSettings).crop)
        self._crops = self.create_publisher(Image, "gaze/image", 2)
        self._gaze: Gaze | None = None
        self._info: CameraInfo | None = None
        self._last_ns = 0
        self.read("gaze", self._take_gaze, wakes=False)
        self.listen(CameraInfo, "flow/camera_info", self._take_info, 2, wakes=False)
        ImageSubscription(
            self,
            lambda kind, topic, qos: self.listen(kind, topic, self._take_image, qos),
            is_wanted=self._crops.get_subscription_count,
        )

    def _take_gaze(self, _: str, gaze: Gaze) -> None:
        self._gaze = gaze

    def _take_info(self, info: CameraInfo) -> None:
        self._info = info

    def _take_image(self, image: Any) -> None:
        pixels = decode_picture(image)
        camera = calibrated_camera(self._info, size_of(pixels)) if self._info else None
        if camera is None or self._gaze is None:
            return
        interval_s, self._last_ns = seconds(stamp_of(image) - self._last_ns), stamp_of(image)
        crop = self._camera.crop(pixels, camera.pixel(self._gaze.ray), interval_s)
        self._crops.publish(image_message(image.header, crop, "rgb8"))
