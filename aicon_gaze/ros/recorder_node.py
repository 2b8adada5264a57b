"""A monitor that also writes a live run's results, in the files that `aicon-gaze run` writes."""

import time
from pathlib import Path
from typing import Any

from sensor_msgs.msg import CameraInfo

from aicon_gaze.analysis.frame_summary import FrameSummary
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Saccade, Saccades
from aicon_gaze.graph.declaration import BOXES
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.graph.warm_up import made_up_signals
from aicon_gaze.io.clip_results import ClipResults
from aicon_gaze.io.results import Results
from aicon_gaze.ros.monitor_node import NEEDS, OVERLAY, MonitorNode
from aicon_gaze.ros.node import ANY_DRIVER_QOS
from aicon_gaze.ros.settings import RecorderSettings
from aicon_gaze.viz.overlay import Overlay


class RecorderNode(MonitorNode):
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
            overwrite=self.settings.overwrite,
        )
        self._clip = ClipResults(self._results, settings.clip, 1, masks_bag=settings.masks_bag)
        self._duration_s = settings.duration
        self._first_s: float | None = None
        self._is_closed = False
        self._saccades: tuple[Saccade, ...] = ()
        self._needs = {"flow", "gaze", "saccades", "objects", "uncertainty"}
        self._needs |= {"saliency"} if settings.save_maps else set()
        self._needs |= NEEDS[OVERLAY] if settings.render else set()
        self.follow_demand()
        # A camera sends one with each image, and they are too small to be dropped.
        self._infos = self.listen(
            CameraInfo, "camera_info", self._count_frame, ANY_DRIVER_QOS, wakes=False
        )
        samples = made_up_signals(0)
        FrameSummary().add(0, 0, samples)
        if settings.render:
            Overlay().draw([samples])

    def own_needs(self) -> set[str]:
        return set() if self._is_closed else self._needs

    def _count_frame(self, _: CameraInfo) -> None:
        self.counts["camera_frames"] += 1

    def work(self) -> None:
        super().work()
        if self._first_s and 0 < self._duration_s < time.monotonic() - self._first_s:
            self._close()

    def keep(self, signals: dict[str, Any], picture: Array | None) -> None:
        if self._is_closed:
            return
        self._first_s = self._first_s or time.monotonic()
        # Saccades that came late must not be lost with a frame on which `ddm` did not step.
        self._saccades += signals["saccades"].events if "saccades" in signals else ()
        if not {"gaze", "gaze_state"} <= signals.keys():
            return
        signals = signals | {"saccades": Saccades(signals["flow"].stamp_ns, self._saccades)}
        self._clip.add_drawn([signals], picture if self._results.render else None)
        self._saccades = ()
        self.counts["frames"] += 1

    def finish(self) -> None:
        self._close()
        super().finish()

    def _close(self) -> None:
        if self._is_closed:
            return
        self.process_the_rest()
        self._is_closed = True
        self.stop_listening(self._infos)
        nodes = self.watchdog.figures
        self._clip.close()
        stage_ms = {
            BOXES[name].stage: figures["step_ms"]
            for name, figures in nodes.items()
            if name in BOXES and "step_ms" in figures
        }
        ddm, flow = nodes.get("ddm", {}), nodes.get("flow", {})
        offered = max(self.counts["camera_frames"], int(flow.get("images", 0)))
        live = {
            "latency_ms": {"median": ddm.get("latency_ms"), "p99": ddm.get("latency_p99_ms")},
            "dropped_frames": max(offered - self.counts["frames"], 0),
            "nodes": nodes,
        }
        self._results.close(complete=True, stage_ms=stage_ms, live=live)
        if self._results.clips:
            self.get_logger().info(self._results.summary())
