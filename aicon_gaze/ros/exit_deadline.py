"""Ending a process whose main thread may hang while it holds the GIL."""

import ctypes
import sys

_CLOCK_MONOTONIC, _SIGEV_THREAD = 1, 2


class _SigEvent(ctypes.Structure):
    _fields_ = (
        ("argument", ctypes.c_long),
        ("signal", ctypes.c_int),
        ("notify", ctypes.c_int),
        ("function", ctypes.c_void_p),
        ("unused", ctypes.c_byte * 40),
    )


def exit_within(seconds: int, status: int) -> None:
    """Have Linux call `_exit(status)` then, on a thread of its own.

    A Python timer would wait for the GIL, and `alarm` or `faulthandler` would lose the status.
    """
    if sys.platform != "linux":
        return
    libc, timer = ctypes.CDLL("librt.so.1"), ctypes.c_void_p()
    event = _SigEvent(status, 0, _SIGEV_THREAD, ctypes.cast(libc["_exit"], ctypes.c_void_p))
    libc.timer_create(_CLOCK_MONOTONIC, ctypes.byref(event), ctypes.byref(timer))
    once_after = (ctypes.c_long * 4)(0, 0, seconds, 0)
    libc.timer_settime(timer, 0, once_after, None)
