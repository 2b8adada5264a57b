"""Putting the messages of many topics together again, frame by frame."""

from collections import defaultdict, deque
from collections.abc import Collection
from typing import Any

from aicon_gaze.core.signals import Flow, Saccades
from aicon_gaze.io.camera_messages import stamp_of
from aicon_gaze.ros.image_subscription import ImageSubscription
from aicon_gaze.ros.node import GazeNode
from aicon_gaze.ros.topics import CHANNELS
from aicon_gaze.viz.present import DRAWN_CUES, MAPS

IMAGE = "image"
"""The camera's message, still to be decoded."""
_SETTLING_FRAMES = 12
"""A frame waits for its messages until this many newer ones have begun."""
_NOT_AWAITED = {"flow", "saccades", IMAGE, *DRAWN_CUES}
_GOOD_WHEN_LATE = {*MAPS, "evidence", "saccades"}


class FrameGatherer:
    """Subscribes only to what is wanted. Flow gives the frames and their order."""

    def __init__(self, node: GazeNode) -> None:
        self._node = node
        self._wanted: Collection[str] = ()
        self._subscriptions: dict[str, list[Any]] = {}
        self._flows: deque[Flow] = deque()
        self._arrived: dict[str, deque[tuple[int, Any]]] = defaultdict(deque)
        self._gathered: list[dict[str, Any]] = []
        ImageSubscription(
            node,
            lambda kind, topic, qos: node.listen(kind, topic, self._take_image, qos, wakes=False),
            depth=_SETTLING_FRAMES,
            is_wanted=lambda: IMAGE in self._wanted,
        )

    def want(self, signals: Collection[str]) -> None:
        self._wanted = signals
        # In the order of CHANNELS, a gaze is taken before the saccade that was sent ahead of it.
        for signal in CHANNELS:
            if signal in signals and signal not in self._subscriptions:
                wakes = signal == "objects"
                # The race is drawn with its past, so none of it should be skipped.
                depth = 2 * _SETTLING_FRAMES if signal == "evidence" else 0
                self._subscriptions[signal] = self._node.read(signal, self._receive, wakes, depth)
            elif signal not in signals:
                for subscription in self._subscriptions.pop(signal, ()):
                    self._node.stop_listening(subscription)
        for signal in self._arrived.keys() - set(signals):
            del self._arrived[signal]
        if "flow" not in signals:
            self._flows.clear()

    def take_frames(self, is_end: bool = False) -> list[dict[str, Any]]:
        """The signals of each frame that is complete, or has waited long enough."""
        while self._flows and (is_end or self._is_oldest_due()):
            self._gather_oldest()
        frames, self._gathered = self._gathered, []
        return frames

    def take_all(self, signal: str) -> list[Any]:
        """Without flow there are no frames, but a signal can be followed by itself."""
        return [value for _, value in self._arrived.pop(signal, ())]

    def _take_image(self, image: Any) -> None:
        self._keep(IMAGE, stamp_of(image), image, 4 * _SETTLING_FRAMES)

    def _receive(self, signal: str, value: Any) -> None:
        if signal != "flow":
            self._keep(signal, value.stamp_ns, value, CHANNELS[signal].depth + 2 * _SETTLING_FRAMES)
            return
        if self._flows and not value.follows(self._flows[-1]):
            self._gathered = self.take_frames(is_end=True)
        self._flows.append(value)

    def _keep(self, signal: str, stamp_ns: int, value: Any, most: int) -> None:
        queue = self._arrived[signal]
        if queue and stamp_ns < queue[-1][0]:  # a bag has started again
            queue.clear()
        queue.append((stamp_ns, value))
        if len(queue) > most:
            queue.popleft()

    def _is_oldest_due(self) -> bool:
        queues = (self._arrived[signal] for signal in self._wanted if signal not in _NOT_AWAITED)
        is_complete = all(queue and queue[-1][0] >= self._flows[0].stamp_ns for queue in queues)
        return is_complete or len(self._flows) > _SETTLING_FRAMES

    def _gather_oldest(self) -> None:
        flow = self._flows.popleft()
        signals: dict[str, Any] = {"flow": flow}
        for signal, queue in self._arrived.items():
            while queue and queue[0][0] <= flow.stamp_ns:
                stamp_ns, value = queue.popleft()
                if signal == "saccades" and signal in signals:
                    value = Saccades(stamp_ns, signals[signal].events + value.events)
                if stamp_ns == flow.stamp_ns or signal in _GOOD_WHEN_LATE:
                    signals[signal] = value
        self._gathered.append(signals)
