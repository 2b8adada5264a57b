"""Ctrl-C and SIGTERM, which must not cut a write in two."""

import math
import signal
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)
_TIDYING_S = 10.0
_interrupted_s = -math.inf


def interrupt_on_stop_signals() -> None:
    """Both raise `KeyboardInterrupt`, but not into the tidying up after the one before.

    People press Ctrl-C twice, and wrappers such as `timeout` pass on a signal that all got anyway.
    """
    for number in STOP_SIGNALS:
        if signal.getsignal(number) != signal.SIG_IGN:  # as Ctrl-C is in a background job
            signal.signal(number, _interrupt)


def _interrupt(*_: object) -> None:
    global _interrupted_s
    if not was_just_interrupted():
        _interrupted_s = time.monotonic()
        raise KeyboardInterrupt


def was_just_interrupted() -> bool:
    return time.monotonic() - _interrupted_s <= _TIDYING_S


def ignore_stop_signals() -> None:
    for number in STOP_SIGNALS:
        signal.signal(number, signal.SIG_IGN)


def catch_stop_signals() -> list[int]:
    """From now on, they only add themselves to the returned list."""
    stops: list[int] = []
    for number in STOP_SIGNALS:
        signal.signal(number, lambda received, _: stops.append(received))
    return stops


@contextmanager
def uninterrupted() -> Iterator[None]:
    """Hold them back until the block has ended."""
    if threading.current_thread() is not threading.main_thread():
        yield  # no other thread is ever interrupted
        return
    handlers = {number: signal.getsignal(number) for number in STOP_SIGNALS}
    stops = catch_stop_signals()
    try:
        yield
    finally:
        for number, handler in handlers.items():
            signal.signal(number, handler)
        for stop in stops[:1]:
            signal.raise_signal(stop)
