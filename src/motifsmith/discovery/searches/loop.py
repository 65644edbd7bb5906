"""The population loop: batched fitness, niches and the stopping rule. A search supplies only its update rule."""

from collections.abc import Callable, Generator
from contextlib import closing, suppress
from dataclasses import dataclass
from typing import Annotated, TypeAlias

import numpy as np

from motifsmith.discovery.objectives import Objective, score
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.stage_settings import About

# A rule yields offspring, and is sent them back with their fitness, and the best of every niche so far.
Generations: TypeAlias = Generator[Population, tuple[Population, Population], None]
UpdateRule: TypeAlias = Callable[[Problem, Population, np.random.Generator], Generations]

NICHES = 16
LEADING = 3  # progress is judged on this many niches
SMALL_PATIENCE, LARGE_PATIENCE = 3, 1


@dataclass(frozen=True, kw_only=True)
class Stopping:
    """When any search stops."""

    generations: Annotated[int, About("the most generations; 80 when EM does not help the search", 1)] = 12
    patience: Annotated[int | None, About("generations without gain that end the search", 1)] = None


UNAIDED = Stopping(generations=80, patience=20)


def evolve(
    problem: Problem,
    elite: Population,
    rule: UpdateRule,
    objective: Objective,
    rng: np.random.Generator,
    stopping: Stopping,
) -> Population:
    """Run until the leading niches stop gaining, or the rule ends. `elite` must have its fitness under `objective`."""
    elite = problem.distinct(elite, NICHES)
    if not len(elite):
        return elite
    patience, idle = stopping.patience or (SMALL_PATIENCE if problem.small else LARGE_PATIENCE), 0
    with closing(rule(problem, elite, rng)) as generations, suppress(StopIteration):
        offspring = next(generations)
        for _ in range(stopping.generations):
            before = np.nan_to_num(elite.fitness[:LEADING])
            scored = score(problem, offspring.replace(returns=np.zeros(len(offspring))), objective)
            elite = problem.distinct(Population.concatenate([elite, scored]), NICHES)
            gained = any(new > old + 0.5 + 0.02 * abs(old) for new, old in zip(elite.fitness, before, strict=False))
            idle = 0 if gained else idle + 1
            if idle >= patience:
                break
            offspring = generations.send((scored, elite))
    return elite
