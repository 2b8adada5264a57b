"""One running box: its component, and the signals that wait for its next step."""

import time
import zlib
from collections import deque
from dataclasses import replace
from typing import Any

import numpy as np

from aicon_gaze.core.carry import Trail
from aicon_gaze.core.signals import Flow
from aicon_gaze.graph.declaration import FOREIGN_MAPS, STANDING, Box, Setup
from aicon_gaze.graph.given import fitted_to
from aicon_gaze.graph.parameters import Parameters

_KEPT = 3
"""Components use the newest value of a signal that is not ahead of the flow."""


class Runner:
    def __init__(
        self,
        box: Box,
        parameters: Parameters,
        seed: int,
        observer: int = 1,
        latency_s: float = 0.0,
        start_px: tuple[float, float] | None = None,
    ) -> None:
        self.box = box
        self.step_ms = 0.0
        """The processor time of the last step."""
        self._latency_s = latency_s
        rng = np.random.default_rng([seed, observer, zlib.crc32(box.name.encode())])
        self._setup = Setup(parameters, Trail(), rng, start_px)
        self._last_flow: Flow | None = None
        self._standing: dict[str, Any] = {}
        self._restart()

    def _restart(self) -> None:
        self._setup = replace(self._setup, trail=Trail(self._latency_s))
        self._step = self.box.build(self._setup)
        self._flows: list[Flow] = []
        self._inbox: dict[str, deque[Any]] = {
            signal: deque(maxlen=_KEPT) for signal in self.box.reads if signal != "flow"
        }
        for signal, value in self._standing.items():
            self._inbox[signal].append(value)

    def receive(self, signal: str, value: Any) -> None:
        if signal in STANDING:
            self._standing[signal] = value
        if signal in FOREIGN_MAPS:
            if self._last_flow is None:
                return
            value = fitted_to(self._last_flow, value, self._latency_s)
        if signal != "flow":
            self._inbox[signal].append(value)
            return
        if self._last_flow is not None and not value.follows(self._last_flow):
            self._restart()
        self._last_flow = value
        self._flows.append(value)

    def step(self) -> dict[str, Any]:
        """Work on what has arrived, if that is anything."""
        self.step_ms = 0.0
        if not self._is_due():
            return {}
        start = time.thread_time()
        self._setup.trail.extend(self._flows)
        arrived = {signal: list(values) for signal, values in self._inbox.items()}
        self._flows = []
        for values in self._inbox.values():
            values.clear()
        outputs = self._step(**arrived)
        self.step_ms = 1000 * (time.thread_time() - start)
        return outputs

    def _is_due(self) -> bool:
        if self._flows:
            return True
        lacks_flow = "flow" in self.box.reads and not self._setup.trail
        return not (self.box.waits_for_flow or lacks_flow) and any(self._inbox.values())
