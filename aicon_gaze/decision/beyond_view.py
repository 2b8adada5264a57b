"""Saccades to what is out of view: who may win one, and waiting for the head to follow."""

from dataclasses import replace

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import angle_deg
from aicon_gaze.core.clock import nanoseconds, seconds
from aicon_gaze.core.signals import Flow
from aicon_gaze.decision.candidates import Candidates, joined
from aicon_gaze.decision.memory import RememberedObjects, UnseenPlaces
from aicon_gaze.decision.parameters import DecisionParameters
from aicon_gaze.decision.sensitivity import Outlook

_WAIT_S, _WAIT_WHILE_TURNING_S = 2.5, 20.0
"""A head that rests by then, with its target out of view, is paused or cannot reach it."""
_TURNING_DEG_S = 2.0
_AFTER_FAILED_TURN_S = 10.0
"""For this long the eye then keeps to the view."""
_ENOUGH_PERCEIVED = 0.7
_SEARCH_HASTE = 10


class BeyondView:
    def __init__(self, parameters: DecisionParameters) -> None:
        self._sources: list[RememberedObjects | UnseenPlaces] = (
            [RememberedObjects(parameters), UnseenPlaces(parameters)] if parameters.memory_s else []
        )
        self._next_turn_ns = 0
        self._last_flow: Flow | None = None
        self.awaited: tuple[int, int] | None = None
        """The target that the head is still turning to, and since when."""

    def may_turn(self, now_ns: int) -> bool:
        return bool(self._sources) and now_ns >= self._next_turn_ns

    def update(self, outlook: Outlook) -> None:
        for source in self._sources:
            source.update(outlook)

    def join(
        self, visible: Candidates, outlook: Outlook, now_ns: int, is_searching: bool
    ) -> Candidates:
        if not self.may_turn(now_ns):
            return visible
        known, unseen = (source.candidates(outlook) for source in self._sources)
        # A target that is not in view is where the head has not looked yet.
        haste = 1 + _SEARCH_HASTE * outlook.freedom * is_searching
        known = replace(known, drift=known.drift * outlook.freedom)
        unseen = replace(unseen, drift=unseen.drift * outlook.freedom * haste)
        return joined([visible, known, unseen])

    def slow_down(self, candidates: Candidates, outlook: Outlook) -> Candidates:
        """The head should not turn on before it has taken in what the last turn revealed."""
        if not self._sources:
            return candidates
        pace = min(outlook.perceived_share / _ENOUGH_PERCEIVED, 1) ** 2
        return replace(candidates, drift=candidates.drift * pace)

    def settle(self, ray: Array, flow: Flow) -> Array:
        """A gaze beyond the view is awaited. If no head follows, it returns to the edge."""
        pixel, before, self._last_flow = flow.grid.pixel(ray), self._last_flow or flow, flow
        if flow.grid.contains(pixel):
            self.awaited = None
            return ray
        if self.awaited is None and self.may_turn(flow.stamp_ns):
            self.awaited = 0, flow.stamp_ns  # the head was still on its way to the last target
        if self.awaited is not None:
            target, since_ns = self.awaited
            turned_deg = angle_deg(flow.rotation[:, 2], before.rotation[:, 2])
            is_turning = turned_deg > _TURNING_DEG_S * seconds(flow.stamp_ns - before.stamp_ns)
            if seconds(flow.stamp_ns - since_ns) < (
                _WAIT_WHILE_TURNING_S if is_turning else _WAIT_S
            ):
                return ray
            for source in self._sources:
                source.give_up(target)
            self._next_turn_ns = flow.stamp_ns + nanoseconds(_AFTER_FAILED_TURN_S)
        self.awaited = None
        return flow.grid.ray(flow.grid.clip(pixel))
