"""E-values that account for the search.

The Bayes factor averages the likelihood ratio over every motif that the prior allows, so on data with
no motif its expectation is 1, however hard one searches. The expected number of motifs that each carry
a factor of at least B is therefore at most 1 / B, and that is the E-value.
"""

import operator
from functools import reduce

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.contrast import best_split
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import Statistics

SELECTION_COST = 5.0  # nats for the choice of threshold, and of the motif among those that both sets hold
POOLED_STEPS = 2


def log_evidence(problem: Problem, population: Population) -> Array:
    """Minus the log E-value of members fresh from an EM step. With a control, they must also beat it."""
    if problem.control is None or not len(population):
        return population.fitness
    return np.minimum(population.fitness, _control_evidence(problem, population))


def _control_evidence(problem: Problem, population: Population) -> Array:
    """Fisher's test, after a refit to input and control together, so that the fit does not favour the input."""
    pooled = population.replace(profiles=np.zeros_like(population.profiles))
    for _ in range(POOLED_STEPS):
        ours, theirs = (_expect(problem, pooled, is_control) for is_control in (False, True))
        pooled = pooled.replace(
            probabilities=problem.scorer.fit_columns(pooled, ours + theirs, resize=False)[0]
        )
    return -best_split(problem, pooled).log_p - SELECTION_COST


def _expect(problem: Problem, population: Population, is_control: bool) -> Statistics:
    corpus = problem.control if is_control else problem.corpus
    if is_control and problem.scorer.sites.learned:
        # Sites may be rare there: chance windows must not wash the motif out.
        site_counts = population.site_counts * 0.1
        site_counts[:, 0] += 0.9
        population = population.replace(site_counts=site_counts)
    parts = problem.in_parts(problem.scorer.expect, population, corpus)
    return Statistics.concatenate([reduce(operator.add, results) for _, results in parts])
