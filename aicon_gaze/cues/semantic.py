"""The semantic cue: SAM, prompted only where no mask covers the picture yet."""

import cv2
import numpy as np

from aicon_gaze.core.arrays import Array, Size, resize_labels
from aicon_gaze.core.labels import rim
from aicon_gaze.core.warp import UNSEEN
from aicon_gaze.cues.parameters import CueParameters
from aicon_gaze.cues.sam.model import Readings, Sam

_BATCH = 4
_MIN_GAP_CELLS = 1.5
"""Narrower gaps are the seams between masks, not objects."""
_SAME_OBJECT_IOU = 0.7
_REPEAT_IOU = 0.6
_PART_INSIDE, _LARGEST_THING, _MOST_OF_RIM = 0.7, 0.25, 0.05
_MAX_COVER = 0.9
_MIN_QUALITY = 0.3
_MIN_STABILITY = 0.6


def whole_object(readings: Readings, quality_share: float) -> Array | None:
    """The logits of the largest sound reading. SAM's best-scored one is often just a part."""
    logits = readings.logits
    area = np.count_nonzero(logits > 0, axis=(1, 2))
    core = np.count_nonzero(logits > 1, axis=(1, 2))
    halo = np.count_nonzero(logits > -1, axis=(1, 2))
    sound = (readings.quality >= _MIN_QUALITY) | (core >= _MIN_STABILITY * halo)
    sound &= readings.quality >= quality_share * readings.quality.max()
    area[~sound | (area > _MAX_COVER * logits[0].size)] = 0
    return logits[area.argmax()] if area.any() else None


def to_mask(logits: Array, grid: Size) -> Array:
    return cv2.resize(logits, grid, interpolation=cv2.INTER_LINEAR) > 0


def same_object(readings: Readings, earlier: Array, point: Array) -> Array | None:
    """The logits of the reading that repeats the earlier segment at `point`, if one does."""
    label = earlier[point[1], point[0]]
    if label <= 0:
        return None
    overlaps = [
        _iou((logits > 0) & (earlier != UNSEEN), earlier == label) for logits in readings.logits
    ]
    return readings.logits[np.argmax(overlaps)] if max(overlaps) > _REPEAT_IOU else None


def semantic_segments(
    sam: Sam, features: Array, grid: Size, parameters: CueParameters, earlier: Array | None = None
) -> Array:
    """Label the objects of a key frame from 1, leaving 0 where SAM finds none.

    `earlier` holds the last cue's labels in this frame, with `UNSEEN` where it has none.
    """
    rows, columns = 4 * features.shape[0], 4 * features.shape[1]
    max_prompts = parameters.sam_prompts
    untried = np.ones((rows, columns), np.uint8)
    earlier = None if earlier is None else resize_labels(earlier, (columns, rows))
    found: list[tuple[Array, Array]] = []
    for spent in range(0, max_prompts, _BATCH):
        points = _widest_gaps(untried, min(_BATCH, max_prompts - spent))
        if not len(points):
            break
        answers = sam.prompt(features, (points + 0.5) / (columns, rows))
        for point, readings in zip(points, answers, strict=True):
            logits = None if earlier is None else same_object(readings, earlier, point)
            if logits is None:
                logits = whole_object(readings, parameters.mask_quality_share)
            if logits is None:
                continue
            mask = logits > 0
            untried[mask] = 0
            if all(_iou(mask, other) < _SAME_OBJECT_IOU for other, _ in found):
                found.append((mask, logits))
    labels = np.zeros(grid[::-1], np.uint16)
    found.sort(key=lambda entry: -np.count_nonzero(entry[0]))  # small things lie on large ones
    if parameters.whole_objects:
        masks = [mask for mask, _ in found]
        is_part = [
            any(_is_part(mask, whole) for whole in masks[:i]) for i, mask in enumerate(masks)
        ]
        found = [entry for entry, left_out in zip(found, is_part, strict=True) if not left_out]
    for label, (_, logits) in enumerate(found, start=1):
        labels[to_mask(logits, grid)] = label
    return labels


def _is_part(mask: Array, whole: Array) -> bool:
    """What lies on a wall or a floor is no part of it: those are large, or cut by the frame."""
    if (
        whole.mean() >= _LARGEST_THING
        or rim(whole).mean() >= _MOST_OF_RIM
        or not (mask & whole).any()
    ):
        return False
    # A large reading can take in look-alikes, and none of them is a part of the others.
    pieces: Array = cv2.connectedComponents(whole.view(np.uint8))[1]
    piece = pieces == np.bincount(pieces[mask & whole]).argmax()
    return piece[mask].mean() > _PART_INSIDE and _iou(mask, piece) < _SAME_OBJECT_IOU


def _widest_gaps(untried: Array, count: int) -> Array:
    """Pick the middles of the widest untried areas, and mark them as tried."""
    framed = cv2.copyMakeBorder(untried, 1, 1, 1, 1, cv2.BORDER_CONSTANT, value=(0,))
    points = []
    for _ in range(count):
        _, width, _, (x, y) = cv2.minMaxLoc(cv2.distanceTransform(framed, cv2.DIST_L2, 3))
        if width < _MIN_GAP_CELLS:
            break
        points.append((x - 1, y - 1))
        cv2.circle(framed, (x, y), round(width), (0,), cv2.FILLED)
        cv2.circle(untried, points[-1], 2, (0,), cv2.FILLED)
    return np.array(points)


def _iou(mask: Array, other: Array) -> float:
    return np.count_nonzero(mask & other) / np.count_nonzero(mask | other)
