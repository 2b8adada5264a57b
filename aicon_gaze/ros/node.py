"""What all nodes share: described parameters, signals on topics, readiness and diagnostics."""

import math
import time
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, TypeVar

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rcl_interfaces.msg import ParameterDescriptor
from rclpy.node import Node
from rclpy.qos import DurabilityPolicy, QoSProfile, ReliabilityPolicy
from std_msgs.msg import String

from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.settings import Settings, describe
from aicon_gaze.graph.parameters import Parameters, load_parameters
from aicon_gaze.io.camera_messages import stamp_of
from aicon_gaze.ros.messages import header
from aicon_gaze.ros.settings import NAMESPACE, ModelSettings, NodeSettings
from aicon_gaze.ros.topics import CHANNELS

S = TypeVar("S", bound=Settings)
READY_QOS = QoSProfile(depth=32, durability=DurabilityPolicy.TRANSIENT_LOCAL)
ANY_DRIVER_QOS = QoSProfile(depth=100, reliability=ReliabilityPolicy.BEST_EFFORT)
"""Best effort matches every publisher. It suits messages too small to be lost in pieces."""
_WARNING_INTERVAL_S = _RESTART_SHOWN_S = 10.0
_START_S, _FIRST_FRAME_S = 60.0, 4.0
"""While the graph starts, missing input shows in the diagnostics but not in the log."""


@dataclass
class _Periodic:
    period_s: float
    callback: Callable[[], None]
    due_s: float = 0.0


