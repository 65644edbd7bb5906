"""Expectation maximisation, after MEME and STEME: only windows that pass the filter are visited."""

import numpy as np

from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem

KEPT = 12
TOLERANCE = 0.1  # nats, plus a thousandth of the evidence


def refine(problem: Problem, population: Population, rng: np.random.Generator) -> Population:
    """Starts race: the worse ones drop out between steps, and those that meet go on as one."""
    population = problem.step(population)
    while len(population) > KEPT:
        population = problem.step(problem.step(population))
        population = problem.distinct(population, len(population)).fairest(max(KEPT, len(population) * 2 // 3))
    return problem.distinct(converge(problem, population, 6), KEPT)


def converge(problem: Problem, population: Population, most_steps: int) -> Population:
    """Step each member until its evidence settles. Members keep their order."""
    moving = np.arange(len(population))
    for _ in range(most_steps):
        if not len(moving):
            break
        before = population.fitness[moving]
        stepped = problem.step(population[moving])
        order = np.arange(len(population))
        order[moving] = len(population) + np.arange(len(moving))
        population = Population.concatenate([population, stepped])[order]
        with np.errstate(invalid="ignore"):  # infinities
            moving = moving[np.abs(stepped.fitness - before) > TOLERANCE + 1e-3 * np.abs(stepped.fitness)]
    return population
