"""Stretches of a genome, and arithmetic on them."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motifsmith.core.arrays import Array

# Chromosome c's position p is c * STRIDE + p on one line that holds the whole genome.
STRIDE = 2**40
_COLUMNS = ("chromosome", "start", "end", "reverse", "summit", "strength", "names")


@dataclass(frozen=True, eq=False)
class Regions:
    """Parallel arrays with an entry per region. Positions are 0-based and half-open.

    Attributes:
        chromosomes: distinct names, which `chromosome` indexes.
        reverse: whether it lies on the minus strand.
        summit: a position, if the file has them.
        strength: larger is stronger, if the file says; NaN where it is missing.
        names: strings, if the file has them.
    """

    chromosomes: Sequence[str]
    chromosome: Array
    start: Array
    end: Array
    reverse: Array
    summit: Array | None = None
    strength: Array | None = None
    names: Array | None = None

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        """The last part's `chromosomes` must serve for all. A column is kept if every part has it."""
        columns = [[getattr(part, name) for part in parts] for name in _COLUMNS]
        joined = (None if any(piece is None for piece in column) else np.concatenate(column) for column in columns)
        return cls(parts[-1].chromosomes, *joined)  # type: ignore[arg-type]

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Array | slice) -> Self:
        columns = {name: getattr(self, name) for name in _COLUMNS}
        return replace(self, **{name: column[which] for name, column in columns.items() if column is not None})

    @property
    def lengths(self) -> Array:
        return self.end - self.start

    @property
    def linear(self) -> tuple[Array, Array]:
        """Starts and ends on the line of `STRIDE`."""
        return self.chromosome * STRIDE + self.start, self.chromosome * STRIDE + self.end

    def merged(self) -> Self:
        """Sorted, with regions that overlap or touch made one.

        >>> regions = Regions(["a"], np.zeros(3, int), np.array([9, 0, 2]), np.array([12, 5, 3]), np.zeros(3, bool))
        >>> regions.merged().start.tolist(), regions.merged().end.tolist()
        ([0, 9], [5, 12])
        """
        ordered = self[np.argsort(self.linear[0], kind="stable")]
        starts, reach = ordered.linear[0], np.maximum.accumulate(ordered.linear[1])
        opens = np.ones(len(self), bool)
        opens[1:] = starts[1:] > reach[:-1]
        chromosome = ordered.chromosome[opens]
        ends = reach[np.roll(opens, -1)] - chromosome * STRIDE
        return type(self)(self.chromosomes, chromosome, ordered.start[opens], ends, np.zeros(len(ends), bool))

    def overlap_ranges(self, disjoint: Self) -> tuple[Array, Array]:
        """For each region, the range of indices that overlap it among sorted regions that do not overlap."""
        (starts, ends), (other_starts, other_ends) = self.linear, disjoint.linear
        first = np.searchsorted(other_ends, starts, "right")
        return first, np.maximum(np.searchsorted(other_starts, ends), first)

    def overlaps(self, others: Self) -> Array:
        first, stop = self.overlap_ranges(others.merged())
        return stop > first
