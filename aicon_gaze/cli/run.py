"""`aicon-gaze run`: the model in lockstep over many clips."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

import numpy as np

from aicon_gaze.batch.playback import Job
from aicon_gaze.batch.runs import Outcome, write_clip, write_on_workers
from aicon_gaze.batch.workers import Workers
from aicon_gaze.cli.console import progress_bar, say
from aicon_gaze.graph.lockstep import StageTimes
from aicon_gaze.io.clips import OpenClip
from aicon_gaze.io.images import read_image
from aicon_gaze.io.rerun_view import RerunView
from aicon_gaze.io.results import Results
from aicon_gaze.io.scanpath_tables import human_foveations


def description(job: Job, preset: str) -> dict[str, Any]:
    return {"preset": preset, "parameters": job.parameters.model_dump(), **asdict(job.options)}


class Run:
    """One clip that fails does not stop the others."""

    def __init__(
        self, jobs: Sequence[Job], out: Path, described: Mapping[str, Any], **outputs: bool
    ) -> None:
        self._jobs = jobs
        names = [job.clip.name for job in jobs]
        self._results = Results(out, names, described, **outputs)
        self._times = StageTimes()
        self._errors: dict[str, str] = {}
        self._stated: set[str] = set()

    def execute(self, workers: Workers, view: RerunView | None = None) -> bool:
        """Return whether every clip ran to its end."""
        finished = False
        try:
            self._here(view) if workers.client is None else self._on(workers)
            finished = True
        finally:
            self._results.close(
                complete=finished and not self._errors,
                errors=self._errors,
                stage_ms=self._times.summary(np.median),
                stage_mean_ms=self._times.summary(np.mean),
            )
        if self._results.clips:
            say(self._results.summary())
        return not self._errors

    def _here(self, view: RerunView | None) -> None:
        for job in self._jobs:
            name, outcome = job.clip.name, Outcome(self._times)

            def track(steps: Iterable[Any], opened: OpenClip, name: str = name) -> Iterator[Any]:
                self._report(name, Outcome(assumptions=opened.assumptions))
                with progress_bar() as progress:
                    yield from progress.track(steps, opened.expected_frames, description=name)

            write_clip(job, self._results, track, outcome, view)
            self._report(name, outcome)

    def _on(self, workers: Workers) -> None:
        outcomes: Any = write_on_workers(workers, self._jobs, self._results)
        with progress_bar() as progress, closing(outcomes):
            tracked = progress.track(self._jobs, description="clips")
            for job, outcome in zip(tracked, outcomes, strict=True):
                self._times.extend(outcome.times)
                self._report(job.clip.name, outcome)

    def _report(self, clip: str, outcome: Outcome) -> None:
        for assumption in outcome.assumptions:
            if assumption not in self._stated:
                self._stated.add(assumption)
                say(f"{clip}: assuming {assumption}")
        if outcome.error:
            self._errors[clip] = outcome.error
            say(f"error: {outcome.error}")


def with_extras(jobs: Sequence[Job], find: Path | None, human: Path | None) -> list[Job]:
    target = read_image(find) if find else None
    people = human_foveations(human, [job.clip.name for job in jobs]) if human else {}
    return [replace(job, target=target, humans=people.get(job.clip.name)) for job in jobs]
