"""Writes a live run's results, in the files that `aicon-gaze run` writes."""

from collections import OrderedDict
from pathlib import Path
from typing import Any

from diagnostic_msgs.msg import DiagnosticArray

from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.clock import seconds
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame, Map
from aicon_gaze.graph.declaration import BOXES
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.graph.threads import keep_libraries_single_threaded
from aicon_gaze.graph.warm_up import made_up_signals
from aicon_gaze.io.camera_messages import decode_picture, stamp_of
from aicon_gaze.io.results import ClipResults, Results
from aicon_gaze.ros.camera_input import ImageSubscription
from aicon_gaze.ros.node import GazeNode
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
            overwrite=settings.overwrite,
        )
        self._clip = ClipResults(self._results, settings.clip, 1, settings.has_head)
        self._duration_s = settings.duration
        self._first_ns: int | None = None
        self._is_closed = False
        self._pending: OrderedDict[int, dict[str, Any]] = OrderedDict()
        self._trail = Trail()
        self._objects = Carried(self._trail)
        self._nodes: dict[str, dict[str, float]] = {}
        keep_libraries_single_threaded()
        for signal in ("flow", "gaze", "gaze_state", "saccades", "objects"):
            self.read(signal, self._receive, wakes=signal == "objects")
        self.listen(DiagnosticArray, "/diagnostics", self._take_figures, 32, wakes=False)
        self._images: OrderedDict[int, Any] = OrderedDict()
        if settings.render:
            Overlay().draw([made_up_signals(0)])
            ImageSubscription(self, self._take_image, "auto", _SETTLING_FRAMES, wakes=False)

    def _receive(self, signal: str, value: Any) -> None:
        self._first_ns = self._first_ns or value.stamp_ns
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
        elapsed_s = seconds(max(self._pending, default=0) - (self._first_ns or 0))
        if 0 < self._duration_s < elapsed_s:
            self.finish()

    def _write_oldest(self) -> None:
        stamp_ns, signals = self._pending.popitem(last=False)
        image = self._images.pop(stamp_ns, None)
        flow = signals.get("flow")
        if flow is None:
            return
        if not (self._trail and flow.follows(self._trail.flow)):
            self._trail = Trail()
            self._objects = Carried(self._trail)
        self._trail.extend([flow])
        # A filter that is behind skips frames, and its last objects stand in.
        objects = self._objects.update([signals["objects"]] if "objects" in signals else [])
        if objects is not None:
            signals["objects"] = Map(stamp_ns, objects)
        if not {"gaze", "gaze_state"} <= signals.keys():
            return
        if image is not None:
            signals["frame"] = Frame(stamp_ns, decode_picture(image), flow.camera, flow.rotation)
        self._clip.add([signals])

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
        self._results.close(complete=True, stage_ms=stage_ms, nodes=self._nodes)
        if self._results.clips:
            self.get_logger().info(self._results.summary())
