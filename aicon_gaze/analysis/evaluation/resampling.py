"""Intervals over clips, and the noise floor between halves of the observers.

Both weigh groups of rows. Each group is summed once, so a resample is one row of a matrix product.
"""

import math
from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from itertools import combinations

import numpy as np
import pandas as pd

from aicon_gaze.analysis.evaluation.timing import (
    DISTANCES,
    comparable,
    figures_from,
    mean_of,
    measures,
    median_of,
    present,
    ratio,
)
from aicon_gaze.core.arrays import Array

RESAMPLES = 2000
MAX_SPLITS = 200
# Distributions are read at all their values, or at as many quantiles as these budgets allow.
_CELLS, _FEWEST_LEVELS, _MOST_LEVELS = 1_000_000, 256, 8192


@lru_cache(maxsize=4)
def clip_draws(clips: int) -> Array:
    """How often each resample holds each clip. One clip alone gives no interval."""
    draws = np.random.default_rng(0).multinomial(clips, [1 / clips] * clips, RESAMPLES)
    return draws[: RESAMPLES * (clips > 1)].astype(np.float32)


def interval(values: Array) -> list[float] | None:
    return np.percentile(values, (2.5, 97.5)).tolist() if len(values := present(values)) else None


def timing_intervals(
    rows: pd.DataFrame, clips: Sequence[str], draws: Array, humans: pd.DataFrame | None = None
) -> dict[str, list[float] | None]:
    own = _Groups(rows, "clip", clips)
    found = own.figures(draws)
    if humans is not None:
        other = _Groups(humans, "clip", clips)
        distance = cache(lambda name: _distances(name, (own, draws), (other, draws)))
        found |= {k: distance(name) for k, name in comparable(own.measures, other.measures).items()}
    return {key: interval(values) for key, values in found.items()}


def splits(observers: int) -> Array:
    """Who is in the first half: every way, or `MAX_SPLITS` random ones if there are more."""
    half, is_even = observers // 2, observers % 2 == 0
    if observers < 2:
        return np.zeros((0, observers), bool)
    if math.comb(observers, half) > MAX_SPLITS * (1 + is_even):
        order = np.tile(np.arange(observers), (MAX_SPLITS, 1))
        return np.random.default_rng(0).permuted(order, axis=1) < half
    # Equal halves would come up twice, swapped.
    ways = [way for way in combinations(range(observers), half) if not is_even or 0 in way]
    return np.array([np.isin(np.arange(observers), way) for way in ways])


def timing_halves(rows: pd.DataFrame) -> dict[str, Mapping[str, float] | int]:
    """The KS distances between the halves, and for other figures their absolute difference."""
    observers = sorted(rows.observer.unique())
    groups, first = _Groups(rows, "observer", observers), splits(len(observers)).astype(np.float32)
    one, other = groups.figures(first), groups.figures(1 - first)
    found = {key: np.abs(one[key] - other[key]) for key in one}
    for key, name in DISTANCES.items():
        found[key] = _distances(name, (groups, first), (groups, 1 - first))
    return {"n_splits": len(first), **{key: _spread(values) for key, values in found.items()}}


class _Groups:
    def __init__(self, rows: pd.DataFrame, column: str, names: Sequence[str]) -> None:
        self.measures, self.count = measures(rows), len(names)
        self._group = pd.Index(names).get_indexer(rows[column])

    def figures(self, weights: Array) -> dict[str, Array]:
        def mean(name: str) -> Array:
            values, group = self._values(name)
            totals, counts = (np.bincount(group, each, self.count) for each in (values, None))
            return ratio(weights @ totals, weights @ counts)

        def median(name: str) -> Array:
            levels = _levels(self.measures[name], self.count, RESAMPLES)
            shares = self.shares_up_to(levels, name, weights)
            return np.where(shares[:, -1] > 0, levels[(shares >= 0.5).argmax(axis=1)], np.nan)

        return figures_from(cache(mean), cache(median))

    def shares_up_to(self, levels: Array, name: str, weights: Array) -> Array:
        """The distribution function for each row of `weights`."""
        values, group = self._values(name)
        cells = group * len(levels) + np.searchsorted(levels, values)
        counts = np.bincount(cells, minlength=self.count * len(levels))
        summed = weights @ counts.reshape(self.count, len(levels)).cumsum(1).astype(weights.dtype)
        return ratio(summed, summed[:, -1:])

    def _values(self, name: str) -> tuple[Array, Array]:
        known = ~np.isnan(self.measures[name])
        return self.measures[name][known], self._group[known]


def _levels(values: Array, *sizes: int) -> Array:
    values = np.sort(present(values))
    if not len(values):
        return np.zeros(1)
    most = int(np.clip(_CELLS // max(*sizes, 1), _FEWEST_LEVELS, _MOST_LEVELS))
    return np.unique(values[np.linspace(0, len(values) - 1, most).round().astype(int)])


def _distances(name: str, *sides: tuple[_Groups, Array]) -> Array:
    values = np.concatenate([groups.measures[name] for groups, _ in sides])
    levels = _levels(values, *sides[0][1].shape)
    one, other = (groups.shares_up_to(levels, name, weights) for groups, weights in sides)
    return np.abs(one - other).max(axis=1)


def _spread(values: Array) -> dict[str, float]:
    p95, most = np.percentile(known, (95, 100)) if len(known := present(values)) else [np.nan] * 2
    return {"mean": mean_of(values), "median": median_of(values), "p95": p95, "max": most}
