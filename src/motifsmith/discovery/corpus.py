"""A set of sequences as shards, and the one place where work on them is handed to an executor."""

from collections.abc import Callable, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial, reduce
from typing import Any, Self, TypeVar

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.distributed import ClusterExecutor
from motifsmith.core.execution import as_arguments, hold, in_order
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.local_background import LocalBackground
from motifsmith.discovery.pieces import Pieces, cut
from motifsmith.discovery.shard import Shard

T = TypeVar("T")


CLUSTER_BUNDLE = 16  # shards to a task: Dask spends longer on a task than one shard takes


class Bundle(tuple[Any, ...]):
    """What one task works on. Dask would take a plain tuple apart."""


class Bundled(Sequence[Shard]):
    """The first `length` shards of bundles of `size`, which may be held on a cluster."""

    def __init__(self, bundles: Sequence[Bundle], size: int, length: int) -> None:
        self.bundles, self.size, self.length = bundles[: -(-length // size)], size, length

    def __len__(self) -> int:
        return self.length

    def __getitem__(self, index: Any) -> Any:
        bundle, within = divmod(range(self.length)[index], self.size)
        return self.bundles[bundle][within]


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each shard is a random sample of the units, so the first few stand for all.

    Attributes:
        letters, units: how many each shard has.
    """

    shards: Sequence[Shard]
    letters: Array
    units: Array
    executor: Executor

    @classmethod
    def build(
        cls,
        sequences: Sequences,
        groups: list[Pieces],
        copies: Array,
        prior: Array | None,
        background: LocalBackground,
        executor: Executor,
        shuffle_seed: int | None = None,
    ) -> Self:
        build = partial(Shard.build, background=background, shuffle_seed=shuffle_seed)
        size = CLUSTER_BUNDLE if isinstance(executor, ClusterExecutor) else 1
        cuttings = (
            Bundle(cut(sequences, group, copies, prior) for group in groups[first : first + size])
            for first in range(0, len(groups), size)
        )
        shards = Bundled(hold(executor, partial(_apply, build, size), cuttings), size, len(groups))
        letters = np.array([group.length.sum() for group in groups])
        units = np.array([len(group.length) for group in groups])
        return cls(shards, letters, units, executor)

    @property
    def letter_count(self) -> int:
        return int(self.letters.sum())

    @property
    def unit_count(self) -> int:
        return int(self.units.sum())

    def head(self, letters: int) -> Self:
        """The first shards, with about this many letters."""
        count = int(np.searchsorted(np.cumsum(self.letters), 0.9 * letters)) + 1
        shards = Bundled(self._bundled.bundles, self._bundled.size, min(count, len(self.shards)))
        return replace(self, shards=shards, letters=self.letters[:count], units=self.units[:count])

    def map(self, function: Callable[[Shard], T]) -> list[T]:
        return self.map_each([function])[0]

    def map_each(self, functions: list[Callable[[Shard], T]]) -> list[list[T]]:
        """Every function on every shard, in parallel; a list of results for each function."""
        tasks = self._tasks()
        if len(functions) == len(tasks) == 1 and isinstance(tasks[0][1], Bundle):
            return [list(_apply(functions[0], *tasks[0]))]
        futures = [[self.executor.submit(_apply, function, *task) for task in tasks] for function in functions]
        return [[result for future in row for result in future.result()] for row in futures]

    def total(self, function: Callable[[Shard], list[Array]]) -> list[Array]:
        """The sums over shards of tables of whole numbers, too large to hold or send for every shard."""
        return reduce(_add, in_order(self.executor, partial(_total, function), map(list, self._tasks())))

    def transformed(self, function: Callable[[Shard], Shard]) -> Self:
        bundles = hold(self.executor, partial(_apply_listed, function), map(list, self._tasks()))
        return replace(self, shards=Bundled(bundles, self._bundled.size, len(self.shards)))

    @property
    def _bundled(self) -> Bundled:
        shards = self.shards
        return shards if isinstance(shards, Bundled) else Bundled([Bundle([shard]) for shard in shards], 1, len(shards))

    def _tasks(self) -> list[tuple[int, Any]]:
        """For each bundle, how many of its shards belong to this corpus, and the bundle or its future."""
        bundled = self._bundled
        return [(bundled.length - rank * bundled.size, each) for rank, each in enumerate(as_arguments(bundled.bundles))]


def _apply(function: Callable[[Any], Any], most: int, bundle: Bundle) -> Bundle:
    return Bundle(map(function, bundle[:most]))


def _apply_listed(function: Callable[[Any], Any], task: list[Any]) -> Bundle:
    return _apply(function, *task)


def _total(function: Callable[[Shard], list[Array]], task: list[Any]) -> list[Array]:
    return reduce(_add, _apply(function, *task))


def _add(left: list[Array], right: list[Array]) -> list[Array]:
    return list(map(np.add, left, right))
