"""SAM on NumPy arrays: one encoding of a picture, then masks for any number of points."""

from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np
import torch
from safetensors import SafetensorError
from transformers import Sam2Model
from transformers.utils import logging as transformers_logging

from aicon_gaze.core.arrays import Array, size_of
from aicon_gaze.core.errors import GazeError
from aicon_gaze.cues.sam import CELL
from aicon_gaze.cues.sam.decoder import Decoder
from aicon_gaze.cues.sam.encoder import Encoder
from aicon_gaze.cues.sam.weights import find_weights

_MEAN = np.array([0.485, 0.456, 0.406], np.float32) * 255
_DEVIATION = np.array([0.229, 0.224, 0.225], np.float32) * 255


@dataclass(frozen=True)
class Readings:
    """SAM's three readings of one point, such as the person, the shirt and a button."""

    logits: Array
    """(3, rows, columns) at a quarter of the picture's size, positive inside the mask."""
    quality: Array
    """SAM's own estimate of each mask's IoU."""


class Sam:
    @torch.inference_mode()
    def __init__(self, model: Any) -> None:
        self._device = model.device
        self._encoder = Encoder(model)
        self._decoder = Decoder(model)

    @torch.inference_mode()
    def encode(self, pixels: Array) -> Array:
        """Encode RGB bytes whose sides are multiples of 32, into half floats."""
        features = self._encoder(self._tensor((pixels - _MEAN) / _DEVIATION))
        return features.half().cpu().numpy()

    @torch.inference_mode()
    def prompt(self, features: Array, points: Array) -> list[Readings]:
        """Segment at each of `points` (n, 2): x and y as shares of the width and height."""
        points_px = self._tensor(points * size_of(features) * CELL)
        logits, quality = self._decoder(self._tensor(features), points_px)
        pairs = zip(logits.cpu().numpy(), quality.cpu().numpy(), strict=True)
        return [Readings(*pair) for pair in pairs]

    def _tensor(self, array: Array) -> torch.Tensor:
        return torch.from_numpy(np.require(array, requirements=["C", "W"])).to(self._device).float()


@cache
def load_sam(name: str, device: str) -> Sam:
    """Load a SAM 2.1 model from a folder or the hub, once for each process."""
    if device == "cuda" and not torch.cuda.is_available():
        raise GazeError("device=cuda, but torch finds no CUDA device")
    folder = find_weights(name)
    # The published checkpoints are for video, and the library warns that their tracker goes unused.
    transformers_logging.set_verbosity_error()
    transformers_logging.disable_progress_bar()
    try:
        model, report = Sam2Model.from_pretrained(folder, output_loading_info=True)
    except (OSError, ValueError, RuntimeError, SafetensorError) as error:
        raise GazeError(f"could not load SAM 2.1 from {folder}: {error}") from error
    if report["missing_keys"]:
        raise GazeError(f"{folder} does not hold the weights of a SAM 2.1 model")
    return Sam(model.to(device).eval())
