"""A profile hidden Markov model: a matrix whose sites may have letters inserted and columns left out."""

import re
from dataclasses import dataclass
from functools import partial
from typing import Any, ClassVar, Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.stored import distributions
from motifsmith.core.text import WIDEST_MATRIX, Hits, Text
from motifsmith.models.varied import scan_strands

MOST_INSERTED = 24  # letters by which a site may be longer than the profile


@dataclass(frozen=True, eq=False)
class Traces:
    """What `trace_sites` fills."""

    emitted: Array
    moved: Array
    places: Array


@dataclass(frozen=True, eq=False)
class Gapped:
    """A site's score sums over its alignments. Of the sites that share a first letter, the best is the hit.

    Attributes:
        probabilities: (width, size) letters of the columns. Inserted letters follow the background.
        moves: (width - 1, 3, 3) probability of match, insert and delete after each of those states.
        alignments: of the motif's sites, in their order, as `align` writes them.
    """

    kind: ClassVar[str] = "gapped"
    alphabet: Alphabet
    probabilities: Array
    moves: Array
    alignments: tuple[str, ...] = ()

    @property
    def longest_site(self) -> int:
        return len(self.probabilities) + MOST_INSERTED

    def _odds(self, frequencies: Array) -> Array:
        return np.pad(self.probabilities / frequencies, ((0, 0), (0, 1)))

    def find_hits(self, text: Text, frequencies: Array, threshold: float, both_strands: bool) -> Hits:
        return scan_strands(partial(self._scan, self._odds(frequencies), threshold), text, both_strands)

    def _scan(self, odds: Array, threshold: float, letters: Array) -> tuple[Array, Array, Array]:
        from motifsmith.kernels.profiles import best_ends, start_odds

        least = max(np.exp(min(threshold, 700.0)), 1e-300)
        starts = np.flatnonzero(start_odds(letters, odds, self.moves) >= least * 0.999)
        lengths, sums = best_ends(letters, starts, self.longest_site, odds, self.moves)
        kept = sums >= least
        return starts[kept], lengths[kept], np.log(sums[kept])

    def trace(self, sites: Array, lengths: Array, weights: Array, frequencies: Array, *, best: bool = False) -> Traces:
        """Follow the alignments of (sites, longest) codes: all of them, or only the `best` of each site."""
        from motifsmith.kernels.profiles import trace_sites

        traces = np.zeros((2, *self.probabilities.shape)), np.zeros(self.moves.shape), np.zeros(sites.shape, np.int64)
        sites, lengths = np.ascontiguousarray(sites), lengths.astype(np.int64)
        trace_sites(sites, lengths, weights, self._odds(frequencies), self.moves, best, *traces)
        return Traces(*traces)

    def align(self, sites: Array, lengths: Array, frequencies: Array) -> list[str]:
        """The Viterbi alignments: capitals in the columns, `-` for a column left out, small letters inserted."""
        places = self.trace(sites, lengths, np.ones(len(sites)), frequencies, best=True).places
        alignments = []
        for site, length, row in zip(sites, lengths.tolist(), places.tolist(), strict=True):
            columns = ["-"] * len(self.probabilities)
            for letter, place in zip(self.alphabet.decode(site[:length]), row, strict=False):
                columns[place // 2] = columns[place // 2] + letter.lower() if place % 2 else letter
            alignments.append("".join(columns))
        return alignments

    def padded_alignments(self, count: int) -> list[str]:
        """The first alignments, with dots that bring their columns into line."""
        rows = [re.findall("[^a-z][a-z]*", alignment) for alignment in self.alignments[:count]]
        widths = [max(map(len, column)) for column in zip(*rows, strict=False)]
        return ["".join(part.ljust(width, ".") for part, width in zip(row, widths, strict=False)) for row in rows]

    def to_dict(self) -> dict[str, Any]:
        return {
            "probabilities": self.probabilities.tolist(),
            "moves": self.moves.tolist(),
            "alignments": list(self.alignments),
        }

    @classmethod
    def from_dict(cls, stored: dict[str, Any], alphabet: Alphabet) -> Self:
        probabilities = distributions(stored["probabilities"], (-1, alphabet.size))
        if not 2 <= len(probabilities) <= WIDEST_MATRIX - MOST_INSERTED:
            raise ValueError(f"a gapped model has 2 to {WIDEST_MATRIX - MOST_INSERTED} columns")
        moves = distributions(stored["moves"], (len(probabilities) - 1, 3, 3))
        return cls(alphabet, probabilities, moves, tuple(map(str, stored["alignments"])))
