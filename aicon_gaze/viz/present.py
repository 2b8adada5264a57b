"""Every map at the present frame, although cues come only now and then, and live ones late."""

from collections.abc import Mapping
from typing import Any

from aicon_gaze.core.carry import Carried, CarriedCues, Trail
from aicon_gaze.core.signals import Map

DRAWN_CUES = ("appearance", "motion", "semantic", "foveated")
_OTHER_MAPS = ("objects", "particles", "uncertainty", "saliency", "sensitivity")
MAPS = (*DRAWN_CUES, *_OTHER_MAPS)
_MAX_AGE_S = 5.0


class Present:
    def __init__(self, may_be_late: bool = False) -> None:
        self._latency_s = _MAX_AGE_S if may_be_late else 0.0
        self._start_again()

    def _start_again(self) -> None:
        self._trail = Trail(self._latency_s)
        self._cues = CarriedCues(self._trail, DRAWN_CUES, 0, _MAX_AGE_S)
        self._others = {name: Carried(self._trail, max_age_s=_MAX_AGE_S) for name in _OTHER_MAPS}

    def update(self, signals: Mapping[str, Any]) -> dict[str, Any]:
        """Take the signals of each frame in turn, and return them with the maps that apply."""
        flow = signals["flow"]
        if self._trail and not flow.follows(self._trail.flow):
            self._start_again()
        self._trail.extend([flow])
        arrived = {name: [value] for name, value in signals.items()}
        maps = {name: own.update(arrived.get(name, ())) for name, own in self._others.items()}
        maps.update(self._cues.update(arrived, arrived.get("saccades", ())))
        present = {name: Map(flow.stamp_ns, m) for name, m in maps.items() if m is not None}
        return {name: value for name, value in signals.items() if name not in MAPS} | present
