"""Saliency and the likeness to a search target, on every frame, from the last key frame."""

from collections import deque
from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from aicon_gaze.core.arrays import Array, Size, resize_image, size_of
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.signals import Embedding, Map
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.readout import load_readout
from aicon_gaze.cues.sam import DEFAULT_MODEL, input_size
from aicon_gaze.cues.sam.model import Sam, load_sam
from aicon_gaze.cues.target import Target
from aicon_gaze.cues.upright import Upright

_UNSEEN_SALIENCY = 0.01
"""About that of a background, for what has come into view since the key frame."""
_LARGEST_TRAINED_SIZE = 384
_RECENT_VIEWS = 45
"""Live, a key frame's embedding comes this many frames after its picture at most."""


class Saliency:
    def __init__(self, parameters: CueParameters, trail: Trail) -> None:
        self._parameters = parameters
        self._readout = load_readout(parameters.saliency_weights)
        self._reads_embedding = parameters.readout_fits_sam
        self._trail = trail
        self._upright = Upright(parameters.image_rotation_deg)
        self._map = Carried(trail, fill=_UNSEEN_SALIENCY**parameters.saliency_power)
        self._given = Carried(trail, max_age_s=parameters.key_frame_interval_s)
        self._similarity = Carried(trail)
        self._target: Target | None = None
        self._views: deque[Map] = deque(maxlen=_RECENT_VIEWS)

    def step(
        self,
        embedding: Sequence[Embedding],
        view: Sequence[Map],
        given_saliency: Sequence[Map],
        target: Sequence[Map],
    ) -> dict[str, object]:
        flow, parameters = self._trail.flow, self._parameters
        if target:
            self._aim_at(target[-1].values)
        if self._target or not self._reads_embedding:
            self._views.extend(view)
        given = self._given.update(given_saliency)
        size = self._upright.size(flow.grid.size)
        saliency, similarity = [], []
        if embedding and (given is None or self._target) and (key := self._readable(embedding[-1])):
            read = self._readout.saliency(
                key.features, size, parameters.saliency_scale == "absolute"
            )
            sharp = np.maximum(read, 1e-4) ** np.float32(parameters.saliency_power)
            saliency.append(Map(key.stamp_ns, self._upright.undo(sharp)))
            if self._target and self._views:
                alike = self._target.similarity(key.features, self._picture(key.stamp_ns), size)
                similarity.append(Map(key.stamp_ns, self._upright.undo(alike)))
        own = self._map.update(saliency)
        maps = {
            "saliency": self._centred(own) if given is None and own is not None else given,
            "similarity": self._similarity.update(similarity),
        }
        return {name: Map(flow.stamp_ns, m) for name, m in maps.items() if m is not None}

    def _aim_at(self, picture: Array) -> None:
        """An empty picture ends the search."""
        self._target = Target(picture, self._sam(), self._readout) if picture.size else None
        self._similarity = Carried(self._trail)

    def _sam(self) -> Sam:
        p = self._parameters
        return load_sam(
            p.sam_model if self._reads_embedding else DEFAULT_MODEL, p.device, p.precision
        )

    def _picture(self, stamp_ns: int) -> Array:
        nearest = min(self._views, key=lambda view: abs(view.stamp_ns - stamp_ns))
        return np.ascontiguousarray(self._upright.picture(nearest.values))

    def _readable(self, key: Embedding) -> Embedding | None:
        """Beside a SAM that the readout does not know, its own encodes the key frame again."""
        if self._reads_embedding:
            return key
        if not self._views:
            return None
        pixels = self._picture(key.stamp_ns)
        size = input_size(size_of(pixels), min(self._parameters.sam_size, _LARGEST_TRAINED_SIZE))
        return Embedding(key.stamp_ns, self._sam().encode(resize_image(pixels, size)))

    def _centred(self, saliency: Array) -> Array:
        if not self._parameters.centre_sigma:
            return saliency
        biased = saliency * _centre_bias(size_of(saliency), self._parameters.centre_sigma)
        if self._parameters.saliency_scale == "frame":
            biased *= 1 / max(biased.max(), np.float32(1e-20))
        return biased


@lru_cache(maxsize=4)
def _centre_bias(size: Size, sigma: float) -> Array:
    right, down = ((np.arange(side) + 0.5) / side - 0.5 for side in size)
    exponent = (down[:, None] ** 2 + right**2) / (2 * sigma**2)
    return np.exp(-np.minimum(exponent, 12), dtype=np.float32)
