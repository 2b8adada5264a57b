"""Publishes the drawing and the objects found, each only while someone subscribes to it."""

from pathlib import Path
from typing import Any

from sensor_msgs.msg import Image, PointCloud2

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.clock import Schedule
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame
from aicon_gaze.graph.threads import keep_libraries_single_threaded
from aicon_gaze.io.camera_messages import decode_picture
from aicon_gaze.io.rerun_view import RerunView
from aicon_gaze.ros.findings import LastLooks, crop_to, describe_objects, foveated_mask
from aicon_gaze.ros.frame_gatherer import IMAGE, FrameGatherer
from aicon_gaze.ros.messages import header, image_message, table_message
from aicon_gaze.ros.node import GazeNode
from aicon_gaze.ros.settings import MonitorSettings
from aicon_gaze.ros.watchdog import Watchdog
from aicon_gaze.viz.overlay import Overlay
from aicon_gaze.viz.present import MAPS, Present

OVERLAY, LIST, MASK, CROP = "overlay", "objects/list", "foveated/mask", "foveated/image"
NEEDS = {
    OVERLAY: {"flow", IMAGE, "gaze", "saccades", "evidence", *MAPS},
    LIST: {"flow", "objects", "uncertainty"},
    MASK: {"flow", "objects"},
    CROP: {"flow", "objects", IMAGE},
}
_MOST_BEHIND = 4
"""Of the frames that have piled up, only this many of the newest are shown."""
_STAMP_JITTER_S = 0.008


class MonitorNode(GazeNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        settings = self.declare(MonitorSettings)
        self.settings = settings
        self._topics = {
            topic: self.create_publisher(PointCloud2 if topic == LIST else Image, topic, 2)
            for topic in NEEDS
        }
        self._subscribed: set[str] = set()
        self._view: RerunView | None = None
        if settings.view or settings.rrd:
            file = Path(settings.rrd) if settings.rrd else None
            self._view = RerunView(settings.view, file, settings.overwrite)
        self._drawings = Schedule(1 / settings.overlay_hz - _STAMP_JITTER_S)
        self._overlay: Overlay | None = None
        self._present, self._looks = Present(may_be_late=True), LastLooks()
        self.watchdog = Watchdog(self)
        self._gatherer = FrameGatherer(self)
        keep_libraries_single_threaded()
        self.every(0.1, self.follow_demand)

    def own_needs(self) -> set[str]:
        """The signals that `keep` needs, whoever subscribes."""
        return set()

    def keep(self, signals: dict[str, Any], picture: Array | None) -> None:
        """Gets every frame, with its drawing if it has one."""

    def follow_demand(self) -> None:
        self._subscribed = {
            t for t, sender in self._topics.items() if sender.get_subscription_count()
        }
        # The time of each last look must be known before anyone asks for it.
        wanted = {"gaze_state", *self.own_needs()}.union(*map(NEEDS.__getitem__, self._subscribed))
        if self._view and self._view.is_watched:
            wanted |= NEEDS[OVERLAY]
        self._gatherer.want(wanted)
        self._overlay = (
            (self._overlay or Overlay(self.settings.has_head)) if wanted >= NEEDS[OVERLAY] else None
        )
        if "flow" not in wanted:
            self._present = Present(may_be_late=True)
            for state in self._gatherer.take_all("gaze_state"):
                self._looks.add(state)

    def work(self) -> None:
        self._process(self._gatherer.take_frames())

    def process_the_rest(self) -> None:
        self._process(self._gatherer.take_frames(is_end=True))

    def _process(self, frames: list[dict[str, Any]]) -> None:
        for index, arrived in enumerate(frames):
            signals = self._present.update(arrived)
            is_recent = len(frames) - index <= _MOST_BEHIND
            if "gaze_state" in signals:
                self._looks.add(signals["gaze_state"])
                if is_recent and "objects" in signals:
                    self._publish_findings(signals)
            self.keep(signals, self._draw(signals, is_recent and "gaze" in signals))

    def _draw(self, signals: dict[str, Any], is_worth_it: bool) -> Array | None:
        if self._overlay is None:
            return None
        flow = signals["flow"]
        is_due = is_worth_it and self._drawings.is_due(flow.stamp_ns)
        if is_due and (pixels := self._pixels(signals)) is not None:
            self._drawings.mark(flow.stamp_ns)
            self.counts["drawings"] += 1
            signals = signals | {"frame": Frame(flow.stamp_ns, pixels, flow.camera, flow.rotation)}
        picture = self._overlay.draw([signals])
        if picture is not None:
            self._publish_image(OVERLAY, flow.stamp_ns, picture, "rgb8")
            if self._view and self._view.is_watched:
                self._view.show(signals, picture)
        return picture

    def _publish_findings(self, signals: dict[str, Any]) -> None:
        stamp_ns = signals["flow"].stamp_ns
        if LIST in self._subscribed and "uncertainty" in signals:
            columns = describe_objects(signals, self._looks)
            self._topics[LIST].publish(table_message(header(stamp_ns, self.frame_id), columns))
        if self._subscribed & {MASK, CROP}:
            mask = foveated_mask(signals)
            self._publish_image(MASK, stamp_ns, mask, "mono8")
            pixels = self._pixels(signals) if CROP in self._subscribed else None
            if pixels is not None and (crop := crop_to(mask, pixels)).size:
                self._publish_image(CROP, stamp_ns, crop, "rgb8")

    def _pixels(self, signals: dict[str, Any]) -> Array | None:
        if "pixels" not in signals and IMAGE in signals:
            try:
                signals["pixels"] = decode_picture(signals[IMAGE])
            except GazeError:  # `flow` reports it
                return None
        return signals.get("pixels")

    def _publish_image(self, topic: str, stamp_ns: int, values: Array, encoding: str) -> None:
        if topic in self._subscribed:
            message = image_message(header(stamp_ns, self.frame_id), values, encoding)
            self._topics[topic].publish(message)

    def finish(self) -> None:
        if self._view:
            self._view.close()
