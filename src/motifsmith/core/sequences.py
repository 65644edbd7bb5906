"""A set of sequences in one block of codes."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array, offsets_of


@dataclass(frozen=True, eq=False)
class Origins:
    """Where each sequence was cut from a genome. A `reverse` one was reverse-complemented."""

    chromosomes: Sequence[str]
    starts: Array
    reverse: Array


@dataclass(frozen=True, eq=False)
class Catalogue:
    """All that is known of a set of sequences but its letters. Ids are unique."""

    ids: Sequence[str]
    lengths: Array
    origins: Origins | None = None


@dataclass(frozen=True, eq=False)
class Sequences:
    """Sequence i is `codes[offsets[i] : offsets[i + 1] - 1]`.

    One unknown letter follows each sequence, so a kernel that respects unknowns also respects ends.

    Attributes:
        codes: (letters + sequences,) uint8.
        offsets: (sequences + 1,) int64.
    """

    alphabet: Alphabet
    codes: Array
    offsets: Array
    ids: Sequence[str]
    origins: Origins | None = None

    @classmethod
    def from_strings(cls, texts: Sequence[str], alphabet: Alphabet, ids: Sequence[str] = ()) -> Self:
        """
        >>> from motifsmith.core.alphabet import DNA
        >>> sequences = Sequences.from_strings(["acgt", "GG-A"], DNA)
        >>> sequences[1], sequences.ids[1]
        ('GGNA', 'seq2')
        """
        lengths = np.fromiter(map(len, texts), np.int64, len(texts))
        codes = alphabet.encode("\n".join([*texts, ""]))
        return cls(alphabet, codes, offsets_of(lengths + 1), ids or numbered_ids(len(texts)))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, index: int) -> str:
        index = range(len(self))[index]
        return self.alphabet.decode(self.codes[self.offsets[index] : self.offsets[index + 1] - 1])

    @property
    def lengths(self) -> Array:
        return np.diff(self.offsets) - 1

    @property
    def letter_count(self) -> int:
        return len(self.codes) - len(self)

    @property
    def catalogue(self) -> Catalogue:
        return Catalogue(self.ids, self.lengths, self.origins)

    def with_codes(self, codes: Array) -> Self:
        return replace(self, codes=codes)

    def locate(self, positions: Array) -> tuple[Array, Array]:
        """The sequence index and the position within it, for positions in `codes`."""
        index = np.searchsorted(self.offsets, positions, "right") - 1
        return index, positions - self.offsets[index]


def numbered_ids(count: int) -> list[str]:
    return [f"seq{number}" for number in range(1, count + 1)]
