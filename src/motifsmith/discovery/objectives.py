"""What ranks motifs, and what a search maximises. An objective gives a fitness for each member."""

import math
from collections.abc import Callable
from functools import partial
from typing import TypeAlias

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError
from motifsmith.discovery.contrast import best_hits, best_split
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import Scorer
from motifsmith.discovery.shard import Shard
from motifsmith.kernels.placement import POSITION_BINS, SPAN

# It returns the fitness, or if it also changes the members, those with their fitness set.
Objective: TypeAlias = Callable[[Problem, Population], Array | Population]

CENTRAL_THRESHOLDS = np.arange(2.0, 16.0)  # nats


def score(problem: Problem, population: Population, objective: Objective) -> Population:
    """The members with their fitness under an objective."""
    if not len(population):
        return population
    scored = objective(problem, population)
    if isinstance(scored, Population):
        return scored
    fitness = np.asarray(scored, float)
    if fitness.shape != (len(population),):
        raise UsageError(f"an objective must give a number for each of {len(population)} motifs, not {fitness.shape}")
    return population.replace(fitness=np.where(np.isnan(fitness), -np.inf, fitness))


def likelihood(problem: Problem, population: Population) -> Array:
    """The log Bayes factor of the sites that a motif picks."""
    return problem.step(population).fitness


def likelihood_after_step(problem: Problem, population: Population) -> Population:
    """`likelihood`, and members take on those sites' letters: a step of EM at no further cost."""
    return problem.step(population)


def enrichment(problem: Problem, population: Population) -> Array:
    """Minus the log p-value of Fisher's test against the control, at the best threshold."""
    return -best_split(problem, population).log_p


def central(problem: Problem, population: Population) -> Array:
    """How unlikely it is that so many best sites lie near the centre, at the best threshold and distance."""
    from motifsmith.discovery.matches import binomial_surprise

    shortest = POSITION_BINS // 2 + problem.settings.min_width - 1
    if max(problem.corpus.map(_longest_whole)) < shortest:
        raise UsageError(
            f"--objective central needs sequences of {shortest} letters or more that are not cut into pieces"
        )
    population = population.replace(profiles=np.zeros_like(population.profiles))
    parts = problem.in_parts(partial(_count_by_distance, problem.scorer), population)
    counts = np.concatenate([np.sum(results, axis=0) for results in parts])
    within = counts[:, ::-1].cumsum(axis=1).cumsum(axis=2)
    chance = np.arange(1, counts.shape[2] + 1) / counts.shape[2]
    return binomial_surprise(within, within[:, :, -1:], chance).max(axis=(1, 2))


def _longest_whole(shard: Shard) -> int:
    return int(shard.units[:, SPAN].max())


def _count_by_distance(scorer: Scorer, population: Population, shard: Shard) -> Array:
    """(members, thresholds, distances) best sites, by the highest threshold passed and the distance from the centre."""
    weighed = scorer.weigh(population, shard)
    best, member = best_hits(weighed)
    level, place = np.searchsorted(CENTRAL_THRESHOLDS, weighed.log_odds[best]) - 1, weighed.bins[best].astype(int)
    counts = np.zeros((len(population), len(CENTRAL_THRESHOLDS), POSITION_BINS // 2))
    kept = (level >= 0) & (place < POSITION_BINS)
    distance = np.abs(2 * place[kept] + 1 - POSITION_BINS) // 2
    np.add.at(counts, (member[kept], level[kept], distance), shard.pieces.weight[weighed.unit[best[kept]]])
    return counts


def consensus(problem: Problem, population: Population) -> Array:
    """How unlikely it is that so many sequences hold any word this long, with the best number of mismatches."""
    from motifsmith.discovery.matches import quorum_surprise

    return quorum_surprise(problem, population).max(axis=1) - population.widths * math.log(problem.alphabet.size)
