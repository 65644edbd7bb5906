"""How work runs: on which executor, with which random streams, and who hears of its progress."""

import math
import os
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from motifsmith.core.errors import UsageError

T = TypeVar("T")

# Called with the name of the current step and the share of the whole job that is done.
Progress: TypeAlias = Callable[[str, float], None]


def no_progress(step: str, done: float) -> None:
    """The default listener."""


class InlineExecutor(Executor):
    """Runs each task at once, in the calling thread."""

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        future: Future[T] = Future()
        future.set_result(function(*args, **kwargs))
        return future


def usable_cores(cgroup_limit: Path = Path("/sys/fs/cgroup/cpu.max")) -> int:
    """The cores that this process may use, given its affinity and its cgroup's quota."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    with suppress(OSError, ValueError):  # no cgroup, or a quota of "max"
        quota, period = map(int, cgroup_limit.read_text().split())
        cores = min(cores, math.ceil(quota / period))
    return cores


@contextmanager
def thread_pool(threads: int | None) -> Iterator[Executor]:
    """An executor over this many threads, or over all usable cores for None."""
    if threads is not None and threads < 1:
        raise UsageError(f"--threads must be at least 1, not {threads}")
    threads = threads or usable_cores()
    executor = ThreadPoolExecutor(threads) if threads > 1 else InlineExecutor()
    try:
        yield executor
    finally:
        executor.shutdown(cancel_futures=True)
