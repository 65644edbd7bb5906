"""Let each motif meet its palindromic twin, or its plain one, and keep the one with more evidence."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners.em import converge

LEAST_SYMMETRY = 0.35


def with_twins(problem: Problem, population: Population) -> Population:
    """The members and their twins, after a few steps of EM."""
    if not problem.palindromes or problem.settings.shape != "auto":
        return population
    parents, matrices = [], []
    for member in range(len(population)):
        matrix = population.matrix(member)
        twin = matrix if population.mirrored[member] else _centred(matrix, problem.frequencies)
        if twin is not None:
            parents.append(member)
            matrices.append(twin)
    twins = population[parents]
    twins = twins.replace(mirrored=~twins.mirrored, returns=np.zeros(len(twins)))
    return Population.concatenate([population, converge(problem, problem.reshaped(twins, matrices), 3)])


def _centred(matrix: Array, frequencies: Array) -> Array | None:
    """The matrix padded so that its best axis of symmetry is central, or None if it has none."""
    excess = matrix - frequencies
    symmetry = np.sum([np.convolve(excess[:, letter], excess[:, 3 - letter]) for letter in range(4)], axis=0)
    axis = int(np.argmax(symmetry))
    if symmetry[axis] < LEAST_SYMMETRY * (excess**2).sum():
        return None
    lean = axis - (len(matrix) - 1)
    padding = np.tile(frequencies, (abs(lean), 1))
    return np.vstack([matrix, padding] if lean > 0 else [padding, matrix])
