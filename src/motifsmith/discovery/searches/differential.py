"""Differential evolution: a member meets a mutant made from the difference of two others."""

from typing import Annotated, Literal

import numpy as np

from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import Generations
from motifsmith.discovery.searches.space import Size, Space, keep_better
from motifsmith.discovery.stage_settings import About


def rule(
    problem: Problem,
    elite: Population,
    rng: np.random.Generator,
    *,
    size: Size = 32,
    base: Annotated[Literal["best", "random"], About("the member that the difference is added to")] = "best",
    scale: Annotated[float, About("the weight of the difference", 0, 2)] = 0.6,
    crossover: Annotated[float, About("the share of columns taken from the mutant", 0, 1)] = 0.7,
) -> Generations:
    space = Space.around(problem, elite)
    trials = space.first(elite, size, rng)
    points, fitness = trials.copy(), np.full(size, -np.inf)
    while True:
        scored, _ = yield space.decode(trials)
        keep_better(points, fitness, np.arange(size), trials, scored.fitness)
        first, second, third = points[rng.random((size, size)).argsort(axis=0)[:3]]
        mutants = (points[fitness.argmax()] if base == "best" else third) + scale * (first - second)
        crossed = rng.random(points.shape[:2]) < crossover
        crossed[np.arange(size), rng.integers(points.shape[1], size=size)] = True
        trials = np.where(crossed[:, :, None], np.clip(mutants, 0, 1), points)
