"""IDs that last from frame to frame (Eqs. 14 and 15)."""

from itertools import cycle, islice

import numpy as np
from scipy.optimize import linear_sum_assignment

from aicon_gaze.belief.recognition import Likeness
from aicon_gaze.core.arrays import Array, kernel
from aicon_gaze.core.labels import ID_COUNT
from aicon_gaze.core.warp import warp

HISTORY = 5
_REGION_BITS = 12
MAX_REGIONS = 2**_REGION_BITS


class Identities:
    def __init__(self, shape: tuple[int, ...], discount: float) -> None:
        self._discount = discount
        self._past = np.zeros(shape, np.uint64)
        """Each cell's region in the last five frames, in one word, so that they move as one map."""
        self._ids = np.zeros((HISTORY, MAX_REGIONS), np.uint16)
        """The ID of each of those regions, newest frame first."""
        self._counts = [1] * HISTORY
        self._numbers = cycle(range(1, ID_COUNT))

    @property
    def latest(self) -> Array:
        """The ID of each region of the last map."""
        return self._ids[0]

    def move(self, sources: Array) -> None:
        self._past = warp(self._past, sources)

    def recall(self, cells: Array, ids: Array) -> Array:
        """Take these flat indices to have had `ids` in the last frame, and return its map."""
        last, count = self._ids[0], self._counts[0]
        missing = np.setdiff1d(ids, last[:count])[: MAX_REGIONS - count]
        self._counts[0] = count = count + len(missing)
        last[count - len(missing) : count] = missing
        region_of = np.zeros(ID_COUNT, np.uint64)
        region_of[last[:count]] = np.arange(count)
        self._past.ravel()[cells] = region_of[ids]
        return warp(last, (self._past & np.uint64(MAX_REGIONS - 1)).astype(np.int32))

    def assign(self, regions: Array, likeness: Likeness | None = None) -> Array:
        """Turn regions numbered from 1 into an object map."""
        ids = np.zeros(regions.max() + 1, np.uint16)
        past_ids = self._ids[:, : max(self._counts)]
        in_use = set(past_ids.ravel().tolist()) | set(likeness.ids.tolist() if likeness else ())
        known = np.array(sorted(in_use), np.uint16)
        shared = _overlap_and_push(regions.ravel(), self._past.ravel(), len(ids), past_ids.shape[1])
        scores = _scores(shared, np.searchsorted(known, past_ids), len(known), self._discount)
        if likeness:
            scores[:, np.searchsorted(known, likeness.ids)] += likeness.scores
        scores = np.maximum(scores[1:, 1:], 0)
        rows, matches = linear_sum_assignment(scores, maximize=True)
        overlapping = scores[rows, matches] > 0
        ids[rows[overlapping] + 1] = known[matches[overlapping] + 1]
        fresh = np.flatnonzero(ids == 0)[1:]
        # A number returns only after all 65535 have had their turn.
        ids[fresh] = list(islice((n for n in self._numbers if n not in in_use), len(fresh)))
        self._ids[1:], self._ids[0] = self._ids[:-1], 0
        self._ids[0, : len(ids)] = ids
        self._counts = [len(ids), *self._counts[:-1]]
        return warp(ids, regions)


@kernel
def _overlap_and_push(regions: Array, past: Array, count: int, past_count: int) -> Array:
    """Count the cells of `[age, region, past region]`, and add `regions` to the past."""
    shared = np.zeros((HISTORY, count, past_count), np.int32)
    ends = np.empty(regions.size, np.uint32)
    runs = np.uint64(0)
    for cell in range(1, regions.size):  # without a branch: runs are short and hard to predict
        ends[runs] = cell
        runs += np.uint64((regions[cell] != regions[cell - 1]) | (past[cell] != past[cell - 1]))
    ends[runs] = regions.size
    start = np.uint32(0)
    for end in ends[: runs + np.uint64(1)]:
        region, word = np.uint32(regions[start]), past[start]
        for age in range(HISTORY):
            past_region = (word >> np.uint64(age * _REGION_BITS)) & np.uint64(MAX_REGIONS - 1)
            shared[age, region, past_region] += end - start
        start = end
    kept = np.uint64((1 << HISTORY * _REGION_BITS) - 1)
    for cell in range(regions.size):
        past[cell] = (past[cell] << np.uint64(_REGION_BITS) | np.uint64(regions[cell])) & kept
    return shared


@kernel
def _scores(shared: Array, columns: Array, known: int, discount: float) -> Array:
    """Eq. 15 for each region and known ID, whose column `columns[age, past region]` gives."""
    _, count, past_count = shared.shape
    scores = np.zeros((count, known))
    for age in range(HISTORY):
        past_areas = np.zeros(past_count, np.int32)
        for region in range(count):
            past_areas += shared[age, region]
        for region in range(count):
            cells = shared[age, region]
            area = cells.sum()
            for past in range(past_count):
                if cells[past]:
                    iou = cells[past] / (area + past_areas[past] - cells[past])
                    scores[region, columns[age, past]] += discount**age * iou
    return scores
