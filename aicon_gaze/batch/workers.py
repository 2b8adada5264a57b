"""Where tasks run: a Dask cluster, or this process if one worker is all there is."""

import ctypes
import logging
import platform
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from typing import Any, TypeVar

import psutil

from aicon_gaze.core.errors import GazeError
from aicon_gaze.core.interrupts import ignore_stop_signals, uninterrupted

T = TypeVar("T")
R = TypeVar("R")

_WORKER_BYTES = 1.5e9
_CONNECT_S = 10
_MALLOC_OPTIONS = {-1: 128 << 20, -3: 32 << 20}  # M_TRIM_THRESHOLD and M_MMAP_THRESHOLD


@dataclass(frozen=True)
class Workers:
    client: Any
    threads: int
    """How many each task may use."""

    def start(self, task: Callable[[T], R], inputs: Sequence[T]) -> list[Callable[[], R]]:
        """Each returned function waits for one result. Dask repeats what a lost worker had."""
        if self.client is None:
            return [lambda given=given: task(given) for given in inputs]  # type: ignore[misc]
        # In a closure, Dask does not search the inputs for keys of other tasks.
        return [self.client.submit(_bound(task, given), pure=False).result for given in inputs]


def _bound(task: Callable[[T], R], given: T) -> Callable[[], R]:
    def on_worker() -> R:
        _keep_freed_memory()
        return task(given)

    return on_worker


def _keep_freed_memory() -> None:
    """Dask has glibc hand all freed memory back at once, which halves SAM's speed."""
    if platform.libc_ver()[0] == "glibc":
        for option, value in _MALLOC_OPTIONS.items():
            ctypes.CDLL(None).mallopt(option, value)


@contextmanager
def workers(scheduler: str | None, cores: int, tasks: int) -> Iterator[Workers]:
    """Those of the cluster at `scheduler`, or else as many local ones as there is use for."""
    count = min(cores, tasks, int(psutil.virtual_memory().available / _WORKER_BYTES))
    if not scheduler and count <= 1:
        yield Workers(None, cores)
        return
    from distributed import Client, KilledWorker

    with ExitStack() as stack:
        try:
            with uninterrupted():  # Dask cannot close a cluster that is half started
                address = scheduler or stack.enter_context(_local_cluster(count))
            client = stack.enter_context(Client(address, timeout=_CONNECT_S, set_as_default=False))
        except (OSError, ValueError) as error:
            raise GazeError(f"no Dask scheduler at {scheduler or '127.0.0.1'}: {error}") from error
        if not scheduler:  # a signal to the whole group must not cost the workers' results
            client.run(ignore_stop_signals)
        try:
            yield Workers(client, 1 if scheduler else cores // count)
        except KilledWorker as error:
            raise GazeError("workers keep dying on one clip: are they short of memory?") from error


def _local_cluster(count: int) -> Any:
    from distributed import LocalCluster

    return LocalCluster(
        n_workers=count,
        threads_per_worker=1,
        memory_limit=0,
        host="127.0.0.1",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        security=True,  # or any other user of this machine could run code on it
        silence_logs=logging.CRITICAL,
    )