class GazeNode(Node):
    """Callbacks only store what arrives. `work` runs once nothing more is waiting."""

    def __init__(self, name: str) -> None:
        super().__init__(name, namespace=NAMESPACE)
        self.is_done = False
        self.waking: list[Any] = []
        """The subscriptions whose messages end a wait. The others are read at the next chance."""
        self.ready_nodes: set[str] = set()
        self.frame_id = ""
        """The camera's optical frame, as the inputs name it."""
        self.counts: Counter[str] = Counter()
        self._outputs: dict[str, list[Any]] = {}
        self._expected: list[tuple[Any, int]] = []
        self._warned_s: dict[str, float] = {}
        self._ready = self.create_publisher(String, "ready", READY_QOS)
        self._diagnostics = self.create_publisher(DiagnosticArray, "/diagnostics", 10)
        self._periodic: list[_Periodic] = []
        self._quiet_until_s = -math.inf
        self._start_over_s = time.monotonic() + _START_S
        self._had_trouble = False
        self._restarted_s = -math.inf
        if restarts := self.declare(NodeSettings).restarts:
            self.counts["restarts"], self._restarted_s = restarts, time.monotonic()
        self.listen(String, "ready", self._take_ready, READY_QOS, wakes=False)
        self.every(0.1, self._announce_if_ready)
        self.every(1.0, self._report)

    def work(self) -> None:
        pass

    def finish(self) -> None:
        """Runs once at the end, whatever caused it."""

    def idle_s(self) -> float:
        """How long `work` can wait if nothing arrives."""
        return 0.2

    def trouble(self) -> str:
        """What keeps the node from its job, for `/diagnostics` and the log."""
        return ""

    def figures(self) -> Mapping[str, float]:
        return self.counts

    def now_ns(self) -> int:
        return self.get_clock().now().nanoseconds

    def every(self, period_s: float, callback: Callable[[], None]) -> None:
        """Like a timer, but it also runs while simulated time stands still."""
        self._periodic.append(_Periodic(period_s, callback))

    def run_periodic(self) -> None:
        now_s = time.monotonic()
        for periodic in self._periodic:
            if now_s >= periodic.due_s:
                periodic.due_s = now_s + periodic.period_s
                periodic.callback()

    def warn(self, message: str) -> None:
        """Log a warning, but not the same one over and over."""
        now = time.monotonic()
        self._warned_s = {m: t for m, t in self._warned_s.items() if now - t < _WARNING_INTERVAL_S}
        if message not in self._warned_s:
            self._warned_s[message] = now
            self.get_logger().warning(message)

    def declare(
        self, kind: type[S], defaults: Settings | None = None, tunable: Collection[str] = ()
    ) -> S:
        """Declare each field of `kind` as a ROS parameter, and read them all."""
        values = {}
        for name, field in kind.model_fields.items():
            description, unit, allowed = describe(kind, name)
            descriptor = ParameterDescriptor(
                description=f"{description} [{unit}]" if unit else description,
                additional_constraints=allowed,
                read_only=name not in tunable,
                dynamic_typing=True,  # or ROS would refuse 4 where it expects 4.0
            )
            default = getattr(defaults, name) if defaults else field.default
            values[name] = self.declare_parameter(name, default, descriptor).value
        return kind.checked(values, "bad parameter")

    def declare_model(
        self, group: type[Settings], tunable: Collection[str] = ()
    ) -> tuple[ModelSettings, Parameters]:
        """Declare a preset, and on top of it the model's parameters in `group`."""
        settings = self.declare(ModelSettings)
        own = self.declare(group, load_parameters(settings.preset), tunable)
        return settings, load_parameters(settings.preset, own.model_dump())

    def listen(
        self,
        kind: type,
        topic: str,
        take: Callable[[Any], None],
        qos: Any,
        wakes: bool = True,
        raw: bool = False,
    ) -> Any:
        """Subscribe. A message that `take` refuses is dropped and counted."""

        def guarded(message: Any) -> None:
            try:
                take(message)
            except GazeError as error:
                self.counts["malformed_messages"] += 1
                self.warn(f"dropped a message on {self.resolve_topic_name(topic)}: {error}")

        subscription = self.create_subscription(kind, topic, guarded, qos, raw=raw)
        self.waking += [subscription] * wakes
        return subscription

    def stop_listening(self, subscription: Any) -> None:
        self.waking = [other for other in self.waking if other is not subscription]
        self.destroy_subscription(subscription)

    def read(
        self, signal: str, receive: Callable[[str, Any], None], wakes: bool = True, depth: int = 0
    ) -> list[Any]:
        """Subscribe to a signal's topics, and return the subscriptions."""
        channel = CHANNELS[signal]
        depth = max(depth, channel.depth)
        waiting: dict[int, dict[str, Any]] = {}

        def take(topic: str, message: Any) -> None:
            stamp_ns, frame_id = stamp_of(message), message.header.frame_id
            if not channel.is_foreign:
                self.frame_id = frame_id
            elif signal == "look_at" and frame_id not in ("", self.frame_id):
                raise GazeError(f"its frame {frame_id!r} is not the camera's, {self.frame_id!r}")
            parts = waiting.setdefault(stamp_ns, {})
            parts[topic] = message
            if len(parts) == len(channel.topics):
                del waiting[stamp_ns]
                value = channel.decode(stamp_ns, *(parts[name] for name in channel.topics))
                if signal == "flow":
                    value = replace(value, count=self.counts["fields"])
                    self.counts["fields"] += 1
                receive(signal, value)
            elif len(waiting) > depth:
                del waiting[next(iter(waiting))]

        *_, last = channel.topics
        return [
            self.listen(kind, topic, partial(take, topic), depth, wakes and topic == last)
            for topic, kind in channel.topics.items()
        ]

    def offer(self, signal: str, readers: int) -> None:
        """Make a signal's publishers. The node is ready once `readers` have subscribed."""
        channel = CHANNELS[signal]
        self._outputs[signal] = [
            self.create_publisher(kind, topic, channel.depth)
            for topic, kind in channel.topics.items()
        ]
        self._expected += [(publisher, readers) for publisher in self._outputs[signal]]

    def write(self, signal: str, value: Any) -> None:
        publishers = self._outputs[signal]
        if any(publisher.get_subscription_count() for publisher in publishers):
            messages = CHANNELS[signal].encode(header(value.stamp_ns, self.frame_id), value)
            for publisher, message in zip(publishers, messages, strict=True):
                publisher.publish(message)

    def _take_ready(self, name: String) -> None:
        self.ready_nodes.add(name.data)

    def _awaits_other_nodes(self) -> bool:
        """`flow` is ready once the model's nodes are up. A source may still be compiling then."""
        begun = self.count_publishers(self._ready.topic_name)
        return "flow" not in self.ready_nodes or len(self.ready_nodes) < begun

    def _announce_if_ready(self) -> None:
        if self.get_name() in self.ready_nodes:
            return
        if all(publisher.get_subscription_count() >= count for publisher, count in self._expected):
            self.ready_nodes.add(self.get_name())
            self._ready.publish(String(data=self.get_name()))

    def _report(self) -> None:
        trouble = self.trouble()
        if self._awaits_other_nodes():
            self._quiet_until_s = min(time.monotonic() + _FIRST_FRAME_S, self._start_over_s)
        # A moment's trouble, as when the source ends ahead of the others, is not worth the log.
        if trouble and self._had_trouble and time.monotonic() > self._quiet_until_s:
            self.warn(trouble)
        self._had_trouble = bool(trouble)
        if time.monotonic() - self._restarted_s < _RESTART_SHOWN_S:
            trouble = "; ".join(filter(None, ["it died, and was restarted", trouble]))
        level = DiagnosticStatus.WARN if trouble else DiagnosticStatus.OK
        self.diagnose(self.get_fully_qualified_name(), level, trouble or "OK", self.figures())

    def diagnose(self, name: str, level: bytes, message: str, figures: Mapping[str, float]) -> None:
        status = DiagnosticStatus(
            level=level,
            name=name,
            hardware_id=self.get_namespace(),
            message=message,
            values=[KeyValue(key=key, value=str(value)) for key, value in figures.items()],
        )
        now = header(self.now_ns(), "")
        self._diagnostics.publish(DiagnosticArray(header=now, status=[status]))
