"""Letters laid out for the vector scorer, and what it finds in them."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError

# Unknown letters on both sides let kernels read a whole vector, or a site's flanks, without bounds checks.
MARGIN = 256
WIDEST_MATRIX = MARGIN - 64
LONGEST_TEXT = 2**31 - 4 * MARGIN


@dataclass(frozen=True, eq=False)
class Text:
    """Position p of the codes that built a text is position p + MARGIN here.

    Attributes:
        letters: (n,) uint8 codes.
        planes: (1 or 2, n) uint8 indices below 16. For nucleotides, a letter and the next. For amino
            acids, codes 0-14 in one plane and the rest in the other, with 15 for "not in this plane".
    """

    alphabet: Alphabet
    letters: Array
    planes: Array

    @classmethod
    def from_codes(cls, codes: Array, alphabet: Alphabet) -> Self:
        if len(codes) > LONGEST_TEXT:
            raise DataError(f"cannot score more than {LONGEST_TEXT:,} letters in one piece")
        letters = np.full(len(codes) + 2 * MARGIN, alphabet.size, np.uint8)
        letters[MARGIN:-MARGIN] = codes
        if alphabet.nucleic:
            known = letters & 3
            pairs = known * np.uint8(4)
            pairs[:-1] += known[1:]
            return cls(alphabet, letters, pairs[None])
        return cls(alphabet, letters, np.stack([np.minimum(letters, 15), np.minimum(letters - 15, 15)]))


@dataclass(frozen=True, eq=False)
class Hits:
    """Windows that reached a threshold, for one or more motifs, by motif and then by position.

    Attributes:
        offsets: (motifs + 1,) int64; motif m has the hits from `offsets[m]` to `offsets[m + 1]`.
        position: int32 start in the `Text`.
        length: uint8.
        reverse: bool.
        score: float32 log-odds in nats against the letter frequencies.
    """

    offsets: Array
    position: Array
    length: Array
    reverse: Array
    score: Array

    def __len__(self) -> int:
        return len(self.position)
