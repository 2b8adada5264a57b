"""Object maps against true masks."""

from collections.abc import Iterable
from itertools import pairwise

import numpy as np

from aicon_gaze.core.arrays import Array, resize_labels, size_of

OWN_ID_IOU = 0.3
"""From here on, a segment counts as that object's own."""


def best_matches(objects: Array, truth: Array) -> dict[int, tuple[int, float]]:
    """For each true label but 0, the ID that fits it best and their IoU."""
    truth = resize_labels(truth, size_of(objects))
    areas = np.bincount(objects.ravel())
    matches = {}
    for label in np.unique(truth[truth > 0]).tolist():
        shared = np.bincount(objects[truth == label], minlength=len(areas))
        overlaps = shared / (areas + shared.sum() - shared)
        matches[label] = int(overlaps.argmax()), float(overlaps.max())
    return matches


def segmentation_accuracy(frames: Iterable[tuple[Array, Array]]) -> dict[str, float]:
    """Score pairs of an object map and its true labels. Empty if no pair has a true object."""
    tracks: dict[int, list[tuple[int, float]]] = {}
    for objects, truth in frames:
        for label, match in best_matches(objects, truth).items():
            tracks.setdefault(label, []).append(match)
    if not tracks:
        return {}
    overlaps = np.array([iou for track in tracks.values() for _, iou in track])
    named = [[number for number, iou in track if iou >= OWN_ID_IOU] for track in tracks.values()]
    changes = [before != after for ids in named for before, after in pairwise(ids)]
    return {
        "true_objects": len(tracks),
        "mean_iou": float(overlaps.mean()),
        "share_with_iou_over_half": float(np.mean(overlaps > 0.5)),
        "id_change_share": sum(changes) / max(len(changes), 1),
    }
