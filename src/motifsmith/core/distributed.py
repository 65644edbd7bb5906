"""The executor over a Dask cluster."""

import logging
from collections.abc import Callable, Iterable, Iterator, Sequence
from concurrent.futures import Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from typing import Any, TypeVar

from motifsmith.core.errors import DataError, UsageError

T = TypeVar("T")

PATIENCE = 5  # seconds to wait for a scheduler


class Held(Sequence[Any]):
    """Results that stay on the workers. Indexing fetches one; a task is given one of `futures` instead."""

    def __init__(self, futures: list[Any]) -> None:
        self.futures = futures

    def __len__(self) -> int:
        return len(self.futures)

    def __getitem__(self, index: Any) -> Any:
        return Held(self.futures[index]) if isinstance(index, slice) else self.futures[index].result()


class ClusterExecutor(Executor):
    """Dask's own executor, and a way to leave results where they were computed."""

    def __init__(self, client: Any) -> None:
        self._client = client
        self._executor = client.get_executor(pure=False)

    def submit(self, function: Callable[..., T], /, *args: Any, **kwargs: Any) -> Future[T]:
        return self._executor.submit(function, *args, **kwargs)

    def hold(self, function: Callable[[Any], Any], items: Iterable[Any]) -> Held:
        """The scheduler remembers each task, so the results of a lost worker are computed again."""
        return Held([self._client.submit(function, item, pure=False) for item in items])

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        self._executor.shutdown(wait=not cancel_futures)


def _greet(address: str) -> None:
    """Raise OSError unless a scheduler replies in time. A client waits for ever on a port that is open but silent."""
    import asyncio

    from distributed.core import rpc

    async def ask() -> None:
        async with asyncio.timeout(PATIENCE), rpc(address) as remote:
            await remote.identity()

    with ThreadPoolExecutor(1) as thread:  # a notebook's own thread already runs an event loop
        thread.submit(asyncio.run, ask()).result()


@contextmanager
def cluster_executor(scheduler: Any) -> Iterator[Executor]:
    """`scheduler` is an address, or a `dask.distributed.Client`, which is left open."""
    try:
        from distributed import Client, KilledWorker
    except ImportError:
        raise UsageError("--scheduler needs Dask; install motifsmith with its `cluster` extra") from None
    with ExitStack() as stack:
        client = scheduler
        if isinstance(scheduler, str):
            try:
                _greet(scheduler)
                client = stack.enter_context(Client(scheduler, timeout=PATIENCE, set_as_default=False))
            except (OSError, ValueError) as error:
                raise DataError(f"no Dask scheduler answers at {scheduler}; check the address ({error!r})") from None
        if not client.nthreads():
            logging.getLogger("motifsmith").info("the scheduler has no worker yet; waiting for one")
        executor = ClusterExecutor(client)
        stack.callback(executor.shutdown, cancel_futures=True)
        try:
            yield executor
        except KilledWorker:
            raise DataError("one task killed several Dask workers in turn; give them more memory") from None
