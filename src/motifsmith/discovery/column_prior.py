"""What the columns of real motifs look like, and how wide those motifs are."""

import json
from dataclasses import dataclass
from functools import cached_property
from importlib import resources
from itertools import combinations

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.settings import WIDEST, Settings
from motifsmith.kernels.columns import column_evidence
from motifsmith.stats.markov import log_gamma

SPACER, WEAK, STRONG = range(3)
# State, weight within the state, letters favoured, their total pseudocount, that of the background.
NUCLEIC_FAMILIES = (
    (SPACER, 0.5, 0, 0.0, 80.0),
    (SPACER, 0.5, 0, 0.0, 6.0),
    (WEAK, 0.75, 1, 8.0, 5.0),
    (WEAK, 0.25, 2, 9.0, 3.0),
    (STRONG, 0.5, 1, 30.0, 3.0),
    (STRONG, 0.35, 1, 20.0, 0.3),
    (STRONG, 0.15, 2, 4.0, 0.2),
)
NUCLEIC_CHAIN = ((0.70, 0.25, 0.05), (0.06, 0.52, 0.42), (0.04, 0.18, 0.78))
NUCLEIC_EDGE = (0.02, 0.68, 0.30)
# State, weight, pseudocount of one amino acid, that of its substitutes, that of the background.
PROTEIN_FAMILIES = (
    (SPACER, 1.0, 0.0, 0.0, 300.0),
    (WEAK, 1.0, 0.5, 10.0, 0.0),
    (STRONG, 1.0, 15.0, 1.0, 0.0),
)
PROTEIN_CHAIN = ((0.45, 0.40, 0.15), (0.25, 0.50, 0.25), (0.15, 0.45, 0.40))
PROTEIN_EDGE = (0.02, 0.4, 0.58)
# Median and spread of the log-normal prior on width, and the share of motifs that are palindromes.
PLAIN_WIDTH, PALINDROME_WIDTH, PROTEIN_WIDTH = (11.0, 0.42), (16.0, 0.4), (16.0, 0.5)
PALINDROME_SHARE = 0.2


@dataclass(frozen=True, eq=False)
class ColumnPrior:
    """A mixture of Dirichlet components, grouped in states that form a Markov chain along the motif.

    Attributes:
        alphas: (components, size).
        weights: (components,), summing to 1 within each state.
        edges: (2, states) as `best_windows` takes them.
    """

    alphas: Array
    weights: Array
    state_of: Array
    transitions: Array
    edges: Array

    @cached_property
    def state_shares(self) -> Array:
        return np.linalg.matrix_power(self.transitions, 32)[0].copy()

    @cached_property
    def _tables(self) -> tuple[Array, Array, Array, Array, Array]:
        alphas = np.vstack([self.alphas.T, self.alphas.sum(axis=1)]).copy()
        logs = log_gamma(alphas)
        return alphas, logs, np.log(self.weights) + logs[-1], self.state_of, self.state_shares

    def integrate(self, counts: Array, spans: Array) -> tuple[Array, Array, Array]:
        """`scale`, `emissions` and `means` of `column_evidence`, for float64 (motifs, columns, letters) counts."""
        shape = counts.shape[:2]
        scale, emissions = np.zeros(shape), np.ones((*shape, len(self.transitions)))
        means = np.ones((*shape, self.alphas.shape[1]))
        column_evidence(counts, spans, *self._tables, scale, emissions, means)
        return scale, emissions, means


def column_prior(frequencies: Array) -> ColumnPrior:
    nucleic = len(frequencies) == 4
    families = _nucleic_families(frequencies) if nucleic else _protein_families(frequencies)
    transitions = np.array(NUCLEIC_CHAIN if nucleic else PROTEIN_CHAIN)
    first = np.array(NUCLEIC_EDGE if nucleic else PROTEIN_EDGE)
    last = first / np.linalg.matrix_power(transitions, 32)[0]
    return ColumnPrior(
        alphas=np.vstack([alphas for _, _, alphas in families]),
        weights=np.concatenate([weights for _, weights, _ in families]),
        state_of=np.concatenate([np.full(len(weights), state, np.int64) for state, weights, _ in families]),
        transitions=transitions,
        edges=np.array([first, last]),
    )


def _nucleic_families(frequencies: Array) -> list[tuple[int, Array, Array]]:
    families = []
    for state, weight, favoured, strength, floor in NUCLEIC_FAMILIES:
        members = np.array([np.isin(range(4), letters) for letters in combinations(range(4), favoured)])
        alphas = members * strength / max(favoured, 1) + floor * frequencies
        families.append((state, np.full(len(members), weight / len(members)), alphas))
    return families


def substitutes(frequencies: Array) -> Array:
    """Row a is the probability of each amino acid in a column that holds a, from BLOSUM62's half-bit scores."""
    scores = np.array(json.loads(resources.files(__package__).joinpath("blosum62.json").read_bytes()))
    joint = frequencies * 2 ** (scores / 2)
    return joint / joint.sum(axis=1, keepdims=True)


def _protein_families(frequencies: Array) -> list[tuple[int, Array, Array]]:
    related = substitutes(frequencies)
    return [
        (state, weight * frequencies, own * np.eye(20) + similar * related)
        if similar
        else (state, np.array([weight]), floor * frequencies[None])
        for state, weight, own, similar, floor in PROTEIN_FAMILIES
    ]


def width_priors(settings: Settings, nucleic: bool, both_strands: bool, palindromes: bool) -> Array:
    """(2, WIDEST + 1) log prior of each width, for plain motifs and for palindromes."""
    widths = np.arange(WIDEST + 1)
    allowed = (widths >= settings.min_width) & (widths <= settings.max_width)
    median, spread = np.array([PLAIN_WIDTH if nucleic else PROTEIN_WIDTH, PALINDROME_WIDTH]).T[:, :, None]
    density = allowed * np.exp(-0.5 * (np.log(np.maximum(widths, 1) / median) / spread) ** 2) / np.maximum(widths, 1)
    share = 1.0 if settings.shape == "palindrome" else PALINDROME_SHARE * palindromes
    # A motif and its reverse complement are one find.
    shares = np.array([[(1 - share) * (1 + both_strands)], [share]])
    with np.errstate(divide="ignore"):
        return np.log(shares * density / density.sum(axis=1, keepdims=True))
