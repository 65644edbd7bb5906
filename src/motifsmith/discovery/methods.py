"""The table of methods: which seeders, refiners and search a run chains."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np

from motifsmith.core.errors import UsageError
from motifsmith.discovery import objectives
from motifsmith.discovery.objectives import Objective
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.refiners import discriminative, em, gibbs
from motifsmith.discovery.searches import genetic
from motifsmith.discovery.searches.loop import UpdateRule
from motifsmith.discovery.seeders import branching, words

Seeder: TypeAlias = Callable[[Problem, np.random.Generator], Population]
Refiner: TypeAlias = Callable[[Problem, Population, np.random.Generator], Population]


@dataclass(frozen=True)
class Plan:
    """Seeders pool their starts. Each refiner after the first adds its results to those of the one before."""

    seeders: tuple[Seeder, ...]
    refiners: tuple[Refiner, ...]
    search: UpdateRule | None
    objective: Objective = objectives.likelihood


Method: TypeAlias = Callable[[Problem], Plan]


def hybrid(problem: Problem) -> Plan:
    if problem.small:
        return Plan(
            (words.seed, branching.seed), (em.refine, gibbs.refine, discriminative.refine), genetic.rule
        )
    return Plan((words.seed,), (em.refine, discriminative.refine), genetic.rule)


def auto(problem: Problem) -> Plan:
    """`hybrid`, less the discriminative step when there is no control to discriminate against."""
    plan = hybrid(problem)
    return plan if problem.control else Plan(plan.seeders, plan.refiners[:-1], plan.search)


METHODS: dict[str, Method] = {"auto": auto, "hybrid": hybrid}


def method_named(name: str) -> Method:
    if name not in METHODS:
        raise UsageError(f"unknown method {name!r}; choose from {', '.join(METHODS)}")
    return METHODS[name]
