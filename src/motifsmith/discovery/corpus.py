"""A set of sequences as shards, and the one place where work on them is handed to an executor."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Self, TypeVar

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.execution import as_arguments, hold, in_order
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.local_background import LocalBackground
from motifsmith.discovery.pieces import Pieces, cut
from motifsmith.discovery.shard import Shard

T = TypeVar("T")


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
        shards = hold(executor, build, (cut(sequences, group, copies, prior) for group in groups))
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
        return replace(self, shards=self.shards[:count], letters=self.letters[:count], units=self.units[:count])

    def map(self, function: Callable[[Shard], T]) -> list[T]:
        return self.map_each([function])[0]

    def stream(self, function: Callable[[Shard], T]) -> Iterator[T]:
        """`map` for results too large to hold all at once."""
        return in_order(self.executor, function, as_arguments(self.shards))

    def map_each(self, functions: list[Callable[[Shard], T]]) -> list[list[T]]:
        """Every function on every shard, in parallel; a list of results for each function."""
        shards = as_arguments(self.shards)
        if len(functions) == len(shards) == 1 and isinstance(shards[0], Shard):
            return [[functions[0](shards[0])]]
        futures = [[self.executor.submit(function, shard) for shard in shards] for function in functions]
        return [[future.result() for future in row] for row in futures]

    def transformed(self, function: Callable[[Shard], Shard]) -> Self:
        return replace(self, shards=hold(self.executor, function, as_arguments(self.shards)))
