"""A chain of stages, and one pass through it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import TypeAlias

import numpy as np

from motifsmith.discovery import objectives
from motifsmith.discovery.objectives import Objective, score
from motifsmith.discovery.palindromes import with_twins
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import Stopping, UpdateRule, evolve
from motifsmith.discovery.starts import as_population

Seeder: TypeAlias = Callable[[Problem, np.random.Generator], Population]
Refiner: TypeAlias = Callable[[Problem, Population, np.random.Generator], Population]


@dataclass(frozen=True)
class Plan:
    """Seeders pool their starts. Each refiner after the first adds its results to those of the one before.

    Attributes:
        polish: whether EM may improve the candidates each time they are scored, and before they are tested.
    """

    seeders: tuple[Seeder, ...]
    refiners: tuple[Refiner, ...]
    search: UpdateRule | None
    objective: Objective = objectives.likelihood
    polish: bool = True
    stopping: Stopping = field(default_factory=Stopping)


Method: TypeAlias = Callable[[Problem], Plan]


def propose(problem: Problem, plan: Plan, rng: np.random.Generator) -> Population:
    """Candidates from one pass through the plan's stages, with their log Bayes factors as fitness."""
    pool = Population.concatenate([as_population(problem, seeder(problem, rng)) for seeder in plan.seeders])
    pool = pool.replace(returns=np.full(len(pool), 1 / max(len(pool), 1)))
    if not len(pool):
        return pool
    by_likelihood = plan.objective is objectives.likelihood
    objective = objectives.likelihood_after_step if by_likelihood and plan.polish else plan.objective
    for rank, refiner in enumerate(plan.refiners):
        refined = score(problem, as_population(problem, refiner(problem, pool, rng)), objective)
        if rank:
            pool = Population.concatenate([pool, _without_returns(refined)])
        elif by_likelihood:
            pool = refined
        else:  # a refiner has an aim of its own, so its results must beat their starts
            pool = Population.concatenate([refined, _without_returns(score(problem, pool, objective))])
    if not plan.refiners:
        pool = score(problem, pool, objective)
    elif by_likelihood and plan.polish:
        pool = with_twins(problem, problem.distinct(pool, len(pool)))
    if plan.search is not None:
        pool = evolve(problem, pool, plan.search, objective, rng, plan.stopping)
        if objective is objectives.likelihood:  # the fitness was that of the motif which a member's sites spell
            pool = problem.step(pool)
    if by_likelihood:
        return problem.distinct(pool, len(pool))
    # Selection goes by evidence. So that the objective decides, it is offered no more than it will take.
    pool = problem.distinct(pool, len(pool))
    pool = pool.replace(fitness=problem.step(pool, resize=False).fitness)
    return pool[np.flatnonzero(np.isfinite(pool.fitness))[: problem.settings.motifs]]


def _without_returns(population: Population) -> Population:
    return population.replace(returns=np.zeros(len(population)))
