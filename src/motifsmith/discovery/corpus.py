"""A set of sequences as shards, and the one place where work on them is handed to an executor."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from functools import partial
from typing import Self, TypeVar

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.sequences import Sequences
from motifsmith.discovery.local_background import LocalBackground
from motifsmith.discovery.shard import Pieces, Shard

T = TypeVar("T")

SHARD_LETTERS = 2**17
PIECE_LETTERS = 1000


@dataclass(frozen=True, eq=False)
class Corpus:
    """Each shard is a random sample of the units, so the first few stand for all.

    Attributes:
        letters, units: how many each shard has.
    """

    shards: tuple[Shard, ...]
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
        build = partial(
            Shard.build,
            sequences,
            copies=copies,
            prior=prior,
            background=background,
            shuffle_seed=shuffle_seed,
        )
        letters = np.array([group.length.sum() for group in groups])
        units = np.array([len(group.length) for group in groups])
        return cls(tuple(executor.map(build, groups)), letters, units, executor)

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

    def map_each(self, functions: list[Callable[[Shard], T]]) -> list[list[T]]:
        """Every function on every shard, in parallel; a list of results for each function."""
        if len(functions) == len(self.shards) == 1:
            return [[functions[0](self.shards[0])]]
        futures = [[self.executor.submit(function, shard) for shard in self.shards] for function in functions]
        return [[future.result() for future in row] for row in futures]

    def transformed(self, function: Callable[[Shard], Shard]) -> Self:
        return replace(self, shards=tuple(self.map(function)))


def deal_pieces(lengths: Array, weights: Array, piece_letters: int | None, rng: np.random.Generator) -> list[Pieces]:
    """Cut sequences of twice `piece_letters` or more into pieces, and deal all at random into even groups."""
    parts = np.maximum(lengths // piece_letters, 1) if piece_letters else np.ones_like(lengths)
    parts = parts * (lengths > 0) * (weights > 0)
    sequence = np.repeat(np.arange(len(lengths)), parts)
    rank = np.arange(len(sequence)) - offsets_of(parts)[sequence]
    starts, stops = (lengths[sequence] * edge // parts[sequence] for edge in (rank, rank + 1))
    pieces = Pieces(sequence, starts, stops - starts, weights[sequence].astype(float))
    order = rng.permutation(len(sequence))
    filled = np.cumsum(pieces.length[order])
    cuts = np.searchsorted(filled, np.linspace(0, filled[-1], -(-filled[-1] // SHARD_LETTERS) + 1)[1:-1])
    return [pieces[np.sort(group)] for group in np.split(order, cuts) if len(group)]
