"""Freeing the shared memory of nodes that ended without closing Fast DDS."""

import fcntl
from contextlib import suppress
from pathlib import Path

_SEGMENT_BYTES = range(16 << 20, 17 << 20)
"""What the profiles in data/ ask for, with its bookkeeping. Others' segments are left alone."""


def free_dead_segments(folder: Path = Path("/dev/shm")) -> None:
    """A node that is killed, or stopped while it starts, leaves its segment until the next boot.

    The owner locks `NAME_el` before it makes the segment `NAME`, and for as long as it lives.
    """
    for lock in folder.glob("fast*_el"):
        segment = lock.with_name(lock.name.removesuffix("_el"))
        with suppress(OSError), lock.open() as file:  # alive, gone, or another user's
            if segment.stat().st_size in _SEGMENT_BYTES:
                fcntl.flock(file, fcntl.LOCK_SH | fcntl.LOCK_NB)
                segment.unlink()
                lock.unlink()
