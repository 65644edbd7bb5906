"""Climb the posterior of width and sites, with the columns integrated out under a chain of Dirichlet mixtures.

EM spreads each site over many windows. Here a motif is a definite set of sites, whose posterior is exact,
and a change to the set or to its ends is kept only if that posterior rises.
"""

from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Annotated

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners.em import KEPT
from motifsmith.discovery.scorer import FEWEST_SITES, NO_SITE_FLOOR, Scorer, Statistics
from motifsmith.discovery.shard import Posterior, Shard
from motifsmith.discovery.stage_settings import About, Report, no_report
from motifsmith.kernels.tallies import pool_overlaps
from motifsmith.stats.markov import log_gamma

CUTOFFS = (0.05, 0.2, 0.5, 0.8)  # each proposes the sites that are at least this probable


def refine(
    problem: Problem,
    population: Population,
    rng: np.random.Generator,
    *,
    steps: Annotated[int, About("the most moves of each motif", 1, 1000)] = 8,
    report: Report = no_report,
) -> Population:
    population = population.replace(fitness=np.full(len(population), -np.inf))
    for _ in range(steps if len(population) else 0):
        before, population = population.fitness, climb(problem, population)
        if not (population.fitness > before + 1e-6).any():
            break
        population = problem.distinct(population, max(KEPT, len(population) * 2 // 3))
    if len(population) and np.isfinite(population.fitness.max()):
        best = population.best(1)
        widths, word = width_posterior(problem, best), problem.alphabet.consensus(best.matrix(0))
        likely = {str(width): round(float(widths[width]), 4) for width in np.flatnonzero(widths >= 0.005)}
        line = f"the sites of {word} have width {widths.argmax()} with probability {widths.max():.2f}"
        report(line, {"consensus": word, "width_posterior": likely})
    return population


def climb(problem: Problem, population: Population) -> Population:
    """Each member, or the best set of sites that it proposes if that is better. Fitness is the log posterior."""
    rivals = Population.concatenate([population, *(_move(problem, population, cutoff) for cutoff in CUTOFFS)])
    members = len(population)
    return rivals[rivals.fitness.reshape(-1, members).argmax(axis=0) * members + np.arange(members)]


def _move(problem: Problem, population: Population, cutoff: float) -> Population:
    scorer, prior = problem.scorer, problem.scorer.sites
    sites = problem.count(partial(_tally_sites, scorer, cutoff), population, problem.corpus)
    probabilities, widths, letters = scorer.fit_columns(population, sites, resize=True)
    if prior.learned:
        numbers = prior.update(sites.count_totals)[0]
    else:
        numbers = sites.count_totals @ np.log(np.maximum(prior.mean, NO_SITE_FLOOR))
    posterior = np.where(sites.site_totals < FEWEST_SITES, -np.inf, letters + numbers + sites.log_likelihood)
    return population.replace(probabilities=probabilities, widths=widths, fitness=posterior)


def _tally_sites(scorer: Scorer, cutoff: float, population: Population, shard: Shard) -> Statistics:
    """The statistics of the sites that reach a cutoff. Their `log_likelihood` is the log prior of their places."""
    weighed = scorer.weigh(population, shard)
    hits, probability = weighed.hits, scorer.posterior(population, shard, weighed).sites
    chosen, most, weight = np.zeros(len(hits)), scorer.sites.most, shard.pieces.weight
    per_unit = np.zeros((len(population), len(weight)), np.int64)
    for member, own in enumerate(slice(*edges) for edges in pairwise(hits.offsets)):
        order, pooled = np.argsort(-probability[own], kind="stable"), np.zeros(own.stop - own.start)
        pool_overlaps(
            hits.position[own], hits.length[own], probability[own], order[probability[own][order] > 0.01], pooled
        )
        taken = np.flatnonzero(pooled >= cutoff)
        taken = taken[np.lexsort((-pooled[taken], weighed.unit[own][taken]))]
        units = weighed.unit[own][taken]
        allowed = np.arange(len(units)) - np.searchsorted(units, units) < most
        chosen[own][taken[allowed]] = 1
        per_unit[member] = np.bincount(units[allowed], minlength=len(weight))
    totals = np.stack([(per_unit == count) @ weight for count in range(most + 1)], axis=1)
    owner, unit = np.nonzero(per_unit)
    count, width = per_unit[owner, unit], population.widths[owner]
    free = np.maximum(shard.pieces.length[unit] - count * (width - 1), count)
    ways = log_gamma(free + 1) - log_gamma(count + 1) - log_gamma(free - count + 1)
    ways += count * np.log(scorer.strands(population)[owner])
    places = -np.bincount(owner, ways * weight[unit], len(population))
    return scorer.tally(population, shard, weighed, Posterior(chosen, totals, places))


def width_posterior(problem: Problem, member: Population) -> Array:
    """The probability of each width for one member's likely sites, each at its best offset."""
    scorer = problem.scorer
    sites = problem.count(partial(_tally_sites, scorer, 0.5), member, problem.corpus)
    widths = np.arange(scorer.width_priors.shape[1])
    only = (replace(scorer, width_priors=np.where(widths == width, scorer.width_priors, -np.inf)) for width in widths)
    evidence = np.concatenate([each.fit_columns(member, sites, resize=True)[2] for each in only])
    return np.exp(evidence - np.logaddexp.reduce(evidence))
