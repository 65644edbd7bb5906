"""The plain matrix: independent columns, sites of one length."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from motifsmith.core.alphabet import DNA, IUPAC, Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError
from motifsmith.core.stored import distributions
from motifsmith.core.text import WIDEST_MATRIX, Hits, Text


@dataclass(frozen=True, eq=False)
class Matrix:
    """`probabilities` is (width, alphabet size), and each row sums to 1."""

    kind: ClassVar[str] = "matrix"
    alphabet: Alphabet
    probabilities: Array

    @classmethod
    def from_counts(cls, counts: Array, alphabet: Alphabet = DNA) -> Self:
        """Rows of counts or probabilities. A row of zeros becomes uniform."""
        counts = np.where(counts.sum(axis=1, keepdims=True) > 0, counts, 1.0)
        return cls(alphabet, counts / counts.sum(axis=1, keepdims=True))

    @classmethod
    def from_word(cls, word: str, alphabet: Alphabet = DNA) -> Self:
        """A word with IUPAC codes, or with X for any amino acid.

        >>> Matrix.from_word("AY").probabilities.tolist()
        [[1.0, 0.0, 0.0, 0.0], [0.0, 0.5, 0.0, 0.5]]
        """
        symbols = IUPAC if alphabet.nucleic else alphabet.letters + "X"
        letters = word.upper().replace("U", "T") if alphabet.nucleic else word.upper()
        if not letters or set(letters) - set(symbols):
            raise DataError(f"{word!r} is not a {alphabet.name} word; use the letters {''.join(sorted(set(symbols)))}")
        index = np.array([symbols.index(letter) for letter in letters])[:, None]
        members = index >> np.arange(4) & 1 if alphabet.nucleic else index == np.arange(alphabet.size)
        return cls.from_counts(members.astype(float), alphabet)

    @property
    def longest_site(self) -> int:
        return len(self.probabilities)

    def log_odds(self, frequencies: Array) -> Array:
        """In nats; minus infinity where a letter is impossible."""
        with np.errstate(divide="ignore"):
            return np.log(self.probabilities / frequencies)

    def find_hits(self, text: Text, frequencies: Array, threshold: float, both_strands: bool) -> Hits:
        widths = np.array([self.longest_site])
        return find_matrix_hits(text, self.log_odds(frequencies)[None], widths, 1 + both_strands, threshold)

    def to_dict(self) -> dict[str, Any]:
        return {"probabilities": self.probabilities.tolist()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], alphabet: Alphabet) -> Self:
        return cls(alphabet, distributions(stored["probabilities"], (-1, alphabet.size)))


def find_matrix_hits(
    text: Text, log_odds: Array, widths: Array, strands: Array | int, thresholds: Array | float
) -> Hits:
    """The hits of a whole population of matrices, in one call.

    Args:
        log_odds: (motifs, columns, size); motif m uses its first `widths[m]` columns.
        strands: 2 to search the reverse complement too, else 1. One for all, or one each.
        thresholds: one for all, or one each.
    """
    # Late, so that reading and writing matrices does not load Numba.
    from motifsmith.kernels.scoring import BLOCK, scan_matrices

    count = len(widths)
    if widths.max(initial=0) > WIDEST_MATRIX:
        raise DataError(f"cannot scan with a motif of {widths.max()} columns; the limit is {WIDEST_MATRIX}")
    population = (
        np.array(log_odds, np.float32, order="C"),
        np.array(widths, np.int64),
        np.full(count, strands, np.int64),
        np.full(count, thresholds, np.float64),
    )
    offsets = np.empty(count + 1, np.int64)
    room = min(count * len(text.letters) // 4, 2**22)  # untouched pages cost nothing
    while True:
        keys, scores = np.empty(room + 2 * BLOCK, np.uint32), np.empty(room + 2 * BLOCK, np.float32)
        found = scan_matrices(text.planes, text.letters, *population, offsets, keys, scores)
        if found <= room:
            break
        room = found
    keys = keys[:found]
    lengths = np.repeat(widths.astype(np.uint8), np.diff(offsets))
    return Hits(offsets, (keys >> 1).view(np.int32), lengths, (keys & 1).astype(bool), scores[:found].copy())
