"""Scanpaths as tables in memory, for studies and fits."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from aicon_gaze.analysis.scanpath_tables import Result, tabulate
from aicon_gaze.batch.playback import Job, Playback, fill_cache
from aicon_gaze.batch.workers import Workers
from aicon_gaze.core.camera import Camera
from aicon_gaze.io.clips import open_clip


@dataclass(frozen=True)
class Simulation:
    """The tables of a run, and each clip's camera."""

    foveations: pd.DataFrame
    gaze: pd.DataFrame
    cameras: dict[str, Camera]


def prepare(workers: Workers, jobs: Sequence[Job], on_clip: Callable[[], None]) -> None:
    """Compute each clip's cues once, before many tasks want them at the same time."""
    sized = [replace(job, options=replace(job.options, threads=workers.threads)) for job in jobs]
    for result in workers.start(fill_cache, sized):
        result()
        on_clip()


def start(workers: Workers, jobs: Sequence[Job]) -> Callable[[], Simulation]:
    """The returned function waits for all the jobs' clips."""
    pending = workers.start(_simulate, jobs)

    def gather() -> Simulation:
        results = {job.clip.name: result() for job, result in zip(jobs, pending, strict=True)}
        foveations, gaze = (
            pd.concat([getattr(r, table).assign(clip=name) for name, (r, _) in results.items()])
            for table in ("foveations", "gaze")
        )
        return Simulation(foveations, gaze, {name: camera for name, (_, camera) in results.items()})

    return gather


def _simulate(job: Job) -> tuple[Result, Camera]:
    return tabulate(Playback(job, open_clip(job.clip)).steps(), job.options.observers)
