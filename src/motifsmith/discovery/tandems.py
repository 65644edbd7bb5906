"""Tell two sites in a row from one wide motif."""

import numpy as np

from motifsmith.discovery.palindromes import with_twins
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem

NARROWEST_UNIT = 15  # repeats of narrower units are the half-sites of one dimer
LIKENESS = 0.75
STEPS = 4


def single_unit(problem: Problem, member: Population) -> Population | None:
    """If a member is two copies of a wide unit, that unit, with a site for each copy."""
    matrix, settings = member.matrix(0), problem.settings
    if settings.shape != "auto" or not problem.scorer.sites.usual or problem.scorer.sites.most < 2:
        return None
    excess = matrix - problem.frequencies
    for lag in range(max(NARROWEST_UNIT, (len(matrix) + 1) // 2), len(matrix) - max(12, settings.min_width) + 1):
        if 2 * (excess[lag:] * excess[:-lag]).sum() >= LIKENESS * (excess**2).sum():
            unit = problem.population([(matrix[lag:] + matrix[:-lag]) / 2]).replace(returns=member.returns)
            for _ in range(STEPS):
                unit = problem.step(unit, resize=False)
            candidates = with_twins(problem, unit)
            narrow = candidates[(candidates.widths <= lag) & np.isfinite(candidates.fitness)]
            return narrow.best(1).replace(returns=member.returns) if len(narrow) else None
    return None
