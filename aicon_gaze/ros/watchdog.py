"""Naming, on `/diagnostics`, the nodes that have stopped reporting there."""

import time

from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus

from aicon_gaze.graph.declaration import BOXES
from aicon_gaze.ros.node import GazeNode

_SILENT_S = 3.0


class Watchdog:
    def __init__(self, node: GazeNode) -> None:
        self._node = node
        self._heard_s: dict[str, float] = {}
        if node.counts["restarts"]:  # what got stuck meanwhile would never be heard of
            names = (f"{node.get_namespace()}/{name}" for name in BOXES)
            self._heard_s = dict.fromkeys(names, time.monotonic())
        self.figures: dict[str, dict[str, float]] = {}
        """The last that each node of this namespace reported."""
        node.listen(DiagnosticArray, "/diagnostics", self._take, 32, wakes=False)
        node.every(1.0, self._name_the_silent)

    def _take(self, report: DiagnosticArray) -> None:
        namespace = self._node.get_namespace()
        for status in report.status:
            if status.hardware_id == namespace and status.level != DiagnosticStatus.STALE:
                self._heard_s[status.name] = time.monotonic()
                figures = {entry.key: float(entry.value) for entry in status.values}
                self.figures[status.name.rpartition("/")[2]] = figures

    def _name_the_silent(self) -> None:
        # Against its own last report, so that a pause of this node blames no other.
        own_s = self._heard_s.get(self._node.get_fully_qualified_name(), 0)
        for name, heard_s in self._heard_s.items():
            if own_s - heard_s > _SILENT_S:
                message = f"no report for {own_s - heard_s:.0f} s: dead, or stuck"
                self._node.diagnose(name, DiagnosticStatus.STALE, message, {})
