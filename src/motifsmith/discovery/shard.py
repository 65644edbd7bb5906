"""A part of the input, prepared once so that any motif can be weighed against it."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.text import MARGIN, WIDEST_MATRIX, Hits, Text
from motifsmith.discovery.local_background import LocalBackground, usual_order
from motifsmith.discovery.pieces import Cutting, Pieces
from motifsmith.discovery.position_prior import LOG_DENSITIES
from motifsmith.discovery.site_prior import SitePrior
from motifsmith.kernels import placement
from motifsmith.kernels.placement import CLAIM_UNIT, CLOSED, FIRST_RUN, OWN_END, RESIDUAL_UNIT, START
from motifsmith.kernels.tallies import add_coverage
from motifsmith.stats.markov import shuffle_codes

PREDICTABLE = -0.8  # nats of correction below which a letter only continues a repeat


@dataclass(frozen=True, eq=False)
class Weighed:
    """Hits in their surroundings: `log_odds` is their score plus `context`. See `weigh_hits`."""

    hits: Hits
    unit: Array
    context: Array
    bins: Array

    @cached_property
    def log_odds(self) -> Array:
        return self.hits.score + self.context


@dataclass(frozen=True, eq=False)
class Posterior:
    """The probability of each hit, and for each motif the units with k sites and the log-likelihood ratio."""

    sites: Array
    count_totals: Array
    log_likelihood: Array


@dataclass(frozen=True, eq=False)
class Shard:
    """The arrays are those of `kernels.placement`, in the positions of `text`."""

    pieces: Pieces
    text: Text
    units: Array
    runs: Array
    residual: Array
    claims: Array
    preference: Array

    @classmethod
    def build(cls, cutting: Cutting, background: LocalBackground, shuffle_seed: int | None) -> Self:
        """A seed shuffles the letters."""
        pieces, alphabet, codes = cutting.pieces, background.markov.alphabet, cutting.codes
        if shuffle_seed is not None:
            rng = np.random.default_rng([shuffle_seed, pieces.sequence[0], pieces.start[0]])
            codes = np.where(cutting.copies, np.uint8(alphabet.size), codes)
            codes = shuffle_codes(codes, alphabet, usual_order(alphabet, int(np.median(pieces.length))), rng)
        text, bounds = Text.from_codes(codes, alphabet), cutting.offsets + MARGIN
        claims = np.pad(cutting.copies * np.uint8(CLOSED), MARGIN)
        # Rounded down, so that rounding is never evidence for a motif.
        steps = np.floor(background.log_corrections(text.letters, bounds) * np.float32(1 / RESIDUAL_UNIT))
        residual = np.zeros(len(steps) + 1, np.int32)
        np.cumsum(steps.astype(np.int32), dtype=np.int32, out=residual[1:])
        preference = np.zeros(0)
        if cutting.prior is not None:
            values, spans = np.where(codes < alphabet.size, cutting.prior, 0.0), np.diff(bounds)
            means = np.add.reduceat(values, cutting.offsets[:-1]) / (spans - 1)
            # A sequence with no prior anywhere has the same everywhere.
            scaled = (values + np.repeat(means == 0, spans)) / np.repeat(np.where(means > 0, means, 1), spans)
            preference = np.cumsum(np.pad(scaled, (MARGIN + 1, MARGIN)))
        units = np.zeros((len(bounds), 4), np.int64)
        units[:, START], units[:-1, OWN_END] = bounds, bounds[:-1] + pieces.length
        units[:-1, placement.SPAN] = pieces.length * cutting.whole
        return cls(pieces, text, units, np.zeros(0), residual, claims, preference)._with_runs()

    def _with_runs(self) -> Self:
        usable = (self.text.letters < self.text.alphabet.size) & (self.claims != CLOSED)
        edges = np.flatnonzero(usable[1:] != usable[:-1]) + 1
        starts, runs = edges[::2], edges[1::2] - edges[::2]
        units = self.units.copy()
        units[:, FIRST_RUN] = np.searchsorted(starts, units[:, START])
        # A position prior is a density over the whole sequence, so it needs nearly all of it.
        letters = np.diff(offsets_of(runs)[units[:, FIRST_RUN]])
        units[:-1, placement.SPAN] *= letters >= 0.9 * self.pieces.length
        return replace(self, units=units, runs=runs)

    def reopened(self) -> Self:
        """Without claims, and with copies open to sites."""
        return replace(self, claims=np.zeros_like(self.claims))._with_runs()

    @cached_property
    def eligible(self) -> Array:
        """For each width, the total weight of the units that have room for a site."""
        longest = np.zeros(len(self.units) - 1, np.int64)
        np.maximum.at(longest, np.repeat(np.arange(len(longest)), np.diff(self.units[:, FIRST_RUN])), self.runs)
        by_room = np.bincount(np.minimum(longest, WIDEST_MATRIX), self.pieces.weight, WIDEST_MATRIX + 1)
        return np.cumsum(by_room[::-1])[::-1]

    @property
    def open_letters(self) -> Array:
        """The letters that seeds may use; claimed ones, and those inside a repeat, are unknown."""
        closed = (self.claims > 2) | (np.diff(self.residual) < PREDICTABLE / RESIDUAL_UNIT)
        return np.where(closed, np.uint8(self.text.alphabet.size), self.text.letters)

    def weigh(self, hits: Hits, profiles: Array) -> Weighed:
        surroundings = self.units, self.residual, self.claims, self.preference, LOG_DENSITIES[profiles]
        return Weighed(hits, *placement.weigh_hits(hits.offsets, hits.position, hits.length, *surroundings))

    def posterior(
        self, weighed: Weighed, widths: Array, strands: Array, site_counts: Array, prior: SitePrior
    ) -> Posterior:
        """`site_counts` is (motifs, most + 1), with some probability for no site."""
        possible = np.flatnonzero(prior.weights)
        if not prior.forced or len(possible) == 1:
            return self._posterior(weighed, widths, strands, site_counts)
        # Each number of sites keeps its weight, whatever the letters say.
        certain = np.maximum(np.eye(prior.most + 1), site_counts.min())
        parts = [self._posterior(weighed, widths, strands, np.tile(certain[k], (len(widths), 1))) for k in possible]
        arrays = zip(*((part.sites, part.count_totals, part.log_likelihood) for part in parts), strict=True)
        return Posterior(*(np.average(np.stack(array), axis=0, weights=prior.weights[possible]) for array in arrays))

    def _posterior(self, weighed: Weighed, widths: Array, strands: Array, site_counts: Array) -> Posterior:
        hits = weighed.hits
        sites, totals, gains = np.zeros(len(hits)), np.zeros(site_counts.shape), np.zeros(len(widths))
        placement.site_posteriors(
            *(hits.offsets, hits.position, hits.length, weighed.unit, weighed.log_odds),
            *(self.units, self.runs, self.pieces.weight, strands, np.ascontiguousarray(site_counts)),
            *(sites, totals, gains),
        )
        eligible = self.eligible[widths]
        totals[:, 0] = np.maximum(eligible - totals.sum(axis=1), 0)
        return Posterior(sites, totals, gains + eligible * np.log(site_counts[:, 0]))

    def claimed(self, hits: Hits, posterior: Array) -> Self:
        """With these sites in place: a later site pays for the chance that its letters are taken."""
        likely = np.flatnonzero(posterior > 0.02)
        coverage = np.zeros(len(self.claims))
        add_coverage(hits.position[likely], hits.length[likely], posterior[likely], coverage)
        covered = np.flatnonzero(coverage > 0.1)
        cost = -np.log(np.maximum(1 - coverage[covered], 1e-300)) / CLAIM_UNIT
        claims = self.claims.copy()
        claims[covered] = np.minimum(claims[covered] + np.where(cost > 60, CLOSED, cost + 0.5), CLOSED)
        shard = replace(self, claims=claims)
        shard.__dict__["eligible"] = self.eligible
        return shard
