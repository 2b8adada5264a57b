"""Gaze agreement: the NSS of a gaze on the map of where the humans look at that moment."""

from collections.abc import Sequence

import numpy as np

from aicon_gaze.analysis.evaluation.positions import Track
from aicon_gaze.analysis.evaluation.scanpaths import Display
from aicon_gaze.analysis.evaluation.timing import mean_of, ratio
from aicon_gaze.core.arrays import Array

FIRST_MS, EVERY_MS = 500, 200
SIGMA_DEG = 1.0
# Work grows with the square of a map's observers, and more of them hardly change it.
MAX_OBSERVERS = 200
_SAMPLES_A_SIGMA = 4


class HumanMaps:
    """One clip's maps. None is drawn: the Gaussians' sums give each map's mean and deviation."""

    def __init__(self, humans: Sequence[Track], display: Display, end_ms: float) -> None:
        self._times_ms = np.arange(FIRST_MS, end_ms, EVERY_MS, dtype=float)
        self._sigma_px = SIGMA_DEG * display.px_per_deg
        self._size = np.array(display.size) / self._sigma_px
        chosen = humans[:: -(-len(humans) // MAX_OBSERVERS)]
        self._humans = np.stack([self._positions(human) for human in chosen], axis=1)
        self._mean, self._deviation = np.full((2, len(self._times_ms)), np.nan)
        own = np.full(self._humans.shape[:2], np.nan)
        for moment, points in enumerate(self._humans):
            known = np.isfinite(points).all(axis=1)
            if known.any():
                own[moment, known] = self._prepare(moment, points[known])
        self.human_nss = mean_of(own.ravel())
        """What one human scores on the others' map."""

    def nss(self, scanpaths: Sequence[Track]) -> float:
        return mean_of(np.concatenate([self._scores(self._positions(own)) for own in scanpaths]))

    def centre_nss(self) -> float:
        return mean_of(self._scores(np.tile(self._size / 2, (len(self._times_ms), 1))))

    def _positions(self, track: Track) -> Array:
        return track.position_at(self._times_ms) / self._sigma_px

    def _scores(self, points: Array) -> Array:
        heights = np.nansum(_gaussian(self._humans - points[:, None]), axis=1)
        scores = ratio(heights - self._mean, self._deviation)
        return np.where(np.isfinite(points).all(axis=1), scores, np.nan)

    def _prepare(self, moment: int, points: Array) -> Array:
        """Note this map's mean and deviation. Return each human's NSS on the map without them."""
        means, products = np.ones(len(points)), np.ones((len(points), len(points)))
        for centres, length in zip(points.T, self._size, strict=True):
            count = int(np.ceil(length * _SAMPLES_A_SIGMA))
            places = (np.arange(count) + 0.5) * length / count
            profiles = _gaussian((places - centres[:, None])[..., None])
            means *= profiles.mean(axis=1)
            products *= profiles @ profiles.T / count
        self._mean[moment] = means.sum()
        self._deviation[moment] = _deviation(products.sum(), means.sum())
        others_mean = means.sum() - means
        others_square = products.sum() - 2 * products.sum(axis=1) + products.diagonal()
        heights = _gaussian(points - points[:, None]).sum(axis=1) - 1
        return ratio(heights - others_mean, _deviation(others_square, others_mean))


def agreement_pct(nss: Array, human_nss: Array, weights: Array) -> Array:
    """The share of a human's score, both averaged over the clips that have both."""
    known = np.isfinite(nss + human_nss)
    return 100 * ratio(weights[..., known] @ nss[known], weights[..., known] @ human_nss[known])


def _gaussian(offsets: Array) -> Array:
    return np.exp(-0.5 * np.einsum("...i,...i", offsets, offsets))


def _deviation(mean_square: Array | float, mean: Array | float) -> Array:
    """0 for a map that is flat but for rounding: nobody looks into the picture."""
    variance = mean_square - mean**2
    return np.sqrt(np.where(variance > 1e-12, variance, 0))
