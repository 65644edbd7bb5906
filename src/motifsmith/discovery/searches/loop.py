"""The population loop: batched fitness, niches and the stopping rule. A search supplies only its update rule."""

from collections.abc import Callable, Generator
from typing import TypeAlias

import numpy as np

from motifsmith.discovery.objectives import Objective
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem

# A rule yields offspring, and is sent them back with their fitness, and the best of every niche so far.
Generations: TypeAlias = Generator[Population, tuple[Population, Population], None]
UpdateRule: TypeAlias = Callable[[Problem, Population, np.random.Generator], Generations]

NICHES = 16
LEADING = 3  # progress is judged on this many niches
MOST_GENERATIONS = 12
SMALL_PATIENCE, LARGE_PATIENCE = 3, 1


def evolve(
    problem: Problem, elite: Population, rule: UpdateRule, objective: Objective, rng: np.random.Generator
) -> Population:
    """Run until the leading niches stop gaining. `elite` must have its fitness under `objective`."""
    elite = problem.distinct(elite, NICHES)
    if not len(elite):
        return elite
    generations = rule(problem, elite, rng)
    offspring, idle = next(generations), 0
    for _ in range(MOST_GENERATIONS):
        before = np.nan_to_num(elite.fitness[:LEADING])
        scored = objective(problem, offspring.replace(returns=np.zeros(len(offspring))))
        elite = problem.distinct(Population.concatenate([elite, scored]), NICHES)
        gained = any(new > old + 0.5 + 0.02 * abs(old) for new, old in zip(elite.fitness, before, strict=False))
        idle = 0 if gained else idle + 1
        if idle >= (SMALL_PATIENCE if problem.small else LARGE_PATIENCE):
            break
        offspring = generations.send((scored, elite))
    return elite
