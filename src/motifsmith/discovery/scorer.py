"""The two halves of every step: count a population's sites in a shard, and fit motifs to such counts."""

from dataclasses import dataclass, fields
from typing import Self

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.model import column_information
from motifsmith.discovery.column_prior import ColumnPrior
from motifsmith.discovery.population import Population, widen
from motifsmith.discovery.position_prior import LOG_DENSITIES, LOG_PRIORS
from motifsmith.discovery.shard import Posterior, Shard, Weighed
from motifsmith.discovery.site_prior import SitePrior
from motifsmith.kernels.columns import best_windows
from motifsmith.kernels.placement import POSITION_BINS
from motifsmith.kernels.tallies import tally_columns
from motifsmith.models.matrix import find_matrix_hits

FLANK = 6  # columns counted on each side, into which a motif may grow
NO_SITE_FLOOR = 1e-3  # stands for the windows below the threshold when every sequence must have a site
FEWEST_SITES = 1.5
EDGE_COST = 2.0  # nats lost when a wider window would push a site off its sequence
# Three in four known motifs hold this many bits. The column prior, taking columns one by one, misses that.
USUAL_BITS, SHORTFALL_COST = 10.5, 0.5


@dataclass(frozen=True, eq=False)
class Statistics:
    """Sufficient statistics with a row per member; those of shards add up. See `tally_columns`."""

    counts: Array
    corrections: Array
    positions: Array
    count_totals: Array
    log_likelihood: Array

    def __add__(self, other: Self) -> Self:
        return type(self)(*(getattr(self, field.name) + getattr(other, field.name) for field in fields(self)))

    @classmethod
    def concatenate(cls, parts: list[Self]) -> Self:
        """The statistics of several populations as those of one."""
        columns = max(part.counts.shape[1] for part in parts)
        counts = np.concatenate([widen(part.counts, columns, 0) for part in parts])
        corrections = np.concatenate([widen(part.corrections, columns, 0) for part in parts])
        others = (np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(cls)[2:])
        return cls(counts, corrections, *others)

    @property
    def site_totals(self) -> Array:
        return self.positions.sum(axis=1)


