"""Scoring a model against humans like for like, quickly enough to do so in every trial of a fit."""

from collections.abc import Iterable, Mapping

import numpy as np

from aicon_gaze.analysis.evaluation.agreement import HumanMaps, agreement_pct
from aicon_gaze.analysis.evaluation.events import like_for_like
from aicon_gaze.analysis.evaluation.positions import tracks
from aicon_gaze.analysis.evaluation.scanpaths import Scanpaths
from aicon_gaze.analysis.evaluation.timing import distances, mean_of, measures, timing_figures
from aicon_gaze.core.arrays import Array
from aicon_gaze.core.errors import GazeError


class HumanReference:
    """The humans on the clips of `ends_ms`, each up to that time. It can be pickled.

    A model is cut to the same stretch, and should cover all of it.
    """

    def __init__(self, humans: Scanpaths, ends_ms: Mapping[str, float] | None = None) -> None:
        covered = humans.ends_ms()
        wanted = covered if ends_ms is None else ends_ms
        self.ends_ms = {n: min(covered[n], wanted[n]) for n in common_clips(wanted, covered)}
        humans = humans.only(self.ends_ms)
        self.events = like_for_like(humans.foveations, self.ends_ms)
        self._measures = measures(self.events)
        self._maps = {
            clip: HumanMaps(own, humans.clips[clip], self.ends_ms[clip])
            for clip, own in tracks(humans).items()
        }
        self.human_nss = np.array([self._maps[clip].human_nss for clip in self.ends_ms])

    def figures(self) -> dict[str, float]:
        """The humans' own, and what staring at the centre scores."""
        centre = np.array([self._maps[clip].centre_nss() for clip in self.ends_ms])
        return timing_figures(self._measures) | {
            "nss": mean_of(self.human_nss),
            "centre_agreement_pct": self.agreement(centre)["agreement_pct"],
        }

    def score(self, model: Scanpaths) -> dict[str, float]:
        """A figure that the scanpaths are too short for is NaN."""
        own = measures(like_for_like(model.foveations, self.ends_ms))
        return (
            timing_figures(own) | distances(own, self._measures) | self.agreement(self.nss(model))
        )

    def nss(self, model: Scanpaths) -> Array:
        """For each clip."""
        if missing := [clip for clip in self.ends_ms if clip not in model.clips]:
            raise GazeError(f"the model has no scanpath on the humans' clip {missing[0]!r}")
        own = tracks(model)
        return np.array([self._maps[clip].nss(own[clip]) for clip in self.ends_ms])

    def agreement(self, nss: Array) -> dict[str, float]:
        share = agreement_pct(nss, self.human_nss, np.ones(len(nss)))
        return {"nss": mean_of(nss), "agreement_pct": float(share)}


def common_clips(*sides: Iterable[str]) -> list[str]:
    names = [sorted(side) for side in sides]
    if common := set(names[0]).intersection(*names):
        return sorted(common)
    examples = dict.fromkeys(", ".join(map(repr, side[:3])) for side in names)
    raise GazeError(
        f"no clip is in all of the tables: one has {'; another has '.join(examples)}. "
        "A clip's name is its file's name without the extension"
    )
