"""One clip through the model in lockstep, with its cues from a cache where there is one."""

from collections.abc import Generator, Sequence
from contextlib import closing
from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError
from aicon_gaze.graph.lockstep import Lockstep, Options, Signals, StageTimes, Stream
from aicon_gaze.graph.parameters import Parameters
from aicon_gaze.io.clips import Clip, OpenClip, open_clip
from aicon_gaze.io.cue_cache import CacheEntry


@dataclass(frozen=True)
class Job:
    clip: Clip
    parameters: Parameters
    options: Options
    cache: Path | None = None
    target: Array | None = None
    """A picture of the thing to search for."""
    humans: pd.DataFrame | None = None
    """People's foveations on this clip, to be drawn."""


def jobs_for(
    clips: Sequence[Clip], parameters: Parameters, options: Options, cache: Path | None
) -> list[Job]:
    """With absolute paths, for workers in other folders."""
    if parameters.true_objects and not all("true_objects" in clip.given for clip in clips):
        raise GazeError("true_objects needs the true masks: pass --masks DIR")
    located, cache = parameters.with_absolute_paths(), cache and cache.absolute()
    return [
        Job(replace(clip, path=clip.path.absolute()), located, options, cache) for clip in clips
    ]


class Playback:
    def __init__(self, job: Job, opened: OpenClip, times: StageTimes | None = None) -> None:
        self._job, self._opened = job, opened
        parameters = job.parameters
        if opened.bag and opened.bag.profile:
            mounted = opened.bag.profile.model_settings(is_commanded=False)
            parameters = parameters.model_copy(update=mounted)
        self._parameters = parameters
        self._lockstep = Lockstep(
            parameters, job.options, times, job.clip.given, every_cue=bool(job.cache)
        )
        if job.target is not None:
            self._lockstep.find(job.target)

    def steps(self, with_frames: bool = False) -> Generator[list[Signals], None, None]:
        """As `Lockstep.run`. From a cache, the pictures are read only `with_frames`."""
        cues = self._cues()
        if with_frames and self._job.cache:
            cues = self._with_frames(cues)
        return self._lockstep.watch(cues)

    def _cues(self) -> Stream:
        job, lockstep = self._job, self._lockstep
        if job.cache is None:
            return lockstep.measure(self._opened.frames)
        entry = CacheEntry(job.cache, job.clip, self._parameters)
        return entry.stream(lambda: lockstep.measure(self._opened.frames), lockstep.watched)

    def _with_frames(self, cues: Stream) -> Stream:
        with closing(cues):
            frames = open_clip(self._job.clip).frames
            for signals, frame in zip(cues, frames, strict=False):
                yield signals | {"frame": frame}
