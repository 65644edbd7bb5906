"""A chain of stages, and one pass through it."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from motifsmith.discovery import objectives
from motifsmith.discovery.objectives import Objective
from motifsmith.discovery.palindromes import with_twins
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import UpdateRule, evolve

Seeder: TypeAlias = Callable[[Problem, np.random.Generator], Population]
Refiner: TypeAlias = Callable[[Problem, Population, np.random.Generator], Population]


@dataclass(frozen=True)
class Plan:
    """Seeders pool their starts. Each refiner after the first adds its results to those of the one before.

    Attributes:
        polish: whether selection may improve the candidates by EM before it tests them.
    """

    seeders: tuple[Seeder, ...]
    refiners: tuple[Refiner, ...]
    search: UpdateRule | None
    objective: Objective = objectives.likelihood
    polish: bool = True


Method: TypeAlias = Callable[[Problem], Plan]


def propose(problem: Problem, plan: Plan, rng: np.random.Generator) -> Population:
    """Candidates from one pass through the plan's stages, with their log Bayes factors as fitness."""
    pool = Population.concatenate([seeder(problem, rng) for seeder in plan.seeders])
    pool = pool.replace(returns=np.full(len(pool), 1 / max(len(pool), 1)))
    if not len(pool):
        return pool
    for rank, refiner in enumerate(plan.refiners):
        refined = plan.objective(problem, refiner(problem, pool, rng))
        pool = Population.concatenate([pool, refined.replace(returns=np.zeros(len(refined)))]) if rank else refined
    if plan.objective is objectives.likelihood and plan.refiners:
        pool = with_twins(problem, problem.distinct(pool, len(pool)))
    if plan.search is not None:
        pool = evolve(
            problem,
            pool if plan.refiners else plan.objective(problem, pool),
            plan.search,
            plan.objective,
            rng,
        )
    if plan.objective is not objectives.likelihood or not (plan.refiners or plan.search):
        pool = pool.replace(fitness=problem.step(pool, resize=False).fitness)
    return problem.distinct(pool, len(pool))
