"""Trying parameter values against human observers."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

import pandas as pd

from aicon_gaze.analysis.evaluation.reference import HumanReference
from aicon_gaze.analysis.evaluation.scanpaths import Display, Scanpaths
from aicon_gaze.analysis.result_tables import Result, tabulate
from aicon_gaze.batch.playback import Job, Playback
from aicon_gaze.batch.search import Trial, Values
from aicon_gaze.batch.workers import Workers
from aicon_gaze.io.clips import open_clip

_DELAY_SCALE_MS = 1000
"""A return delay that is 10 ms off counts as a share of turns that is 1% off."""


@dataclass(frozen=True)
class Objective:
    """The mean KS distance, and two optional terms."""

    agreement_weight: float = 0.0
    turn_weight: float = 0.0

    def loss(self, own: Mapping[str, float], humans: Mapping[str, float]) -> float:
        shares_off = sum(abs(own[key] - humans[key]) for key in ("forward_pct", "return_pct")) / 100
        delay_off = abs(own["ior_aligned_ms"] - humans["ior_aligned_ms"]) / _DELAY_SCALE_MS
        terms = (
            (0.5, own["ks_fd"]),
            (0.5, own["ks_sa_true"]),
            (self.agreement_weight, 1 - own["agreement_pct"] / 100),
            (self.turn_weight, shares_off + delay_off),
        )
        # A model that hardly moves has no distribution, which is as far off as can be.
        return sum(weight * (1 if math.isnan(term) else term) for weight, term in terms)


@dataclass(frozen=True)
class Fit:
    jobs: Sequence[Job]
    displays: Mapping[str, Display]
    humans: HumanReference
    objective: Objective

    def trials(self, workers: Workers, points: Sequence[Values]) -> Iterator[Trial]:
        """All have the same seed, so that their differences come from the values."""
        pending = [
            workers.start(_simulate, [with_values(job, values) for job in self.jobs])
            for values in points
        ]
        figures = self.humans.figures()
        for values in points:
            scores = self.humans.score(self._scanpaths([result() for result in pending.pop(0)]))
            plain = {name: float(score) for name, score in scores.items()}
            yield Trial(values, plain, self.objective.loss(scores, figures))

    def _scanpaths(self, results: Sequence[Result]) -> Scanpaths:
        named = list(zip((job.clip.name for job in self.jobs), results, strict=True))
        foveations = pd.concat([result.foveations.assign(clip=name) for name, result in named])
        gaze = pd.concat([result.gaze.assign(clip=name) for name, result in named])
        return Scanpaths.from_tables(foveations, self.displays, gaze)


def with_values(job: Job, values: Values) -> Job:
    return replace(job, parameters=job.parameters.model_copy(update=values))


def _simulate(job: Job) -> Result:
    # One thread, as the tasks themselves fill the cores.
    alone = replace(job, options=replace(job.options, threads=1))
    return tabulate(Playback(alone, open_clip(job.clip)).steps(), job.options.observers)
