"""What an exact search is asked, and what it answers."""

from collections.abc import Sequence
from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError

LONGEST_WORD = 64


@dataclass(frozen=True)
class Query:
    """Every word of `length` letters that has at least `needed` sites, each within `distance` of it.

    Attributes:
        every_site: count every window that is a site (exVote), rather than one site a sequence.
        edits: insertions and deletions are differences too.
        both_strands: a word and its reverse complement are then one answer, the first in alphabetical order.
    """

    length: int
    distance: int
    needed: int
    every_site: bool = False
    edits: bool = False
    both_strands: bool = False

    def __post_init__(self) -> None:
        if not 1 <= self.length <= LONGEST_WORD:
            raise UsageError(f"-l must be from 1 to {LONGEST_WORD}, not {self.length}")
        if not 0 <= self.distance < self.length:
            raise UsageError(f"-d must be from 0 to {self.length - 1}, one less than -l, not {self.distance}")
        if self.needed < 1:
            raise UsageError(f"a word must need at least 1 site, not {self.needed}")
        if self.edits and self.every_site:
            raise UsageError("--votes counts windows of one length, so it cannot go with --edits; use --quorum")

    def __str__(self) -> str:
        return f"({self.length},{self.distance})"


@dataclass(frozen=True, eq=False)
class Answers:
    """Parallel arrays with an entry per word.

    Attributes:
        words: (count, length) uint8 codes.
        support: the sequences that have a site.
        sites: the same, unless the query counts every site.
        total_distance: summed over those sites.
    """

    words: Array
    support: Array
    sites: Array
    total_distance: Array

    @classmethod
    def concatenate(cls, parts: Sequence[Self]) -> Self:
        return cls(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)))

    def __len__(self) -> int:
        return len(self.words)

    def __getitem__(self, which: Array | slice) -> Self:
        return type(self)(*(getattr(self, field.name)[which] for field in fields(self)))

    def best(self, count: int | None) -> Self:
        """Each word once: most sites first, then least distance, then in alphabetical order."""
        _, first = np.unique(as_keys(self.words), return_index=True)
        return self[first[np.lexsort((self.total_distance[first], -self.sites[first]))][:count]]


def as_keys(words: Array) -> Array:
    """Rows of codes as single values that compare in alphabetical order."""
    return np.ascontiguousarray(words).view(f"S{words.shape[1]}").ravel()
