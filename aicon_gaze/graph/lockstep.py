"""The driver for recordings: every frame is processed, and one seed gives one result."""

import threading
from array import array
from collections import defaultdict
from collections.abc import Callable, Collection, Generator, Iterable, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Any

import numpy as np

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.camera import Camera
from aicon_gaze.core.cue_settings import CUES, CueWeights, switched_off
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.signals import Frame, Map
from aicon_gaze.graph.declaration import GRAPH, gaze_dependent
from aicon_gaze.graph.given import given_signals
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.graph.prefetch import prefetch
from aicon_gaze.graph.runner import Runner
from aicon_gaze.graph.threads import keep_libraries_single_threaded

MAX_OBSERVERS = 200
_LOOKAHEAD_BYTES = 96e6
_LOOKAHEAD_FRAMES = 24
"""For each stage: enough to keep the others busy while SAM works on a key frame."""

Signals = dict[str, Any]
Stream = Generator[Signals, None, None]

STORED_BOXES = ("flow", "encoder", "global_segmentation")
"""The costly ones that the gaze does not reach. A cache keeps what they write."""


@dataclass(frozen=True)
class Options:
    """What a run has besides the model's parameters."""

    observers: int = 1
    seed: int = 0
    threads: int = 1
    start_px: tuple[float, float] | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.observers <= MAX_OBSERVERS:
            raise GazeError(f"observers={self.observers} must be from 1 to {MAX_OBSERVERS}")
        if self.seed < 0:
            raise GazeError(f"seed={self.seed} must not be negative")
        if self.threads < 1:
            raise GazeError(f"threads={self.threads} must be at least 1")


class StageTimes:
    """Processor milliseconds for each frame, and each observer where a stage has its own."""

    def __init__(self) -> None:
        self._samples: dict[str, Any] = defaultdict(partial(array, "f"))

    def add(self, stage: str, milliseconds: float) -> None:
        self._samples[stage].append(milliseconds)

    def extend(self, other: "StageTimes") -> None:
        for stage, samples in other._samples.items():
            self._samples[stage].extend(samples)

    def summary(self, statistic: Callable[[Any], Any] = np.median) -> dict[str, float]:
        return {stage: round(float(statistic(ms)), 3) for stage, ms in self._samples.items()}


class Lockstep:
    def __init__(
        self,
        parameters: Parameters,
        options: Options,
        times: StageTimes | None = None,
        given: Collection[str] = (),
        every_cue: bool = False,
    ) -> None:
        """`given` signals come with each frame. With `every_cue`, unused cues are measured too."""
        self.times = times or StageTimes()
        self._options = options
        self._cores = threading.Semaphore(options.threads)
        own = gaze_dependent()
        weights = CueWeights().model_dump(exclude={"user_cue"}) if every_cue else {}
        for cue in set(CUES).intersection(given):
            weights |= switched_off(cue)
        measuring = parameters.model_copy(update=weights)
        self._shared = [Runner(box, measuring, options.seed) for box in GRAPH if box not in own]
        later = [box for box in GRAPH if box.name not in STORED_BOXES]
        self.watched = {signal for box in later for signal in box.needs(parameters)}
        """The signals that `watch` reads."""
        self._observers = [
            [Runner(box, parameters, options.seed, number, 0, options.start_px) for box in own]
            for number in range(1, options.observers + 1)
        ]
        keep_libraries_single_threaded()

    def find(self, picture: Array) -> None:
        """Search for the thing in the middle of this picture."""
        _deliver({"target": Map(0, picture)}, self._shared)

    def run(self, frames: Iterable[Frame]) -> Generator[list[Signals], None, None]:
        """Yield, for each frame and observer, all signals written on that frame.

        With one thread, a frame is asked for only after the last result was taken, so the source
        may depend on it: that is how a simulated head closes the loop.
        """
        return self.watch(self.measure(frames))

    def measure(self, frames: Iterable[Frame]) -> Stream:
        """The first half of `run`: each frame with what the `STORED_BOXES` write."""
        frames = iter(frames)
        first = next(frames, None)
        if first is None:
            return
        stream: Stream = ({"frame": frame} for frame in chain([first], frames))
        depth = max(1, min(_LOOKAHEAD_FRAMES, int(_LOOKAHEAD_BYTES / first.pixels.nbytes)))
        for runner in self._shared:
            if runner.box.name in STORED_BOXES:
                stream = self._through(runner, stream)
                stream = prefetch(stream, depth) if self._options.threads > 1 else stream
        with closing(stream):
            for signals in stream:
                yield signals | given_signals(signals["frame"], signals["flow"].grid.size)

    def watch(self, stream: Stream) -> Generator[list[Signals], None, None]:
        """The second half of `run`."""
        shared = [runner for runner in self._shared if runner.box.name not in STORED_BOXES]
        with closing(stream), ThreadPoolExecutor(self._options.threads) as pool:
            is_parallel = self._options.threads > 1 and len(self._observers) > 1
            each: Any = pool.map if is_parallel else map
            for index, measured in enumerate(stream):
                if not index:
                    self._check_start(measured["flow"].camera)
                yield list(each(partial(self._step, self._step(measured, shared)), self._observers))

    def _check_start(self, camera: Camera) -> None:
        start = self._options.start_px
        if start is not None and not camera.contains(np.array(start)):
            width, height = camera.size
            raise GazeError(f"start={start[0]:g},{start[1]:g} lies outside {width}x{height} pixels")

    def _through(self, runner: Runner, stream: Stream) -> Stream:
        with closing(stream):
            for signals in stream:
                yield self._step(signals, [runner])

    def _step(self, inputs: Signals, runners: list[Runner]) -> Signals:
        signals = dict(inputs)
        with self._cores:
            _deliver(inputs, runners)
            for runner in runners:
                outputs = runner.step()
                self.times.add(runner.box.stage, runner.step_ms)
                _deliver(outputs, runners)
                signals.update(outputs)
        return signals


def _deliver(signals: Mapping[str, Any], runners: list[Runner]) -> None:
    for runner in runners:
        for signal in runner.box.reads:
            if signal in signals:
                runner.receive(signal, signals[signal])
