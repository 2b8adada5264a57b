"""Saliency on every frame, from the last key frame."""

from collections.abc import Sequence

from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.signals import Embedding, Map
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.readout import load_readout
from aicon_gaze.cues.upright import Upright

_UNSEEN_SALIENCY = 0.01
"""About that of a background, for what has come into view since the key frame."""


class Saliency:
    def __init__(self, parameters: CueParameters, trail: Trail) -> None:
        self._readout = load_readout(parameters.saliency_weights)
        self._is_absolute = parameters.saliency_scale == "absolute"
        self._trail = trail
        self._upright = Upright(parameters.image_rotation_deg)
        self._map = Carried(trail, fill=_UNSEEN_SALIENCY)

    def step(self, embedding: Sequence[Embedding]) -> dict[str, object]:
        flow = self._trail.flow
        size = self._upright.size(flow.grid.size)
        fresh = [
            Map(
                key.stamp_ns,
                self._upright.undo(self._readout.saliency(key.features, size, self._is_absolute)),
            )
            for key in embedding[-1:]
        ]
        saliency = self._map.update(fresh)
        return {} if saliency is None else {"saliency": Map(flow.stamp_ns, saliency)}
