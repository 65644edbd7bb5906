"""An energy matrix: binding strength that varies from site to site, and saturates."""

from dataclasses import dataclass
from typing import Any, ClassVar, Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.sequences import Sequences
from motifsmith.core.stored import LARGEST, numbers
from motifsmith.core.text import Hits, Text
from motifsmith.models.matrix import Matrix

LARGEST_LOG_AFFINITY = 60.0  # of a chunk of columns, so that no product of chunks overflows
LARGEST_ENERGY = 700.0  # beyond it, exp overflows
NO_SLOPES = np.zeros((0, 0), np.float32)


@dataclass(frozen=True, eq=False)
class Energy:
    """A window of energy E is bound a share 1 / (1 + exp(E - potential)) of the time.

    Attributes:
        energies: (width, 4) in kT; lower binds better. A letter that is unknown, or off the end, has energy 0.
        potential: the energy of a site that is bound half of the time.
        gains: (zones,) the signal from a fully bound site in each equal part of a sequence, first to last.
    """

    kind: ClassVar[str] = "energy"
    alphabet: Alphabet
    energies: Array
    potential: float
    gains: Array

    @property
    def longest_site(self) -> int:
        return len(self.energies)

    @property
    def penalties(self) -> Array:
        """The energy of each letter above the best one of its column."""
        return self.energies - self.energies.min(axis=1, keepdims=True)

    @property
    def probabilities(self) -> Array:
        """The letters of bound sites among random words, at a concentration too low to saturate."""
        return Matrix.from_counts(np.exp(-self.penalties), self.alphabet).probabilities

    @property
    def log_mean_affinity(self) -> float:
        """The log of exp(-E), averaged over all words."""
        return float(np.log(np.exp(-self.energies).mean(axis=1)).sum())

    @property
    def best_occupancy(self) -> float:
        """The share of the time that the best word is bound."""
        return float(1 + np.tanh((self.potential - self.energies.min(axis=1).sum()) / 2)) / 2

    def find_hits(self, text: Text, frequencies: Array, threshold: float, both_strands: bool) -> Hits:
        return Matrix(self.alphabet, self.probabilities).find_hits(text, frequencies, threshold, both_strands)

    @property
    def parameters(self) -> Array:
        return np.concatenate([self.energies.ravel(), [self.potential], np.log(self.gains)])

    def signal(self, sequences: Sequences, both_strands: bool, slopes: Array = NO_SLOPES, first: int = 0) -> Array:
        """What binding adds to the signal of each sequence.

        `slopes`, float32 zeros with a row per sequence, receives from column `first` the derivatives by `parameters`.
        """
        from motifsmith.kernels.occupancy import CHUNK, sum_occupancies

        width = self.longest_site
        strands = np.stack([self.energies, self.energies[::-1, ::-1]][: 1 + both_strands])
        columns = -np.pad(strands, ((0, 0), (0, -width % CHUNK), (0, 1))).reshape(len(strands), -1, CHUNK, 5)
        tables = columns[:, :, 0] + self.potential / columns.shape[1]
        for column in range(1, CHUNK):
            tables = (tables[..., None] + columns[:, :, column, None]).reshape(*columns.shape[:2], -1)
        tables = np.exp(np.minimum(tables, LARGEST_LOG_AFFINITY))
        totals = np.zeros((len(sequences), len(self.gains)))
        sum_occupancies(sequences.codes, sequences.offsets, tables, width, self.gains, totals, slopes, first)
        return totals @ self.gains

    def to_dict(self) -> dict[str, Any]:
        return {"energies": self.energies.tolist(), "potential": self.potential, "gains": self.gains.tolist()}

    @classmethod
    def from_dict(cls, stored: dict[str, Any], alphabet: Alphabet) -> Self:
        if not alphabet.nucleic:
            raise ValueError("an energy model needs nucleotides")
        energies = numbers(stored["energies"], (-1, 4), -LARGEST_ENERGY, LARGEST_ENERGY)
        gains = numbers(stored["gains"], (-1,), low=1 / LARGEST)
        return cls(alphabet, energies, float(numbers(stored["potential"], ())), gains)
