"""The matrix and threshold that best split input from control, after ALSE and STREME."""

from functools import partial

import numpy as np

from motifsmith.discovery.contrast import best_hits, best_split
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import Scorer, Statistics
from motifsmith.discovery.shard import Posterior, Shard

STEPS = 3


def refine(problem: Problem, population: Population, rng: np.random.Generator) -> Population:
    for _ in range(STEPS if len(population) else 0):
        population = step(problem, population)
    return population


def step(problem: Problem, population: Population) -> Population:
    """Refit each member to its sites in the input, less as many as the control says are there by chance."""
    split = best_split(problem, population)
    # The threshold travels with its member through the split into tasks.
    members = population.replace(fitness=split.thresholds, profiles=np.zeros_like(population.profiles))
    tally = partial(_tally_passing, problem.scorer)
    ours, theirs = (problem.count(tally, members, corpus) for corpus in (problem.corpus, problem.negatives))
    scale = split.control_scale
    excess = np.maximum(ours.counts - scale[:, None, None] * theirs.counts, 0)
    corrections = ours.corrections - scale[:, None] * theirs.corrections
    positions = np.maximum(ours.positions - scale[:, None] * theirs.positions, 0)
    statistics = Statistics(excess, corrections, positions, ours.count_totals, ours.log_likelihood)
    probabilities, widths, _ = problem.scorer.fit_columns(population, statistics, resize=True)
    return population.replace(probabilities=probabilities, widths=widths, fitness=-split.log_p)


def _tally_passing(scorer: Scorer, members: Population, shard: Shard) -> Statistics:
    weighed = scorer.weigh(members, shard)
    best, member = best_hits(weighed)
    passing = np.zeros(len(weighed.hits))
    passing[best] = weighed.log_odds[best] >= members.fitness[member]
    nothing = np.zeros(members.site_counts.shape)
    return scorer.tally(members, shard, weighed, Posterior(passing, nothing, nothing[:, 0]))
