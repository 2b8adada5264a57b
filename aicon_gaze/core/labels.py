"""Sums over the segments of a label image. Labels come in runs, which these loops rely on."""

import numpy as np

from aicon_gaze.core.arrays import Array, kernel

ID_COUNT = 2**16
"""Object IDs are 16 bits, as in `16UC1` images and PNG files. 0 is no object."""
MAX_LABEL = ID_COUNT - 2
"""Of a cue: the filter needs one more for what is unknown."""


def rim(image: Array) -> Array:
    """The values along its four sides."""
    return np.concatenate([*image[[0, -1]], *image.T[[0, -1]]])


def labels_at_edge(labels: Array) -> Array:
    """The labels that the frame cuts."""
    return np.unique(rim(labels))


@kernel
def label_areas(labels: Array, count: int) -> Array:
    areas = np.zeros(count, np.int64)
    flat = labels.ravel()
    start = 0
    for cell in range(1, flat.size):
        if flat[cell] != flat[cell - 1]:
            areas[flat[start]] += cell - start
            start = cell
    areas[flat[start]] += flat.size - start
    return areas


@kernel
def label_sums(labels: Array, values: Array) -> tuple[Array, Array, Array]:
    """The 16-bit labels that occur, in order of appearance, with each one's area and total."""
    flat, flat_values = labels.ravel(), values.ravel()
    slot_of = np.full(ID_COUNT, -1, np.int32)
    most = min(flat.size, ID_COUNT)
    ids, areas, totals = np.empty(most, np.int64), np.empty(most, np.int64), np.empty(most)
    count = start = 0
    while start < flat.size:
        label, end, total = flat[start], start, 0.0
        while end < flat.size and flat[np.uint64(end)] == label:
            total += flat_values[np.uint64(end)]
            end += 1
        if slot_of[label] < 0:
            slot_of[label] = count
            ids[count], areas[count], totals[count] = label, 0, 0.0
            count += 1
        areas[slot_of[label]] += end - start
        totals[slot_of[label]] += total
        start = end
    return ids[:count].copy(), areas[:count].copy(), totals[:count].copy()
