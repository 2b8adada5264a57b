"""A weighted set of segmentations (Eqs. 1-3 and 11-13)."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from aicon_gaze.belief import edges as kernels
from aicon_gaze.belief.distances import boundary_distances
from aicon_gaze.belief.edges import BANK, MAX_CUES
from aicon_gaze.belief.prediction import move
from aicon_gaze.core.arrays import Array

_BIT = np.uint64(1) << np.arange(64, dtype=np.uint64)


@dataclass(frozen=True)
class Measurement:
    labels: Array
    """A cue with at least one boundary. Label 0 is for cells that it knows nothing about."""
    taken: Array
    """(labels, particles): whether that segment is painted into that particle."""
    importance: float


class ParticleSet:
    def __init__(self, count: int, shape: tuple[int, ...]) -> None:
        self.count = count
        self.weights = np.full(count, 1 / count)
        banks = -(-count // BANK)
        self._edges = np.zeros((banks, 2, *shape), np.uint64)
        self._spare = np.zeros_like(self._edges)
        self._boundary = np.zeros((banks, *shape), np.uint64)

    def resample(self, offset: float) -> None:
        """Draw systematically, with pointers that start at `offset` in [0, 1)."""
        pointers = (offset + np.arange(self.count)) / self.count
        parents = np.searchsorted(np.cumsum(self.weights)[:-1], pointers, side="right")
        self._spare.fill(0)
        for bank, start in enumerate(range(0, self.count, BANK)):
            from_bank, from_bit = np.divmod(parents[start : start + BANK], BANK)
            for source in np.unique(from_bank):
                children = np.zeros(BANK, np.uint64)
                (drawn,) = np.nonzero(from_bank == source)
                np.bitwise_or.at(children, from_bit[drawn], _BIT[drawn])
                tables = kernels.lookup_tables(children)
                kernels.add_lookups(self._edges[source].ravel(), tables, self._spare[bank].ravel())
        self._edges, self._spare = self._spare, self._edges
        self.weights = np.full(self.count, 1 / self.count)

    def predict(self, sources: Array) -> None:
        """Eq. 2."""
        for edges, moved in zip(self._edges, self._spare, strict=True):
            move(edges, sources, moved)
        self._edges, self._spare = self._spare, self._edges

    def redraw(self, labels: Array, cells: Array) -> None:
        for edges in self._edges:
            kernels.redraw(edges, labels, cells)

    def measure(self, measurements: Sequence[Measurement]) -> None:
        """Insert every cue, in order, and then weigh by all of them (Eqs. 11-13)."""
        importance = np.zeros(MAX_CUES)
        importance[: len(measurements)] = [measurement.importance for measurement in measurements]
        log_weights = []
        for bank, (edges, boundary) in enumerate(zip(self._edges, self._boundary, strict=True)):
            for lane, measurement in enumerate(measurements, start=BANK):
                taken = measurement.taken[:, bank * BANK : (bank + 1) * BANK]
                # A cue's own lane is a particle that takes all of its segments.
                takers = (taken @ _BIT[: taken.shape[1]]) | _BIT[lane]
                kernels.insert(edges, measurement.labels, takers)
            kernels.mark_boundaries(edges, boundary)
            to_cues, to_particles = boundary_distances(boundary)
            log_weights.append(-(np.log1p(to_cues) + np.log1p(to_particles)) @ importance)
        log_weight = np.concatenate(log_weights)[: self.count]
        weights = self.weights * np.exp(log_weight - log_weight.max())
        self.weights = weights / weights.sum()

    def boundary_likelihood(self) -> Array:
        """Eq. 3, as of the last measurement."""
        likelihood = np.zeros(self._boundary.shape[1:], np.float32)
        weights = np.zeros((len(self._boundary), BANK), np.float32)
        weights.flat[: self.count] = self.weights
        for boundary, bank_weights in zip(self._boundary, weights, strict=True):
            tables = kernels.lookup_tables(bank_weights)
            kernels.add_lookups(boundary.ravel(), tables, likelihood.ravel())
        return likelihood

    def sample(self) -> Array:
        """The boundaries of eight particles, one in each bit."""
        return self._boundary[0].astype(np.uint8)

    def boundary(self, particle: int) -> Array:
        """One particle's boundary image, as of the last measurement."""
        bank, bit = divmod(particle, BANK)
        return (self._boundary[bank] & _BIT[bit]).astype(bool)