@dataclass(frozen=True, eq=False)
class Scorer:
    """The model and its priors. It holds no sequences, so it is cheap to send to a worker.

    Attributes:
        threshold: nats of log-odds below which a window is taken not to be a site.
        toll: nats per site that a column must add to be worth its width, however sure.
        forgone: the most nats per site, lost to the background, that are not held against a column.
    """

    frequencies: Array
    both_strands: bool
    threshold: float
    columns: ColumnPrior
    width_priors: Array
    sites: SitePrior
    toll: float
    forgone: float

    def strands(self, population: Population) -> Array:
        """A palindrome reads the same on both strands, so one is enough."""
        return np.where(population.mirrored | (not self.both_strands), 1, 2)

    def log_odds(self, population: Population) -> Array:
        return np.log(population.probabilities / self.frequencies) * population.inside[:, :, None]

    def weigh(self, population: Population, shard: Shard) -> Weighed:
        strands = self.strands(population)
        hits = find_matrix_hits(shard.text, self.log_odds(population), population.widths, strands, self.threshold)
        return shard.weigh(hits, population.profiles)

    def posterior(self, population: Population, shard: Shard, weighed: Weighed) -> Posterior:
        return shard.posterior(weighed, population.widths, self.strands(population), population.site_counts, self.sites)

    def expect(self, population: Population, shard: Shard) -> Statistics:
        weighed = self.weigh(population, shard)
        return self.tally(population, shard, weighed, self.posterior(population, shard, weighed))

    def tally(self, population: Population, shard: Shard, weighed: Weighed, posterior: Posterior) -> Statistics:
        members, columns, size = population.probabilities.shape
        counts = np.zeros((members, columns + 2 * FLANK, size + 1))
        corrections, positions = np.zeros(counts.shape[:2]), np.zeros((members, POSITION_BINS + 1))
        hits, weight = weighed.hits, posterior.sites * shard.pieces.weight[weighed.unit]
        tally_columns(
            *(hits.offsets, hits.position, hits.length, hits.reverse, weight, weighed.bins),
            *(shard.text.letters, shard.residual, FLANK, counts, corrections, positions),
        )
        return Statistics(counts, corrections, positions, posterior.count_totals, posterior.log_likelihood)

    def maximise(self, population: Population, statistics: Statistics, *, resize: bool = True) -> Population:
        """The best motifs for these counts. Their fitness is a lower bound on the log Bayes factor.

        The bound is variational: the likelihood, less what the present parameters earned from the
        counts, plus what the counts earn with the parameters integrated out.
        """
        probabilities, widths, evidence = self.fit_columns(population, statistics, resize=resize)
        inner = slice(FLANK, -FLANK)
        earned = np.einsum("mcl,mcl->m", statistics.counts[:, inner, :-1], self.log_odds(population))
        earned += (statistics.corrections[:, inner] * population.inside).sum(axis=1)

        by_profile = np.einsum("mb,pb->mp", statistics.positions, LOG_DENSITIES)
        earned += by_profile[np.arange(len(population)), population.profiles]
        by_profile += LOG_PRIORS
        evidence += np.logaddexp.reduce(by_profile, axis=1)

        site_counts = population.site_counts
        if self.sites.learned:
            earned += (statistics.count_totals * np.log(site_counts)).sum(axis=1)
            counts_evidence, site_counts = self.sites.update(statistics.count_totals)
            evidence += counts_evidence
        inside = np.arange(probabilities.shape[1]) < widths[:, None]
        bits = (column_information(probabilities, self.frequencies) * inside).sum(axis=1)
        evidence -= SHORTFALL_COST * np.maximum(USUAL_BITS - bits, 0) ** 2
        # A motif that has lost its sites is the background under another name.
        evidence[statistics.site_totals < FEWEST_SITES] = -np.inf
        return population.replace(
            probabilities=probabilities,
            widths=widths,
            site_counts=site_counts,
            profiles=by_profile.argmax(axis=1),
            fitness=statistics.log_likelihood - earned + evidence,
        )

    def fit_columns(
        self, population: Population, statistics: Statistics, *, resize: bool
    ) -> tuple[Array, Array, Array]:
        """Each member's posterior mean over its best window, that window's width, and its log evidence."""
        members, spans = len(population), population.widths + 2 * FLANK
        counts = statistics.counts
        gains = statistics.corrections - np.einsum("mcl,l->mc", counts, np.r_[np.log(self.frequencies), EDGE_COST])
        # A column earns its place by its own letters: not by the background's failures there, and not
        # less for what any column forgoes of the background's gain from context.
        sites = statistics.site_totals[:, None]
        tolls = self.toll * sites + np.maximum(statistics.corrections, -self.forgone * sites)
        if population.mirrored.any():
            counts, (gains, tolls) = _fold_palindromes(counts, np.stack([gains, tolls]), spans, population.mirrored)
        scale, emissions, means = self.columns.integrate(counts, spans)
        starts, widths, evidence = np.empty(members, np.int64), np.empty(members, np.int64), np.empty(members)
        best_windows(
            *(gains + scale, emissions, tolls, spans, population.mirrored),
            *(FLANK, FLANK * resize, self.columns.edges, self.columns.transitions, self.width_priors),
            *(starts, widths, evidence),
        )
        window = np.minimum(starts[:, None] + np.arange(widths.max(initial=1)), means.shape[1] - 1)
        return means[np.arange(members)[:, None], window], widths, evidence


def _fold_palindromes(counts: Array, gains: Array, spans: Array, mirrored: Array) -> tuple[Array, Array]:
    """Give each column of a palindrome the letters of its mirror image too. A central column is its own.

    `gains` is a stack of (members, columns) arrays that add up in the same way.
    """
    rows = np.flatnonzero(mirrored)
    columns = np.arange(counts.shape[1])
    opposite = np.maximum(spans[rows, None] - 1 - columns, 0)
    share = np.where(opposite == columns, 0.5, 1.0)
    counts, gains = counts.copy(), gains.copy()
    counts[rows, :, :4] = (counts[rows, :, :4] + counts[rows[:, None], opposite, 3::-1]) * share[:, :, None]
    gains[:, rows] = (gains[:, rows] + gains[:, rows[:, None], opposite]) * share
    return counts, gains
