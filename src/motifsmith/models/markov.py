"""A Markov model of a site: each column's letter depends on up to five letters before it."""

from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.stored import distributions, numbers
from motifsmith.core.text import WIDEST_MATRIX, Hits, Text
from motifsmith.models.varied import scan_strands

MOST_CONTEXTS = 4**5


@dataclass(frozen=True, eq=False)
class Markov:
    """
    Attributes:
        tables: for each column, (size**order, size) probabilities, with contexts numbered as in `Background`.
            Each column has its own order, and no context reaches beyond the site.
        probabilities: each column without its context.
        dependence: (width, order) bits that a column gains from the letter 1, 2, ... places before it.
        held_out: the area under the ROC curve of the matrix and of this model, on sequences kept from training.
    """

    kind: ClassVar[str] = "markov"
    alphabet: Alphabet
    tables: tuple[Array, ...]
    probabilities: Array
    dependence: Array
    held_out: tuple[float, float] | None = None

    @classmethod
    def independent(cls, alphabet: Alphabet, probabilities: Array) -> Self:
        return cls(alphabet, tuple(probabilities[:, None]), probabilities, np.zeros((len(probabilities), 0)))

    @property
    def order(self) -> int:
        return self.dependence.shape[1]

    @property
    def longest_site(self) -> int:
        return len(self.tables)

    def find_hits(self, text: Text, frequencies: Array, threshold: float, both_strands: bool) -> Hits:
        log_odds = np.empty((len(self.tables), self.alphabet.size ** (self.order + 1)), np.float32)
        with np.errstate(divide="ignore"):
            for row, table in zip(log_odds, self.tables, strict=True):
                row.reshape(-1, table.size)[:] = np.log(table / frequencies).ravel()
        return scan_strands(partial(self._scan, log_odds, threshold), text, both_strands)

    def _scan(self, log_odds: Array, threshold: float, letters: Array) -> tuple[Array, Array, Array]:
        from motifsmith.kernels.contexts import sum_columns

        scores = sum_columns(words_ending(letters, self.alphabet.size, self.order + 1), log_odds)
        starts = np.flatnonzero(scores >= max(threshold, -1e30))
        return starts, np.full(len(starts), len(log_odds)), scores[starts]

    def to_dict(self) -> dict[str, Any]:
        return {
            "tables": [table.tolist() for table in self.tables],
            "probabilities": self.probabilities.tolist(),
            "dependence": self.dependence.tolist(),
            "held_out": self.held_out,
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any], alphabet: Alphabet) -> Self:
        size = alphabet.size
        tables = tuple(distributions(table, (-1, size)) for table in stored["tables"])
        probabilities = distributions(stored["probabilities"], (len(tables), size))
        dependence = numbers(stored["dependence"], (len(tables), len(stored["dependence"][0])))
        contexts = size ** dependence.shape[1]
        if len(tables) > WIDEST_MATRIX or contexts > MOST_CONTEXTS or any(contexts % len(table) for table in tables):
            raise ValueError("the tables of a Markov model do not match its order, or are too many or too large")
        areas = stored["held_out"]
        held_out = None if areas is None else tuple(numbers(areas, (2,)).tolist())
        return cls(alphabet, tables, probabilities, dependence, held_out)


def words_ending(letters: Array, size: int, length: int) -> Array:
    """The number of the word that ends at each position. Unknown letters, and those before the first, read as 0."""
    from motifsmith.kernels.words import word_numbers

    return word_numbers(np.r_[np.zeros(length - 1, np.uint8), letters * (letters < size)], size, length)
