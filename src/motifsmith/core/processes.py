"""Whole jobs side by side in processes.

A run of discovery holds the GIL for about two fifths of its time, so threads could not even triple the pace.
"""

import multiprocessing
import os
import signal
import sys
import threading
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from multiprocessing.connection import Connection
from typing import TypeVar

Job = TypeVar("Job")
T = TypeVar("T")


def side_by_side(function: Callable[[Job], T], jobs: Sequence[Job], processes: int) -> Iterator[tuple[Job, T | None]]:
    """Each job with its result, as they end. A job that kills its process even when it runs alone gives None."""
    waiting = deque(jobs)
    while waiting:
        running: dict[Future[T], Job] = {}
        with _process_pool(min(processes, len(waiting))) as pool, suppress(BrokenProcessPool):
            while waiting or running:
                while waiting and len(running) < processes:
                    future = pool.submit(function, waiting[0])
                    running[future] = waiting.popleft()
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    result = future.result()
                    yield running.pop(future), result
        # One death breaks the whole pool, and memory may have run out only because the jobs shared it.
        for job in running.values():
            yield from side_by_side(function, [job], 1) if processes > 1 else [(job, None)]


@contextmanager
def _process_pool(processes: int) -> Iterator[ProcessPoolExecutor]:
    """Its workers stop at once if this process is interrupted or killed."""
    # A fork inherits the imports, but is safe only on Linux and without other threads.
    context = multiprocessing.get_context(
        "fork" if sys.platform == "linux" and threading.active_count() == 1 else "spawn"
    )
    watched, lifeline = context.Pipe(duplex=False)
    with watched, lifeline, ProcessPoolExecutor(processes, context, _follow_parent, (watched, lifeline)) as pool:
        try:
            yield pool
        except BaseException:
            lifeline.close()
            raise


def _follow_parent(watched: Connection, lifeline: Connection) -> None:
    def exit_when_closed() -> None:
        with suppress(OSError):  # Windows reports the end of a pipe as an error
            watched.poll(None)
        os._exit(1)

    signal.signal(signal.SIGINT, signal.SIG_IGN)
    lifeline.close()
    threading.Thread(target=exit_when_closed, daemon=True).start()
