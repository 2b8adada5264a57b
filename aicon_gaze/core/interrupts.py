"""Ctrl-C and SIGTERM, which must not cut a write in two."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

STOP_SIGNALS = (signal.SIGINT, signal.SIGTERM)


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
