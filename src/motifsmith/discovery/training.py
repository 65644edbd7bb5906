"""EM for one motif of any model, with the evidence that `Scorer.maximise` gives a matrix."""

import math
import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial, reduce
from typing import Any, TypeAlias

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.found import Found
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import FLANK, Scorer, Statistics
from motifsmith.discovery.shard import Posterior, Shard, Weighed
from motifsmith.kernels.tallies import NEGLIGIBLE

TOLERANCE = 0.2  # nats, plus a thousandth of the evidence
GRACE = 2  # steps before a motif that is not catching up with its rival is given up
OUTSIDE = -1  # in a row of ties, a column that the motif leaves out


@dataclass(frozen=True, eq=False)
class Fit:
    """A motif after a step of EM, its log Bayes factor, and that less the toll on its columns."""

    found: Found
    fitness: float
    merit: float


# With True, a step may move the motif's ends. It gives None when the motif has lost its shape.
Step: TypeAlias = Callable[[Problem, Found, bool], Fit | None]


def settle(step: Step, problem: Problem, found: Found, most_steps: int, rival: float = -math.inf) -> Fit | None:
    """Step until the evidence stops rising, then once more with the ends held. None unless it beats `rival`."""
    before = -math.inf
    for taken in range(most_steps):
        if (fit := step(problem, found, True)) is None or not math.isfinite(fit.fitness):
            return None
        if taken >= GRACE and fit.merit + (most_steps - taken) * max(fit.merit - before, 0) < rival:
            return None
        found = fit.found
        if abs(fit.merit - before) < TOLERANCE + 1e-3 * abs(fit.merit):
            break
        before = fit.merit
    fit = step(problem, found, False)
    return fit if fit and fit.merit > rival else None


@dataclass(frozen=True, eq=False)
class Expectation:
    """The probable sites of a motif in one shard. `member` lends its form to the statistics."""

    scorer: Scorer
    member: Population
    shard: Shard
    weighed: Weighed
    posterior: Posterior

    @cached_property
    def weight(self) -> Array:
        return self.posterior.sites * self.shard.pieces.weight[self.weighed.unit]

    @property
    def probable(self) -> Array:
        """The hits that are worth counting."""
        return np.flatnonzero(self.weight >= NEGLIGIBLE)

    def end(self, width: int, *, last: bool = False) -> Statistics:
        """The statistics of the first or the last `width` letters of each site, with their flanks."""
        hits = self.weighed.hits
        position = hits.position + (hits.reverse ^ last) * (hits.length.astype(np.int32) - width)
        part = replace(hits, position=position, length=np.full(len(hits), width, np.uint8))
        member = self.member.with_matrices([np.ones((width, 1))])
        return self.scorer.tally(member, self.shard, replace(self.weighed, hits=part), self.posterior)


def as_member(problem: Problem, found: Found, matrix: Array) -> Population:
    """A population of one with the motif's priors and this matrix, whatever its width."""
    priors = {"site_counts": found.site_counts[None], "profiles": np.array([found.profile])}
    return problem.population([matrix]).with_matrices([matrix]).replace(mirrored=np.zeros(1, bool), **priors)


def gather(problem: Problem, found: Found, member: Population, count: Callable[[Expectation], Sequence[Any]]) -> Any:
    """Each of the statistics that `count` gives for a shard, summed over the corpus."""
    by_shard = problem.corpus.map(partial(_count_shard, problem.scorer, found, member, count))
    return [reduce(operator.add, parts) for parts in zip(*by_shard, strict=True)]


def _count_shard(
    scorer: Scorer, found: Found, member: Population, count: Callable[[Expectation], Sequence[Any]], shard: Shard
) -> Sequence[Any]:
    return count(Expectation(scorer, member, shard, *found.expect(scorer, shard)))


def refit_priors(scorer: Scorer, found: Found, member: Population, statistics: Statistics) -> tuple[Found, float]:
    """The motif with new priors on its sites, and its log Bayes factor but for the evidence of its columns."""
    scorer = _any_width(scorer)
    fitted = scorer.maximise(member, statistics, resize=False)
    rest = fitted.fitness[0] - scorer.fit_columns(member, statistics, resize=False)[2][0]
    return replace(found, site_counts=fitted.site_counts[0], profile=int(fitted.profiles[0])), float(rest)


def _any_width(scorer: Scorer) -> Scorer:
    return replace(scorer, width_priors=np.zeros_like(scorer.width_priors))


def toll(scorer: Scorer, statistics: Statistics) -> float:
    """What each column must earn."""
    return scorer.toll * float(statistics.site_totals[0])


def windows(width: int, first_moves: range, last_moves: range, narrowest: int, widest: int) -> Array:
    """Rows of ties that tie nothing: the allowed windows that the ends of a motif reach by growing so much."""
    starts, stops = np.meshgrid(FLANK - np.array(first_moves), FLANK + width + np.array(last_moves))
    allowed = (stops - starts >= narrowest) & (stops - starts <= widest)
    starts, stops, columns = starts[allowed, None], stops[allowed, None], np.arange(width + 2 * FLANK)
    return np.where((columns >= starts) & (columns < stops), columns - starts, OUTSIDE)


def best_ties(
    scorer: Scorer, member: Population, statistics: Statistics, ties: Array, log_priors: Array | float
) -> tuple[int, Array, float]:
    """Among ways to share parameters between columns, the best: its row, its matrix and its log evidence.

    Args:
        statistics: of one motif.
        ties: (ways, columns with flanks). Columns with the same number, counted from 0, have the same letters.
    """
    counts, corrections = statistics.counts[0], statistics.corrections[0]
    groups = ties.max(axis=1) + 1
    pools = (ties[:, None, :] == np.arange(-FLANK, groups.max() + FLANK)[:, None]).astype(float)
    pools[:, :FLANK] = 0
    pooled, inside = pools @ counts, ties != OUTSIDE
    rows = np.zeros(len(ties), np.int64)
    ways = member[rows].with_matrices([np.ones((1, 1))] * len(ties)).replace(widths=groups)
    shared = {"positions": statistics.positions[rows], "count_totals": statistics.count_totals[rows]}
    by_way = replace(statistics, counts=pooled, corrections=np.zeros(pooled.shape[:2]), **shared)
    means, _, evidence = _any_width(scorer).fit_columns(ways, by_way, resize=False)
    evidence = evidence + inside @ corrections + log_priors
    best = int(np.argmax(evidence - toll(scorer, statistics) * inside.sum(axis=1)))
    return best, means[best, ties[best, inside[best]]], float(evidence[best])
