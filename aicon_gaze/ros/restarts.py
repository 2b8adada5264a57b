"""What follows when one of a plan's processes ends, under either supervisor."""

import time
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

from aicon_gaze.ros.executables import REFUSED
from aicon_gaze.ros.plans import Process

_MOST_A_MINUTE = 3


class Restarts:
    def __init__(self, plan: list[Process]) -> None:
        self._planned = {process.node: process for process in plan}
        self._times_s: dict[str, list[float]] = defaultdict(list)

    def after(self, node: str, status: int) -> Process | None:
        """The process to start in its place, or None if the graph is to end."""
        process, times_s, now_s = self._planned[node], self._times_s[node], time.monotonic()
        keeps_failing = sum(now_s - then_s < 60 for then_s in times_s) >= _MOST_A_MINUTE
        if keeps_failing or status == REFUSED or (process.ends_job and status == 0):
            return None
        times_s.append(now_s)
        return replace(process, parameters=_beside_earlier_files(process.parameters, len(times_s)))


def _beside_earlier_files(parameters: dict, count: int) -> dict:
    changed: dict = {"restarts": count}
    if out := parameters.get("out"):
        changed["out"] = str(Path(out) / f"restart-{count}")
    if rrd := parameters.get("rrd"):
        changed["rrd"] = str(Path(rrd).with_suffix(f".restart-{count}.rrd"))
    if "maps" in parameters:  # the recorder's bag, not the player's
        changed["bag"] = f"{parameters['bag']}-restart-{count}"
    return parameters | changed
