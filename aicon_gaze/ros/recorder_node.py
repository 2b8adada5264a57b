"""Writes a live run's results, in the files that `aicon-gaze run` writes."""

import time
from collections import OrderedDict
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray
from sensor_msgs.msg import CameraInfo

from aicon_gaze.analysis.frame_summary import FrameSummary
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame, Map
from aicon_gaze.graph.declaration import BOXES
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.graph.threads import keep_libraries_single_threaded
from aicon_gaze.graph.warm_up import made_up_signals
from aicon_gaze.io.camera_messages import decode_picture, stamp_of
from aicon_gaze.io.results import ClipResults, Results
from aicon_gaze.ros.image_subscription import ImageSubscription
from aicon_gaze.ros.node import ANY_DRIVER_QOS, GazeNode
from aicon_gaze.ros.settings import RecorderSettings
from aicon_gaze.viz.overlay import Overlay

_SETTLING_FRAMES = 12
"""A frame's messages come on several topics. It is written once this many newer ones began."""


class RecorderNode(GazeNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        model, parameters = self.declare_model(Parameters)
        settings = self.declare(RecorderSettings)
        if not settings.out:
            raise GazeError("the parameter out must name a folder")
        description = {**model.model_dump(), "parameters": parameters.model_dump(), "observers": 1}
        self._results = Results(
            Path(settings.out),
            [settings.clip],
            description,
            render=settings.render,
            save_maps=settings.save_maps,
            overwrite=settings.overwrite,
        )
        self._clip = ClipResults(
            self._results, settings.clip, 1, settings.has_head, masks_bag=settings.masks_bag
        )
        self._duration_s = settings.duration
        self._first_s: float | None = None
        self._is_closed = False
        self._pending: OrderedDict[int, dict[str, Any]] = OrderedDict()
        self._map_names = ("objects", "uncertainty", *["saliency"] * settings.save_maps)
        self._start_again()
        self._nodes: dict[str, dict[str, float]] = {}
        keep_libraries_single_threaded()
        for signal in ("flow", "gaze", "gaze_state", "saccades", *self._map_names):
            self.read(signal, self._receive, wakes=signal == "objects")
        self.listen(DiagnosticArray, "/diagnostics", self._take_figures, 32, wakes=False)
        # A camera sends one with each image, and they are too small to be dropped.
        self.listen(CameraInfo, "camera_info", self._count_frame, ANY_DRIVER_QOS, wakes=False)
        self._images: OrderedDict[int, Any] = OrderedDict()
        samples = made_up_signals(0)
        FrameSummary().add(0, 0, samples)
        if settings.render:
            Overlay().draw([samples])
            ImageSubscription(
                self,
                lambda kind, topic, qos: self.listen(
                    kind, topic, self._take_image, qos, wakes=False
                ),
                depth=_SETTLING_FRAMES,
                is_wanted=lambda: not self._is_closed,
            )

    def _start_again(self) -> None:
        self._trail = Trail()
        self._maps = {name: Carried(self._trail) for name in self._map_names}

    def _count_frame(self, _: CameraInfo) -> None:
        self.counts["camera_frames"] += 1

    def _receive(self, signal: str, value: Any) -> None:
        self._first_s = self._first_s or time.monotonic()
        self._pending.setdefault(value.stamp_ns, {})[signal] = value

    def _take_image(self, image: Any) -> None:
        self._images[stamp_of(image)] = image
        if len(self._images) > 4 * _SETTLING_FRAMES:
            self._images.popitem(last=False)

    def _take_figures(self, report: DiagnosticArray) -> None:
        for status in report.status:
            if status.hardware_id == self.get_namespace():
                name = status.name.rpartition("/")[2]
                self._nodes[name] = {entry.key: float(entry.value) for entry in status.values}

    def work(self) -> None:
        while len(self._pending) > _SETTLING_FRAMES:
            self._write_oldest()
        if self._first_s and 0 < self._duration_s < time.monotonic() - self._first_s:
            self.finish()

    def _write_oldest(self) -> None:
        stamp_ns, signals = self._pending.popitem(last=False)
        image = self._images.pop(stamp_ns, None)
        flow = signals.get("flow")
        if flow is None:
            return
        if not (self._trail and flow.follows(self._trail.flow)):
            self._start_again()
        self._trail.extend([flow])
        # A node that is behind skips frames, and its last map stands in.
        for name, carried in self._maps.items():
            values = carried.update([signals.pop(name)] if name in signals else [])
            if values is not None:
                signals[name] = Map(stamp_ns, values)
        if not {"gaze", "gaze_state"} <= signals.keys():
            return
        if image is not None:
            signals["frame"] = Frame(stamp_ns, decode_picture(image), flow.camera, flow.rotation)
        self._clip.add([signals])
        self.counts["frames"] += 1

    def finish(self) -> None:
        if self._is_closed:
            return
        self._is_closed = True
        for subscription in list(self.subscriptions):
            self.stop_listening(subscription)
        while self._pending:
            self._write_oldest()
        self._clip.close()
        stage_ms = {
            BOXES[name].stage: figures["step_ms"]
            for name, figures in self._nodes.items()
            if name in BOXES and "step_ms" in figures
        }
        ddm, flow = self._nodes.get("ddm", {}), self._nodes.get("flow", {})
        offered = max(self.counts["camera_frames"], int(flow.get("images", 0)))
        live = {
            "latency_ms": {"median": ddm.get("latency_ms"), "p99": ddm.get("latency_p99_ms")},
            "dropped_frames": max(offered - self.counts["frames"], 0),
            "nodes": self._nodes,
        }
        self._results.close(complete=True, stage_ms=stage_ms, live=live)
        if self._results.clips:
            self.get_logger().info(self._results.summary())
