"""Training the saliency readout on still images with human fixations."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import cv2
import numpy as np
import torch
from torch import Tensor

from aicon_gaze.core.arrays import Array, Size, resize_image, size_of
from aicon_gaze.cues.readout import DETAIL, Readout
from aicon_gaze.cues.sam import COARSE_CHANNELS, input_size
from aicon_gaze.cues.sam.model import Sam

SAM_SIZES = (320, 384)
"""The readout serves both presets, so it sees each image at both sizes, once as a mirror image."""
_BATCH = 8
_TARGET_BLUR_CELLS = 1.0
_NSS_WEIGHT = 0.5


@dataclass(frozen=True)
class Example:
    features: Array
    size: Size
    fixations: Array
    """(n, 2): x and y as shares of the width and height, inside [0, 1)."""

    def cells(self, size: Size) -> tuple[Array, Array]:
        columns, rows = (self.fixations * size).astype(int).T
        return rows, columns


def encode_examples(sam: Sam, pixels: Array, fixations_px: Array) -> list[Example]:
    """One example for each of `SAM_SIZES`. Fixations beside the picture are left out."""
    size = size_of(pixels)
    shares = (fixations_px + 0.5) / size
    shares = shares[((shares > 0) & (shares < 1)).all(axis=1)]
    versions = (pixels, shares), (cv2.flip(pixels, 1), np.abs(shares - (1, 0)))
    return [
        Example(
            sam.encode(resize_image(image, input_size(size, side)))[..., :COARSE_CHANNELS].copy(),
            size,
            points,
        )
        for side, (image, points) in zip(SAM_SIZES, versions, strict=True)
    ]


def train(
    examples: Sequence[Example], epochs: int, seed: int, on_epoch: Callable[[], None]
) -> Readout:
    torch.manual_seed(seed)
    rng = np.random.default_rng(seed)
    readout = Readout()
    targets = [_fixation_density(example) for example in examples]
    plan = [_batches(examples, rng) for _ in range(epochs)]
    optimiser = torch.optim.AdamW(readout.parameters(), weight_decay=0.1)
    rates = torch.optim.lr_scheduler.OneCycleLR(optimiser, 3e-3, total_steps=sum(map(len, plan)))
    for batches in plan:
        for batch in batches:
            logits = readout(torch.from_numpy(np.stack([examples[i].features for i in batch])))
            target = torch.from_numpy(np.stack([targets[i] for i in batch]))
            optimiser.zero_grad()
            _loss(logits.flatten(1).log_softmax(1), target.flatten(1)).backward()
            optimiser.step()
            rates.step()
        on_epoch()
    readout.eval().calibrate(example.features for example in examples)
    return readout


def _loss(log_density: Tensor, target: Tensor) -> Tensor:
    """The fixations' log likelihood and their NSS, negated."""
    density = log_density.exp()
    scores = (density - density.mean(1, keepdim=True)) / density.std(1, keepdim=True)
    return -(target * (log_density + _NSS_WEIGHT * scores)).sum(1).mean()


def mean_nss(readout: Readout, examples: Sequence[Example]) -> float:
    """Normalised scanpath saliency: the map's z-score at the fixations, averaged over images."""
    scores = []
    for example in examples:
        saliency = readout.saliency(example.features, example.size)
        at_fixations = saliency[example.cells(example.size)].mean()
        scores.append((at_fixations - saliency.mean()) / saliency.std())
    return float(np.mean(scores))


def _fixation_density(example: Example) -> Array:
    rows, columns = (DETAIL * side for side in example.features.shape[:2])
    counts = np.zeros((rows, columns), np.float32)
    np.add.at(counts, example.cells((columns, rows)), 1)
    density = cv2.GaussianBlur(counts, (0, 0), _TARGET_BLUR_CELLS)
    return density / max(density.sum(), 1)


def _batches(examples: Sequence[Example], rng: np.random.Generator) -> list[list[int]]:
    by_shape: dict[tuple[int, ...], list[int]] = {}
    for index in rng.permutation(len(examples)):
        by_shape.setdefault(examples[index].features.shape, []).append(index)
    batches = [
        group[start : start + _BATCH]
        for group in by_shape.values()
        for start in range(0, len(group), _BATCH)
    ]
    return [batches[index] for index in rng.permutation(len(batches))]
