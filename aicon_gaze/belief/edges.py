"""Kernels on particles that are stored as their edges, one bit each.

Every equation of the filter reads a particle only through its boundaries, so labels are never
kept. `edges[ACROSS, y, x]` has bit i set where particle i parts cell (y, x) from (y, x + 1), and
`edges[DOWN, y, x]` where it parts it from (y + 1, x). One word operation serves all particles.
"""

import numpy as np

from aicon_gaze.core.arrays import Array, kernel

ACROSS, DOWN = 0, 1
PARTICLE_BYTES = 7
BANK = 8 * PARTICLE_BYTES
"""Particles in one word. The top byte holds the cues' own edges."""
MAX_CUES = 8
BYTE_BITS = (np.arange(256)[:, None] >> np.arange(8)) & 1
"""BYTE_BITS[byte, i] is bit i of that byte."""

NONE = np.uint64(0)
ALL = np.uint64(2**BANK - 1)


@kernel
def byte_of(word: np.uint64, index: int) -> np.uint8:
    return np.uint8(word >> np.uint64(8 * index))


@kernel
def insert(edges: Array, labels: Array, takers: Array) -> None:
    """Paint each segment of `labels` into the particles whose bits are set in `takers[label]`.

    Label 0 marks cells that the cue knows nothing about. Their edges stay as they are.
    """
    rows, columns = labels.shape
    here, below = np.empty(columns, np.uint64), np.empty(columns, np.uint64)
    for x in range(columns):
        below[x] = takers[labels[0, x]]
    for y in range(rows):
        here, below = below, here
        row, next_row = labels[y], labels[min(y + 1, rows - 1)]
        if not here[0] & ALL and _is_one_label(row, next_row):
            below[:] = here[0]
            continue  # inside a segment that no particle takes
        for x in range(columns):
            below[x] = takers[next_row[x]]
        _paint(edges[ACROSS, y], row, row[1:], here, here[1:])
        _paint(edges[DOWN, y], row, next_row, here, below)


@kernel
def _is_one_label(row: Array, next_row: Array) -> bool:
    differences = np.uint16(0)
    for x in range(len(row)):
        differences = np.uint16(differences | (row[x] ^ row[0]) | (next_row[x] ^ row[0]))
    return not differences


@kernel
def _paint(edges: Array, labels: Array, others: Array, takers: Array, other_takers: Array) -> None:
    for x in range(len(others)):
        painted = takers[x] | other_takers[x] if (labels[x] != 0) & (others[x] != 0) else NONE
        edges[x] = edges[x] & ~painted if labels[x] == others[x] else edges[x] | painted


@kernel
def redraw(edges: Array, labels: Array, cells: Array) -> None:
    """Give all particles the edges of `labels` around the flat indices `cells`."""
    rows, columns = labels.shape
    for cell in cells:
        y, x = divmod(cell, columns)
        for left in range(max(x - 1, 0), min(x + 1, columns - 1)):
            edges[ACROSS, y, left] = ALL if labels[y, left] != labels[y, left + 1] else NONE
        for top in range(max(y - 1, 0), min(y + 1, rows - 1)):
            edges[DOWN, top, x] = ALL if labels[top, x] != labels[top + 1, x] else NONE


@kernel
def mark_boundaries(edges: Array, boundary: Array) -> None:
    """b(s): a cell lies on a boundary if any of its 8 neighbours is of another segment."""
    rows, columns = boundary.shape
    across, down = np.zeros(columns + 2, np.uint64), np.zeros(columns + 2, np.uint64)
    for y in range(rows):
        above, below = max(y - 1, 0), min(y + 1, rows - 1)
        top, middle, bottom = edges[ACROSS, above], edges[ACROSS, y], edges[ACROSS, below]
        upper, lower, out = edges[DOWN, above], edges[DOWN, y], boundary[y]
        for x in range(columns):
            across[x + 1] = top[x] | middle[x] | bottom[x]
            down[x + 1] = upper[x] | lower[x]
        for x in range(columns):
            out[x] = across[x] | across[x + 1] | down[x] | down[x + 1] | down[x + 2]


@kernel
def add_lookups(words: Array, tables: Array, totals: Array) -> None:
    """Add `tables[k, byte k of the word]` over the particle bytes: any sum over set bits.

    With weights in the tables this is Eq. 3, and with each particle's children it resamples.
    """
    last_word, last_sum = NONE, tables[0, 0]
    for cell in range(words.size):
        word = words[cell]
        if word == NONE:
            continue
        if word != last_word:
            last_word, last_sum = word, tables[0, byte_of(word, 0)]
            for index in range(1, PARTICLE_BYTES):
                last_sum += tables[index, byte_of(word, index)]
        totals[cell] += last_sum


def lookup_tables(values: Array) -> Array:
    """Tabulate, for `add_lookups`, the sum of one value for each particle of a bank."""
    return np.ascontiguousarray(
        values.reshape(PARTICLE_BYTES, 8) @ BYTE_BITS.T.astype(values.dtype)
    )
