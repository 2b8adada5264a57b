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
        job, lockstep = self._job, self._lockstep
        if job.cache is None:
            return lockstep.run(self._opened.frames)
        # A damaged entry is measured anew from the start, when some frames are already read.
        cues = CacheEntry(job.cache, job.clip, self._parameters).stream(
            lambda: lockstep.measure(open_clip(job.clip).frames), lockstep.watched
        )
        return lockstep.watch(self._with_frames(cues) if with_frames else cues)

    def _with_frames(self, cues: Stream) -> Stream:
        with closing(cues):
            for signals in cues:
                if "frame" not in signals:
                    signals = signals | {"frame": next(self._opened.frames)}
                yield signals
