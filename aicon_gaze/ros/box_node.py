"""The live driver: one box of the graph as a node."""

from collections import deque
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from rcl_interfaces.msg import SetParametersResult

from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Map
from aicon_gaze.decision.parameters import TUNABLE
from aicon_gaze.graph.declaration import BOXES, readers
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.graph.runner import Runner
from aicon_gaze.graph.threads import keep_libraries_single_threaded
from aicon_gaze.graph.warm_up import warm_up
from aicon_gaze.io.images import read_image
from aicon_gaze.ros.camera_input import CameraInput
from aicon_gaze.ros.node import GazeNode
from aicon_gaze.ros.settings import SearchSettings

_LATENCY_S = 5.0
"""A cue that takes longer than this to compute can no longer be carried to the present."""
_SAMPLES = 2000


class BoxNode(GazeNode):
    def __init__(self, name: str) -> None:
        super().__init__(name)
        box = BOXES[name]
        settings, parameters = self.declare_model(box.settings, TUNABLE)
        self._model = parameters
        self._runner = Runner(box, parameters, settings.seed, latency_s=_LATENCY_S)
        keep_libraries_single_threaded()
        warm_up(box, parameters)
        self._step_ms: deque[float] = deque(maxlen=_SAMPLES)
        self._latency_ms: deque[float] = deque(maxlen=_SAMPLES)
        self._camera = (
            CameraInput(self, parameters.key_frame_interval_s) if "frame" in box.reads else None
        )
        for signal in box.writes:
            self.offer(signal, sum(signal not in reader.reads_if for reader in readers(signal)))
        for signal in box.needs(parameters):
            if signal not in ("frame", "tuning"):
                self.read(signal, self._runner.receive, signal == "flow" or not box.waits_for_flow)
        if "target" in box.reads and (picture := self.declare(SearchSettings).find):
            self._runner.receive("target", Map(0, read_image(Path(picture))))
        if "tuning" in box.reads:
            self.add_on_set_parameters_callback(self._retune)

    def _retune(self, changes: list[Any]) -> SetParametersResult:
        values = {change.name: change.value for change in changes if change.name in TUNABLE}
        try:
            self._model = Parameters.checked(self._model.model_dump() | values, "refused")
        except GazeError as error:
            return SetParametersResult(successful=False, reason=str(error))
        self._runner.receive("tuning", self._model)
        return SetParametersResult(successful=True)

    def work(self) -> None:
        if self._camera and (frame := self._camera.newest()):
            self._runner.receive("frame", frame)
        outputs = self._runner.step()
        for signal in self._runner.box.writes:
            if signal in outputs:
                self.write(signal, outputs[signal])
        if outputs:
            self.counts["steps"] += 1
            self._step_ms.append(self._runner.step_ms)
            newest_ns = max(value.stamp_ns for value in outputs.values())
            self._latency_ms.append((self.now_ns() - newest_ns) / 1e6)

    def trouble(self) -> str:
        return self._camera.trouble() if self._camera else ""

    def figures(self) -> Mapping[str, float]:
        if not self._step_ms:
            return self.counts
        median, worst = np.percentile(self._latency_ms, (50, 99)).round(2).tolist()
        step_ms = round(float(np.median(self._step_ms)), 3)
        return {**self.counts, "step_ms": step_ms, "latency_ms": median, "latency_p99_ms": worst}
