"""Running one stage of a pipeline ahead of the next."""

import threading
from collections.abc import Generator
from queue import Queue
from typing import TypeVar

T = TypeVar("T")


def prefetch(items: Generator[T, None, None], depth: int) -> Generator[T, None, None]:
    """Yield `items` in order, while a thread makes up to `depth` of them in advance."""
    ready: Queue[tuple[T] | BaseException | None] = Queue(depth)
    abandoned = threading.Event()

    def produce() -> None:
        try:
            for item in items:
                ready.put((item,))
                if abandoned.is_set():
                    break
            items.close()
            ready.put(None)
        except BaseException as error:
            ready.put(error)

    threading.Thread(target=produce, daemon=True).start()
    entry: tuple[T] | BaseException | None = ()  # type: ignore[assignment]
    try:
        while isinstance(entry := ready.get(), tuple):
            yield entry[0]
        if entry is not None:
            raise entry
    finally:
        abandoned.set()
        while isinstance(entry, tuple):
            entry = ready.get()
