"""MultiMatch (Dewhurst et al., 2012) on a sample of pairs of scanpaths, without simplification."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np
from multimatch_gaze import docomparison

from aicon_gaze.analysis.evaluation.events import until
from aicon_gaze.analysis.evaluation.resampling import clip_draws, interval
from aicon_gaze.analysis.evaluation.scanpaths import Scanpaths
from aicon_gaze.analysis.evaluation.timing import mean_of
from aicon_gaze.core.arrays import Array

DIMENSIONS = ("shape", "direction", "length", "position", "duration")
# An alignment takes milliseconds, and grows with the product of the two lengths.
MAX_PAIRS, MAX_FOVEATIONS = 100, 30
_FEWEST_FOVEATIONS = 3


def multimatch(own: Scanpaths, humans: Scanpaths, ends_ms: Mapping[str, float]) -> dict[str, Any]:
    """Similarities averaged over clips. Humans set against themselves pair different observers."""
    rng = np.random.default_rng(0)
    first, second = _vectors(own, ends_ms), _vectors(humans, ends_ms)
    is_same = own is humans
    usable = [clip for clip in first if len(second[clip]) > is_same]
    clips = [usable[index] for index in rng.permutation(len(usable))[:MAX_PAIRS]]
    means, count = [], 0
    for clip in clips:
        others = len(second[clip]) - is_same
        pairs = len(first[clip]) * others
        scores = []
        for pair in rng.choice(pairs, min(pairs, MAX_PAIRS // len(clips)), replace=False):
            one, other = divmod(pair, others)
            other += is_same and other >= one
            size = list(humans.clips[clip].size)
            scores.append(docomparison(first[clip][one], second[clip][other], size))
        means.append(np.mean(scores, axis=0))
        count += len(scores)
    columns = dict(zip(DIMENSIONS, np.reshape(means, (-1, len(DIMENSIONS))).T, strict=True))
    draws = clip_draws(len(clips)) / len(clips) if clips else np.zeros((0, 0))
    return {
        "n_pairs": count,
        **{name: mean_of(values) for name, values in columns.items()},
        "ci95": {name: interval(draws @ values) for name, values in columns.items()},
    }


def _vectors(scanpaths: Scanpaths, ends_ms: Mapping[str, float]) -> dict[str, list[Array]]:
    rows = until(scanpaths.foveations, ends_ms).dropna(subset=["x_px", "y_px"])
    rows = rows[rows.duration_ms > 0]
    columns = [rows.x_px, rows.y_px, rows.duration_ms / 1000]
    records = np.rec.fromarrays(columns, formats="f8,f8,f8", names="start_x,start_y,duration")
    found = defaultdict(list)
    for (clip, _), own in sorted(rows.groupby(["clip", "path"]).indices.items()):
        if len(own) >= _FEWEST_FOVEATIONS:
            found[clip].append(np.asarray(records[own[:MAX_FOVEATIONS]]))
    return found
