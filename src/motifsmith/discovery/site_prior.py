"""How many sites a sequence may hold."""

import math
from dataclasses import dataclass

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError
from motifsmith.stats.markov import log_dirichlet_multinomial

USUAL_MOST = 6
HIGHEST_MOST = 50
# Pseudocounts for none, one and two sites, and the factor for each further one.
USUAL_WEIGHTS, USUAL_DECAY = (1.0, 10.0, 3.0), 0.4
# A few motifs are in a minority of the sequences. Only a large set can show one, and must not be kept from it.
MINORITY_WEIGHTS, MINORITY_DECAY, MINORITY_SHARE = (2.0, 1.0), 0.15, 0.01
MINORITY_SEQUENCES = 80
SPELLINGS = "auto, oops, zoops, anr, or a prior such as 0.9_0.25, u, b0.5, e0.1_0.6_0.3 or f0_1"


@dataclass(frozen=True, eq=False)
class SitePrior:
    """A weight for each number of sites, from 0 to the most allowed.

    Attributes:
        learned: the weights are Dirichlet pseudocounts, and each motif learns its own distribution.
            Otherwise they are the distribution.
        forced: a sequence's letters have no say in its number of sites.
        per_piece: a long sequence counts as several, so that it may hold any number of sites.
        usual: the user asked for no prior in particular.
    """

    weights: Array
    learned: bool = False
    forced: bool = False
    per_piece: bool = False
    usual: bool = False

    @property
    def most(self) -> int:
        return len(self.weights) - 1

    @property
    def fewest(self) -> int:
        return int(np.argmax(self.weights > 0))

    @property
    def mean(self) -> Array:
        return self.weights / self.weights.sum()

    def update(self, count_totals: Array) -> tuple[Array, Array]:
        """For (motifs, most + 1) numbers of sequences: their log evidence, and the posterior distribution."""
        choices, shares = self.weights[None], np.ones(1)
        if self.usual and count_totals.sum(axis=1).max(initial=0) >= MINORITY_SEQUENCES:
            minority = np.r_[MINORITY_WEIGHTS[0], MINORITY_WEIGHTS[1] * MINORITY_DECAY ** np.arange(self.most)]
            choices, shares = np.array([self.weights, minority]), np.array([1 - MINORITY_SHARE, MINORITY_SHARE])
        logs = log_dirichlet_multinomial(count_totals[:, None], choices) + np.log(shares)
        evidence = np.logaddexp.reduce(logs, axis=1)
        means = count_totals[:, None] + choices
        means *= np.exp(logs - evidence[:, None])[:, :, None] / means.sum(axis=2, keepdims=True)
        return evidence, means.sum(axis=1)


def parse_site_prior(spelling: str, max_sites: int | None = None) -> SitePrior:
    """
    >>> parse_site_prior("0.9_0.25", 3).weights.round(3).tolist()
    [0.1, 0.9, 0.225, 0.056]
    """
    if max_sites is not None and not 1 <= max_sites <= HIGHEST_MOST:
        raise UsageError(f"--max-sites must be from 1 to {HIGHEST_MOST}, not {max_sites}")
    most = max_sites or (2 * USUAL_MOST if spelling == "anr" else USUAL_MOST)
    counts = np.arange(most + 1)
    if spelling == "auto":
        weights = np.r_[USUAL_WEIGHTS[:2], USUAL_WEIGHTS[2] * USUAL_DECAY ** counts[:-2]]
        return SitePrior(weights, learned=True, per_piece=max_sites is None, usual=True)
    if spelling == "anr":
        return SitePrior(0.7**counts, learned=True, per_piece=max_sites is None)
    if spelling == "zoops":
        return SitePrior(np.ones(2), learned=True)
    if spelling == "oops":
        return SitePrior(np.array([0.0, 1.0]), forced=True)
    try:
        weights = _motifsampler_weights(spelling, counts)[: None if max_sites is None else most + 1]
    except ValueError:
        raise UsageError(f"cannot read --sites {spelling!r}; use {SPELLINGS}") from None
    if not (np.isfinite(weights).all() and weights.min() >= 0 and weights[1 : HIGHEST_MOST + 1].sum() > 0):
        raise UsageError(f"--sites {spelling} must give no negative weight, and some weight to 1 to {most} sites")
    return SitePrior(np.trim_zeros(weights[: HIGHEST_MOST + 1], "b"), forced=spelling.startswith("f"))


def _motifsampler_weights(spelling: str, counts: Array) -> Array:
    if spelling == "u":
        return np.ones(len(counts))
    if spelling.startswith(("e", "f")):
        return np.array([float(weight) for weight in spelling[1:].split("_")])
    if spelling.startswith("b"):
        p, most = float(spelling[1:]), len(counts) - 1
        return np.array([math.comb(most, k) * p**k * (1 - p) ** (most - k) for k in counts])
    p, decay = map(float, spelling.split("_"))
    return np.r_[1 - p, p * decay ** counts[:-1]]
