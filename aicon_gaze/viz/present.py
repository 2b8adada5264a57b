"""Every map at the present frame, although cues come only now and then, and live ones late."""

from collections.abc import Mapping
from typing import Any

from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.signals import Map

CUES = ("appearance", "motion", "semantic", "foveated")
MAPS = (*CUES, "objects", "particles", "uncertainty", "saliency", "sensitivity")
_MAX_AGE_S = 5.0


class Present:
    def __init__(self, may_be_late: bool = False) -> None:
        self._latency_s = _MAX_AGE_S if may_be_late else 0.0
        self._start_again()

    def _start_again(self) -> None:
        self._trail = Trail(self._latency_s)
        self._maps = {name: Carried(self._trail, max_age_s=_MAX_AGE_S) for name in MAPS}
        self._saccade_ns = 0

    def update(self, signals: Mapping[str, Any]) -> dict[str, Any]:
        """Take the signals of each frame in turn, and return them with the maps that apply."""
        flow = signals["flow"]
        if self._trail and not flow.follows(self._trail.flow):
            self._start_again()
        self._trail.extend([flow])
        present = {name: value for name, value in signals.items() if name not in MAPS}
        for name, carried in self._maps.items():
            values = carried.update([signals[name]] if name in signals else [])
            if values is not None:
                present[name] = Map(flow.stamp_ns, values)
        if "saccades" in signals:
            self._saccade_ns = signals["saccades"].stamp_ns
        if self._maps["foveated"].measured_ns < self._saccade_ns:
            present.pop("foveated", None)
        return present
