"""A chosen motif of any model, with the priors under which its sites are weighed."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.core.model import Model
from motifsmith.core.text import Hits
from motifsmith.discovery.population import Population
from motifsmith.discovery.scorer import Scorer
from motifsmith.discovery.shard import Posterior, Shard, Weighed
from motifsmith.kernels.tallies import pool_overlaps
from motifsmith.models.matrix import Matrix


@dataclass(frozen=True, eq=False)
class Found:
    """
    Attributes:
        log_evidence: minus the natural log of its E-value.
        site_counts, profile, returns: as in `Population`.
    """

    model: Model
    shape: str
    log_evidence: float
    site_counts: Array
    profile: int
    returns: float

    @classmethod
    def from_member(cls, member: Population, alphabet: Alphabet, log_evidence: float) -> Self:
        shape = "palindrome" if member.mirrored[0] else "plain"
        priors = member.site_counts[0], int(member.profiles[0])
        return cls(Matrix(alphabet, member.matrix(0)), shape, log_evidence, *priors, float(member.returns[0]))

    def strands(self, scorer: Scorer) -> int:
        """A richer model of a palindrome is not held to be symmetric."""
        return 1 + (scorer.both_strands and (self.shape, self.model.kind) != ("palindrome", "matrix"))

    def expect(self, scorer: Scorer, shard: Shard) -> tuple[Weighed, Posterior]:
        """The candidate sites in a shard, and their probabilities."""
        strands = self.strands(scorer)
        hits = self.model.find_hits(shard.text, scorer.frequencies, scorer.threshold, strands == 2)
        weighed = shard.weigh(hits, np.array([self.profile]))
        widths = np.array([len(self.model.probabilities)])
        return weighed, shard.posterior(weighed, widths, np.array([strands]), self.site_counts[None], scorer.sites)

    def claim(self, scorer: Scorer, shard: Shard) -> Shard:
        weighed, posterior = self.expect(scorer, shard)
        # Shifts and other lengths each hold too little of a site's probability to count in a claim.
        is_spread = self.shape in ("periodic", "two-block") or self.model.kind == "gapped"
        return shard.claimed(weighed.hits, pooled(weighed.hits, posterior.sites) if is_spread else posterior.sites)


def pooled(hits: Hits, posterior: Array, least: float = 0.05) -> Array:
    """Each site's probability, gathered on its likeliest reading. That reading must have more than `least`."""
    order, sums = np.flatnonzero(posterior > least), np.zeros(len(hits))
    pool_overlaps(hits.position, hits.length, posterior, order[np.argsort(-posterior[order], kind="stable")], sums)
    return sums
