"""E-values that account for the search.

The Bayes factor averages the likelihood ratio over every motif that the prior allows, so on data with
no motif its expectation is 1, however hard one searches. The expected number of motifs that each carry
a factor of at least B is therefore at most 1 / B. That bound is loose, and we know only a lower bound on
B, so the E-value is 1 / B less a margin that simulations without motifs show to be safe.
"""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.contrast import best_split
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem

LOOSENESS = 7.0  # nats; benchmarks/false_alarms.py checks it
# Nats for the choice of threshold and motif. A real control shares many patterns with the input, and any may
# differ by chance; shuffles share few.
SHUFFLE_COST, CONTROL_COST = 5.0, 9.0
BEYOND_DOUBT = 7.0
POOLED_STEPS = 2


def log_evidence(problem: Problem, population: Population) -> Array:
    """Minus the log E-value of members fresh from an EM step.

    The bound trusts the background model, so a motif must also be commoner in the input than in the
    negatives, which share whatever the model misses, and it gets the weaker of the two figures. On a
    small set a test of counts saturates, so there shuffles are only a guard.
    """
    tested = _refit_blind(problem, population) if problem.has_control else population
    contrast = -best_split(problem, tested).log_p - (CONTROL_COST if problem.has_control else SHUFFLE_COST)
    passed = (contrast >= BEYOND_DOUBT) & (problem.small and not problem.has_control)
    bound = population.fitness + LOOSENESS
    return np.where(passed, bound, np.minimum(bound, contrast))


def _refit_blind(problem: Problem, population: Population) -> Population:
    """Refit to input and control together, so that the fit does not favour the input."""
    scorer = problem.scorer
    pooled = population.replace(profiles=np.zeros_like(population.profiles))
    # Sites may be rare in the control: its chance windows must not wash the motif out.
    rarer = pooled.site_counts * 0.1
    rarer[:, 0] += 0.9
    for _ in range(POOLED_STEPS):
        counts = problem.count(scorer.expect, pooled, problem.corpus)
        counts += problem.count(scorer.expect, pooled.replace(site_counts=rarer), problem.negatives)
        pooled = pooled.replace(probabilities=scorer.fit_columns(pooled, counts, resize=False)[0])
    return pooled
