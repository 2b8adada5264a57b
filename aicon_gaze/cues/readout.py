"""The small network that reads saliency off SAM's embedding."""

from collections.abc import Iterable
from functools import cache
from pathlib import Path

import cv2
import numpy as np
import torch
from safetensors import SafetensorError
from safetensors.torch import load_file
from torch import Tensor, nn

from aicon_gaze.core.arrays import Array, Size
from aicon_gaze.core.errors import GazeError
from aicon_gaze.cues.sam import COARSE_CHANNELS

PACKAGED_WEIGHTS = Path(__file__).parent / "data" / "saliency.safetensors"
DETAIL = 4
"""Cells of the saliency map along one side of a feature cell."""
_WIDTH = 64
_HALF_SALIENT = 2.0
"""Absolute saliency is 1/2 at e² times a typical picture's mean density."""


def _convolution(dilation: int) -> nn.Conv2d:
    # Zero padding would show the network where the middle is, and a head has no centre bias.
    return nn.Conv2d(
        _WIDTH, _WIDTH, 3, padding=dilation, dilation=dilation, padding_mode="replicate"
    )


class Readout(nn.Module):
    def __init__(self) -> None:
        super().__init__()
        self.reduce = nn.Sequential(
            nn.BatchNorm2d(COARSE_CHANNELS),
            nn.Dropout(0.2),
            nn.Conv2d(COARSE_CHANNELS, _WIDTH, 1),
            nn.GELU(),
        )
        self.surround = nn.ModuleList(
            nn.Sequential(nn.Dropout2d(0.1), _convolution(dilation), nn.GELU())
            for dilation in (1, 3)
        )
        self.output = nn.Sequential(nn.Conv2d(_WIDTH, DETAIL**2, 1), nn.PixelShuffle(DETAIL))

    def forward(self, features: Tensor) -> Tensor:
        """Turn (batch, rows, columns, channels) into the fixations' log density, up to a shift."""
        hidden = self.reduce(features[..., :COARSE_CHANNELS].float().permute(0, 3, 1, 2))
        for layer in self.surround:
            hidden = hidden + layer(hidden)
        return self.output(hidden)[:, 0]

    @torch.inference_mode()
    def saliency(self, features: Array, size: Size, is_absolute: bool = False) -> Array:
        """F: the density with its maximum at 1, or on one scale for all views."""
        logits = self(torch.tensor(features[None, ..., :COARSE_CHANNELS]))[0]
        coarse = logits.sigmoid() if is_absolute else (logits - logits.max()).exp()
        smooth = np.maximum(cv2.resize(coarse.numpy(), size, interpolation=cv2.INTER_CUBIC), 0)
        return np.minimum(smooth, 1) if is_absolute else smooth / smooth.max()

    @torch.inference_mode()
    def directions(self, features: Array) -> Array:
        """Each cell's features as a unit vector, with each channel standardised as in training."""
        standard = self.reduce[0].get_buffer
        own = torch.tensor(features[..., :COARSE_CHANNELS]).float() - standard("running_mean")
        return nn.functional.normalize(own / standard("running_var").sqrt(), dim=-1).numpy()

    @torch.no_grad()
    def calibrate(self, features: Iterable[Array]) -> None:
        """Fix the shift, which training leaves free, by the mean density of typical pictures."""
        levels = [self(torch.tensor(picture[None])).exp().mean().log() for picture in features]
        self.output.get_parameter("0.bias").sub_(torch.stack(levels).mean() + _HALF_SALIENT)


@cache
def load_readout(weights: str) -> Readout:
    path = Path(weights).expanduser() if weights else PACKAGED_WEIGHTS
    readout = Readout()
    try:
        readout.load_state_dict(load_file(path))
    except (OSError, RuntimeError, SafetensorError) as error:
        raise GazeError(f"{path} is no readout written by train-saliency: {error}") from error
    return readout.eval()
