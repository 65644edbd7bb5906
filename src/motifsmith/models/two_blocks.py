"""Two matrices, with a spacer of varying length between them."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.stored import distributions
from motifsmith.core.text import WIDEST_MATRIX, Hits, Text
from motifsmith.models.matrix import Matrix, find_matrix_hits
from motifsmith.models.varied import sorted_hits


@dataclass(frozen=True, eq=False)
class TwoBlocks:
    """A site scores the log-odds of both blocks, plus the log probability of its spacer's length.

    Attributes:
        left, right: (columns, size) probabilities.
        spacers: the probability of each length of spacer, from 0.
        filler: (size,) the letters that the plain matrix shows in the spacer.
    """

    kind: ClassVar[str] = "two_blocks"
    alphabet: Alphabet
    left: Array
    right: Array
    spacers: Array
    filler: Array

    @property
    def probabilities(self) -> Array:
        """The blocks at their commonest spacing."""
        return np.vstack([self.left, np.tile(self.filler, (int(self.spacers.argmax()), 1)), self.right])

    @property
    def columns(self) -> int:
        return len(self.left) + len(self.right)

    @property
    def longest_site(self) -> int:
        return self.columns + len(self.spacers) - 1

    def find_hits(self, text: Text, frequencies: Array, threshold: float, both_strands: bool) -> Hits:
        """Each block is scanned for the score it needs beside the best of the other; then they are paired."""
        widths = np.array([len(self.left), len(self.right)])
        log_odds = np.zeros((2, widths.max(), self.alphabet.size))
        for row, block in zip(log_odds, (self.left, self.right), strict=True):
            row[: len(block)] = Matrix(self.alphabet, block).log_odds(frequencies)
        needed = threshold - np.log(self.spacers.max()) - log_odds.max(axis=2).sum(axis=1)[::-1] - 1e-3
        blocks = find_matrix_hits(text, log_odds, widths, 1 + both_strands, needed)

        keys, lefts = 2 * blocks.position.astype(np.int64) + blocks.reverse, blocks.offsets[1]
        right_scores = np.full(2 * len(text.letters), -np.inf, np.float32)
        right_scores[keys[lefts:]] = blocks.score[lefts:]
        keys, reverse, left_scores = keys[:lefts], blocks.reverse[:lefts], blocks.score[:lefts]
        step = np.where(reverse, -2, 2)
        adjacent = keys + step * np.where(reverse, widths[1], widths[0])
        parts = []
        for spacer in np.flatnonzero(self.spacers):
            partners = adjacent + spacer * step
            scores = left_scores + right_scores[partners] + np.float32(np.log(self.spacers[spacer]))
            kept = np.flatnonzero((scores >= threshold) & (scores > -np.inf))
            starts = np.minimum(keys[kept], partners[kept]) >> 1
            parts.append((starts, np.full(len(kept), self.columns + spacer), reverse[kept], scores[kept]))
        return sorted_hits(text, *map(np.concatenate, zip(*parts, strict=True)))

    def to_dict(self) -> dict[str, Any]:
        return {name: getattr(self, name).tolist() for name in ("left", "right", "spacers", "filler")}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], alphabet: Alphabet) -> Self:
        left, right = (distributions(stored[name], (-1, alphabet.size)) for name in ("left", "right"))
        spacers, filler = distributions(stored["spacers"], (-1,)), distributions(stored["filler"], (alphabet.size,))
        model = cls(alphabet, left, right, spacers, filler)
        if model.longest_site > WIDEST_MATRIX:
            raise ValueError(f"a two-block motif must lie within {WIDEST_MATRIX} letters")
        return model
