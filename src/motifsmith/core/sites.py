"""Occurrences of a motif."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.sequences import Catalogue


@dataclass(frozen=True, eq=False)
class Sites:
    """Parallel arrays with an entry per site.

    Attributes:
        sequence: index of the sequence.
        start: 0-based, on the given strand of that sequence.
        length: each site has its own.
        reverse: whether the motif reads on the other strand.
        score: log-odds in bits.
    """

    sequence: Array
    start: Array
    length: Array
    reverse: Array
    score: Array

    @classmethod
    def empty(cls) -> Self:
        integers = np.zeros(0, np.int64)
        return cls(integers, integers, integers, np.zeros(0, bool), np.zeros(0))

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        parts = parts or [cls.empty()]
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, which: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    @property
    def end(self) -> Array:
        return self.start + self.length

    def sorted(self) -> Self:
        return self[np.lexsort((self.reverse, self.start, self.sequence))]

    def placed(self, catalogue: Catalogue) -> tuple[list[str], Array, Array]:
        """Name, start and `reverse` as the user knows them: on the genome for regions, else on the sequence."""
        origins = catalogue.origins
        if origins is None:
            return [catalogue.ids[index] for index in self.sequence.tolist()], self.start, self.reverse
        flipped = origins.reverse[self.sequence]
        within = np.where(flipped, catalogue.lengths[self.sequence] - self.end, self.start)
        names = [origins.chromosomes[index] for index in self.sequence.tolist()]
        return names, origins.starts[self.sequence] + within, self.reverse ^ flipped
