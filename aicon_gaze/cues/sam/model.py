"""SAM on NumPy arrays: one encoding of a picture, then masks for any number of points."""

import json
import pickle
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor

from aicon_gaze.core.arrays import Array, size_of
from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.interrupts import was_just_interrupted
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.sam import CELL
from aicon_gaze.cues.sam.decoder import Decoder
from aicon_gaze.cues.sam.encoder import Encoder
from aicon_gaze.cues.sam.layers import Layers
from aicon_gaze.cues.sam.original import OriginalSam, as_official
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


@dataclass(frozen=True)
class Sam:
    device: str
    _encoder: Callable[[Tensor], Tensor]
    _decoder: Callable[[Tensor, Tensor], tuple[Tensor, Tensor]]

    @torch.inference_mode()
    def encode(self, pixels: Array) -> Array:
        """Encode RGB bytes whose sides are multiples of 32, into half floats."""
        features = self._encoder(self._tensor((pixels - _MEAN) / _DEVIATION))
        return features.half().cpu().numpy()

    @torch.inference_mode()
    def prompt(self, features: Array, points: Array) -> list[Readings]:
        """Segment at each of `points` (n, 2): x and y as shares of the width and height."""
        points_px = self._tensor((points * size_of(features) * CELL).astype(np.float32))
        logits, quality = self._decoder(self._tensor(features), points_px)
        pairs = zip(logits.float().cpu().numpy(), quality.float().cpu().numpy(), strict=True)
        return [Readings(*pair) for pair in pairs]

    def _tensor(self, array: Array) -> Tensor:
        return torch.from_numpy(np.require(array, requirements=["C", "W"])).to(self.device)


def sam_for(parameters: CueParameters) -> Sam:
    return load_sam(parameters.sam_model, parameters.device, parameters.precision)


@cache
@torch.inference_mode()
def load_sam(name: str, device: str = "auto", precision: str = "auto") -> Sam:
    """Load a model from a checkpoint, a folder or the hub, once for each process."""
    if device == "auto":
        device = "cuda" if torch.cuda.is_available() else "cpu"
    elif device == "cuda" and not torch.cuda.is_available():
        raise GazeError("device=cuda, but torch finds no CUDA device")
    dtype, path = _number_type(device, precision), find_weights(name)
    try:
        return _load(path, device, dtype)
    except (
        *(OSError, ValueError, RuntimeError, SafetensorError, pickle.UnpicklingError),
        *(KeyError, AttributeError, TypeError),
    ) as error:
        if was_just_interrupted():  # torch can turn Ctrl-C into a ValueError
            raise KeyboardInterrupt from error
        reason = repr(error)[:200]
        raise GazeError(f"could not load {path} as the weights of a SAM: {reason}") from error


def _number_type(device: str, precision: str) -> torch.dtype:
    if precision != "auto":
        return getattr(torch, precision)
    return torch.float16 if device == "cuda" else torch.float32


def _load(path: Path, device: str, dtype: torch.dtype) -> Sam:
    if path.is_file():
        tensors = torch.load(path, map_location="cpu", weights_only=True, mmap=True)
    else:
        config = json.loads((path / "config.json").read_bytes())
        # The file is mapped, so a node holds only the layers that it uses, and shares those.
        tensors = load_file(path / "model.safetensors")
        if config["model_type"] != "sam":
            model = Layers({name: tensor.to(device, dtype) for name, tensor in tensors.items()})
            layout = config["vision_config"]["backbone_config"]
            return Sam(device, Encoder(model, layout), Decoder(model))
        tensors = as_official(tensors)
    original = OriginalSam(tensors, device, dtype)
    return Sam(device, original.encode, original.decode)
