"""Saliency on every frame, from the last key frame."""

from collections.abc import Sequence

from aicon_gaze.core.arrays import resize_image, size_of
from aicon_gaze.core.carry import Carried, Trail
from aicon_gaze.core.signals import Embedding, Map
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.readout import load_readout
from aicon_gaze.cues.sam import DEFAULT_MODEL, input_size
from aicon_gaze.cues.sam.model import load_sam
from aicon_gaze.cues.upright import Upright

_UNSEEN_SALIENCY = 0.01
"""About that of a background, for what has come into view since the key frame."""
_LARGEST_TRAINED_SIZE = 384


class Saliency:
    def __init__(self, parameters: CueParameters, trail: Trail) -> None:
        self._readout = load_readout(parameters.saliency_weights)
        self._is_absolute = parameters.saliency_scale == "absolute"
        self._trail = trail
        self._upright = Upright(parameters.image_rotation_deg)
        self._map = Carried(trail, fill=_UNSEEN_SALIENCY)
        self._own_sam = (
            None
            if parameters.readout_fits_sam
            else load_sam(DEFAULT_MODEL, parameters.device, parameters.precision)
        )
        self._own_size = min(parameters.sam_size, _LARGEST_TRAINED_SIZE)

    def step(
        self, embedding: Sequence[Embedding], view: Sequence[Map], given_saliency: Sequence[Map]
    ) -> dict[str, object]:
        flow = self._trail.flow
        size = self._upright.size(flow.grid.size)
        fresh = list(given_saliency)
        if not fresh and (key := self._readable_key(embedding, view)):
            upright = self._readout.saliency(key.features, size, self._is_absolute)
            fresh.append(Map(key.stamp_ns, self._upright.undo(upright)))
        saliency = self._map.update(fresh)
        return {} if saliency is None else {"saliency": Map(flow.stamp_ns, saliency)}

    def _readable_key(
        self, embedding: Sequence[Embedding], view: Sequence[Map]
    ) -> Embedding | None:
        """Beside a SAM that the readout does not know, its own encodes the newest picture."""
        if self._own_sam is None:
            return embedding[-1] if embedding else None
        if not (embedding and view):
            return None
        pixels = view[-1].values
        pixels = resize_image(pixels, input_size(size_of(pixels), self._own_size))
        return Embedding(view[-1].stamp_ns, self._own_sam.encode(self._upright.picture(pixels)))
