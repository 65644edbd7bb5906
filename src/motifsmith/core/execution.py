"""How work runs: on which executor, with which random streams, and who hears of its progress."""

import math
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import Any, TypeAlias, TypeVar

from motifsmith.core.distributed import ClusterExecutor, Held, cluster_executor
from motifsmith.core.errors import UsageError

T = TypeVar("T")

# Called with the name of the current step and the share of the whole job that is done.
Progress: TypeAlias = Callable[[str, float], None]
# The address of a Dask scheduler, a `dask.distributed.Client`, or None.
Scheduler: TypeAlias = Any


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


def open_executor(threads: int | None, scheduler: Scheduler) -> AbstractContextManager[Executor]:
    """Threads on this machine, or a Dask cluster if there is a `scheduler`."""
    return thread_pool(threads) if scheduler is None else cluster_executor(scheduler)


def hold(executor: Executor, function: Callable[[Any], T], items: Iterable[Any]) -> Sequence[T]:
    """`function` of each item, for later tasks to work on. On a cluster, the results stay on the workers."""
    if isinstance(executor, ClusterExecutor):
        return executor.hold(function, items)
    return tuple(in_order(executor, function, items))


def as_arguments(held: Sequence[T]) -> Sequence[Any]:
    """What to give tasks so that they receive the results of `hold`."""
    return held.futures if isinstance(held, Held) else held


def in_order(executor: Executor, function: Callable[[Any], T], items: Iterable[Any], ahead: int = 64) -> Iterator[T]:
    """Like `Executor.map`, but with at most `ahead` items and results in memory."""
    pending: deque[Future[T]] = deque()
    try:
        for item in items:
            pending.append(executor.submit(function, item))
            if len(pending) >= ahead:
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()
    finally:
        for future in pending:
            future.cancel()
