"""Tasks that share one large function."""

from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor
from copy import copy
from typing import Any, Generic, TypeVar

from motifsmith.core.execution import as_arguments, hold, in_order

T = TypeVar("T")


class Shared(Generic[T]):
    """A function that carries much data. A cluster is sent it once, rather than with every task."""

    def __init__(self, executor: Executor, function: Callable[[Any], T]) -> None:
        self._executor = executor
        (self._function,) = as_arguments(hold(executor, copy, [function]))

    def in_order(self, items: Iterable[Any], ahead: int) -> Iterator[T]:
        return in_order(self._executor, _call, ([self._function, item] for item in items), ahead)


def _call(task: list[Any]) -> Any:
    function, item = task
    return function(item)
