"""Subscribing to a camera's images."""

from collections.abc import Callable
from typing import Any

from rclpy.qos import QoSProfile, ReliabilityPolicy
from sensor_msgs.msg import CompressedImage, Image

from aicon_gaze.ros.node import GazeNode

Choice = tuple[type, str, ReliabilityPolicy]


class ImageSubscription:
    """Follows the camera: raw if it offers that, else compressed, and with its own reliability.

    A reliable subscriber gets nothing from a best-effort camera, and a best-effort one loses large
    images even on one host, so neither suits every camera.
    """

    def __init__(
        self,
        node: GazeNode,
        subscribe: Callable[[type, str, QoSProfile], Any],
        reliability: str = "auto",
        depth: int = 1,
        is_wanted: Callable[[], object] = lambda: True,
    ) -> None:
        self.topic = node.resolve_topic_name("image_raw")
        self._node, self._subscribe, self._is_wanted = node, subscribe, is_wanted
        self._reliability, self._depth = reliability, depth
        self._choice: Choice | None = None
        self._subscription = None
        node.every(0.1, self._follow_camera)

    def _follow_camera(self) -> None:
        choice = self._choose() if self._is_wanted() else None
        if choice == self._choice:
            return
        if self._subscription is not None:
            self._node.stop_listening(self._subscription)
        self._choice, self._subscription = choice, None
        if choice is not None:
            kind, topic, policy = choice
            qos = QoSProfile(depth=self._depth, reliability=policy)
            self._subscription = self._subscribe(kind, topic, qos)

    def _choose(self) -> Choice:
        for kind, topic in ((Image, self.topic), (CompressedImage, f"{self.topic}/compressed")):
            if publishers := self._node.get_publishers_info_by_topic(topic):
                offered = {publisher.qos_profile.reliability for publisher in publishers}
                return kind, topic, self._policy(offered == {ReliabilityPolicy.RELIABLE})
        # A lazy camera waits for a subscriber.
        return self._choice or (Image, self.topic, self._policy(offers_reliable=False))

    def _policy(self, offers_reliable: bool) -> ReliabilityPolicy:
        is_auto = self._reliability == "auto"
        is_reliable = offers_reliable if is_auto else self._reliability == "reliable"
        return ReliabilityPolicy.RELIABLE if is_reliable else ReliabilityPolicy.BEST_EFFORT
