"""The saccadic decision: objects, uncertainty and saliency in, gaze out."""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import angle_deg
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.clock import PAPER_STEP_S, nanoseconds, seconds
from aicon_gaze.core.labels import ID_COUNT
from aicon_gaze.core.signals import Evidence, Flow, Gaze, GazeState, Map, Saccade, Saccades
from aicon_gaze.decision.anticipation import Anticipation
from aicon_gaze.decision.beyond_view import BeyondView
from aicon_gaze.decision.candidates import Candidates, visible_candidates
from aicon_gaze.decision.diffusion import Race
from aicon_gaze.decision.eye import pursue, saccade_duration_s
from aicon_gaze.decision.gain import GainControl
from aicon_gaze.decision.habituation import Habituation
from aicon_gaze.decision.parameters import DecisionParameters
from aicon_gaze.decision.sensitivity import Outlook
from aicon_gaze.decision.steering import Steering

_LONGEST_INTERVAL_S = 2.0
"""The rest of a longer gap between two frames passes without decisions."""
_SAME_POINT_DEG = 1.0


class GazeSelector:
    def __init__(
        self,
        parameters: DecisionParameters,
        trail: Trail,
        rng: np.random.Generator,
        start_px: tuple[float, float] | None = None,
    ) -> None:
        """`start_px` is in the input's pixels."""
        self._parameters = parameters
        self._trail = trail
        self._rng = rng
        self._start_px = start_px
        self._objects = Carried(trail)
        self._uncertainty = Carried(trail, fill=1)
        self._saliency = Carried(trail)
        self._race = Race(parameters.threshold, parameters.noise, rng, parameters.pace_spread)
        self._anticipation = Anticipation(parameters.presaccadic_share, trail, rng)
        self._gain = GainControl(parameters.normalisation, parameters.adaptation_s)
        self._steering = Steering(trail, parameters.steering_s)
        self._heading: float | None = None
        self._habituation = Habituation(
            parameters.habituation, parameters.habituation_onset_s, parameters.habituation_s
        )
        self._beyond_view = BeyondView(parameters)
        self._first_ns = 0
        self._last_flow: Flow | None = None
        self._ray = np.array([0.0, 0.0, 1.0])
        self._clock_ns = 0
        """The time up to which evidence is in. During a saccade it is that saccade's end."""

    def step(
        self,
        objects: Sequence[Map],
        uncertainty: Sequence[Map],
        saliency: Sequence[Map],
        anticipated: Sequence[Map],
        similarity: Sequence[Map],
        relevance: Sequence[Map],
        look_at: Sequence[Gaze],
        tuning: Sequence[DecisionParameters],
    ) -> dict[str, object]:
        if tuning:
            self._parameters = tuning[-1]
            self._race.retune(tuning[-1].threshold, tuning[-1].noise)
        self._steering.update(similarity, relevance, look_at)
        for field in self._trail.new_fields:
            self._follow(field)
        flow = self._trail.flow
        now_ns, grid = flow.stamp_ns, flow.grid
        self._ray = self._beyond_view.settle(self._ray, flow)
        if self._beyond_view.awaited:  # the race waits for the head
            self._clock_ns = max(self._clock_ns, now_ns)
        ids = self._objects.update(objects)
        doubt = self._uncertainty.update(uncertainty)
        features = self._saliency.update(saliency)
        attention = self._heading, self._anticipation.mask(anticipated), self._steering.guidance
        outputs: dict[str, object] = {}
        foveated_id = 0
        if ids is None or doubt is None or features is None:
            self._clock_ns = max(self._clock_ns, now_ns)
        else:
            where = grid.pixel(self._ray), seconds(now_ns - self._first_ns), flow.rotation
            outlook = Outlook(self._parameters, grid, ids, doubt, features, *where, *attention)
            self._habituation.update(outlook.foveated_id, self._trail.interval_s)
            self._beyond_view.update(outlook)
            outputs = self._decide(outlook, now_ns)
            foveated_id = replace(outlook, gaze_px=grid.pixel(self._ray)).foveated_id
        outputs["gaze"] = Gaze(now_ns, self._ray)
        in_saccade = self._clock_ns > now_ns or self._beyond_view.awaited is not None
        on_target = self._steering.is_on_target(self._ray)
        outputs["gaze_state"] = GazeState(now_ns, foveated_id, in_saccade, on_target)
        return outputs

    def _follow(self, flow: Flow) -> None:
        before, self._last_flow = self._last_flow, flow
        if before is None:
            corner = np.subtract(flow.camera.size, 1)
            own = corner / 2 if self._parameters.starts_in_centre else self._rng.uniform(0, corner)
            self._ray = flow.camera.ray(own if self._start_px is None else self._start_px)
            self._clock_ns = self._first_ns = flow.stamp_ns
        else:
            interval_s = min(seconds(flow.stamp_ns - before.stamp_ns), _LONGEST_INTERVAL_S)
            self._ray = pursue(self._ray, before, flow, interval_s, self._parameters, self._rng)

    def _candidates(self, outlook: Outlook, now_ns: int) -> Candidates:
        visible, is_searching = visible_candidates(outlook), self._steering.is_searching
        candidates = self._beyond_view.join(visible, outlook, self._clock_ns, is_searching)
        candidates = self._habituation.apply(candidates, outlook.freedom)
        candidates = self._gain.apply(candidates, max(seconds(now_ns - self._clock_ns), 0))
        return self._beyond_view.slow_down(candidates, outlook)

    def _decide(self, outlook: Outlook, now_ns: int) -> dict[str, object]:
        """Race up to the present. No evidence accumulates during a saccade (ν in Eq. 8)."""
        self._clock_ns = max(self._clock_ns, now_ns - nanoseconds(_LONGEST_INTERVAL_S))
        candidates = self._candidates(outlook, now_ns)
        saccades = self._obey(outlook, now_ns)
        self._clock_ns = max(self._clock_ns, min(self._steering.held_until_ns, now_ns))
        while self._clock_ns < now_ns and self._beyond_view.awaited is None:
            steps = seconds(now_ns - self._clock_ns) / PAPER_STEP_S
            crossing = self._race.advance(candidates.ids, candidates.drift, steps)
            if crossing is None:
                self._clock_ns = now_ns
                break
            self._clock_ns += nanoseconds(crossing.steps * PAPER_STEP_S)
            winner = int(candidates.ids[crossing.winner])
            saccades.append(self._jump(winner, candidates.draw_landing(winner, self._rng), outlook))
            if self._clock_ns < now_ns:
                gaze_px = outlook.grid.pixel(self._ray)
                outlook = replace(outlook, gaze_px=gaze_px, heading=self._heading, anticipated=None)
                candidates = self._candidates(outlook, now_ns)
        level = self._race.evidence(candidates.ids) / self._parameters.threshold
        outputs: dict[str, object] = {
            "evidence": Evidence(now_ns, candidates.ids, candidates.drift, level),
            "sensitivity": Map(now_ns, outlook.sensitivity),
        }
        if (target := self._anticipation.target(candidates, level)) is not None:
            outputs["next_target"] = Gaze(now_ns, target)
        if saccades:
            outputs["saccades"] = Saccades(now_ns, tuple(saccades))
        return outputs

    def _obey(self, outlook: Outlook, now_ns: int) -> list[Saccade]:
        """Look where another node says, with no race."""
        ray, grid = self._steering.point, outlook.grid
        if ray is None or self._clock_ns > now_ns:
            return []
        self._steering.point = None
        if not self._beyond_view.may_turn(now_ns):
            ray = grid.ray(grid.clip(grid.pixel(ray)))
        if angle_deg(ray, self._ray) < _SAME_POINT_DEG:
            return []
        self._race.reset()
        self._clock_ns = now_ns
        return [self._jump(replace(outlook, gaze_px=grid.pixel(ray)).foveated_id, ray, outlook)]

    def _jump(self, target: int, landing: Array, outlook: Outlook) -> Saccade:
        """The gaze lands at once. The saccade's duration only holds up the race."""
        origin, self._ray = self._ray, landing
        right, down = outlook.grid.pixel(self._ray) - outlook.grid.pixel(origin)
        self._heading = math.atan2(down, right)
        amplitude_deg = outlook.grid.degrees_between(origin, self._ray)
        duration_ns = nanoseconds(saccade_duration_s(self._decision_amplitude(origin, outlook)))
        object_id = target if target < ID_COUNT else 0
        saccade = Saccade(self._clock_ns, duration_ns, origin, self._ray, amplitude_deg, object_id)
        if not outlook.grid.contains(outlook.grid.pixel(self._ray)):
            self._beyond_view.awaited = target, self._clock_ns
        self._clock_ns += duration_ns
        return saccade

    def _decision_amplitude(self, origin: Array, outlook: Outlook) -> float:
        grid = outlook.grid
        landing = grid.pixel(self._ray)
        if self._parameters.frame_width_deg and grid.contains(landing):
            return math.dist(grid.pixel(origin), landing) * outlook.deg_per_px
        return grid.degrees_between(origin, self._ray)
