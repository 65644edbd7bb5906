"""Markov models of the letters between sites."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array


@dataclass(frozen=True, eq=False)
class Background:
    """`transitions[k][context, letter]` is the probability of a letter after the k letters before it.

    Each table is (size**k, size). A context is a number in base `size`, its first letter the highest digit.
    """

    alphabet: Alphabet
    transitions: tuple[Array, ...]

    @classmethod
    def from_frequencies(cls, alphabet: Alphabet, frequencies: Array) -> Self:
        return cls(alphabet, ((frequencies / frequencies.sum())[None, :],))

    @classmethod
    def uniform(cls, alphabet: Alphabet) -> Self:
        return cls.from_frequencies(alphabet, np.ones(alphabet.size))

    @property
    def order(self) -> int:
        return len(self.transitions) - 1

    @property
    def frequencies(self) -> Array:
        return self.transitions[0][0]

    def strand_frequencies(self, both_strands: bool) -> Array:
        """Letter frequencies, averaged with their complements' when both strands are searched."""
        return (self.frequencies + self.frequencies[::-1]) / 2 if both_strands else self.frequencies

    def word_probabilities(self, length: int) -> Array:
        """The probability of every word of this length: (size**length,)."""
        words = np.ones(1)
        for known in range(length):
            table = self.transitions[min(known, self.order)]
            words = (words.reshape(-1, len(table), 1) * table).ravel()
        return words
