"""Cuckoos take Levy flights and lay their eggs in others' nests; the worst nests are abandoned."""

import math
from typing import Annotated

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import Generations
from motifsmith.discovery.searches.space import Size, Space, keep_better
from motifsmith.discovery.stage_settings import About

INDEX = 1.5
SUCCESS = 0.2  # the share of flights that should improve on their start


def rule(
    problem: Problem,
    elite: Population,
    rng: np.random.Generator,
    *,
    size: Size = 32,
    abandon: Annotated[float, About("the share of nests built anew in a generation", 0, 0.9)] = 0.25,
    step: Annotated[float, About("the scale of a flight", 0.001, 1)] = 0.06,
    adaptive: Annotated[bool, About("lengthen flights while they succeed and shorten them otherwise")] = True,
) -> Generations:
    space = Space.around(problem, elite)
    nests = space.first(elite, size, rng)
    fitness = (yield space.decode(nests))[0].fitness.copy()
    while True:
        worst, kept = np.split(np.argsort(fitness, kind="stable"), [int(abandon * size)])
        eggs = np.clip(nests[kept] + step * levy_steps(nests[kept].shape, rng), 0, 1)
        nests[worst] = space.random(len(worst), rng)
        scored, _ = yield space.decode(np.concatenate([nests[worst], eggs]))
        fitness[worst], hatched = np.split(scored.fitness, [len(worst)])
        if adaptive:
            step = float(np.clip(step * math.exp(np.mean(hatched > fitness[kept]) - SUCCESS), 0.01, 0.2))
        keep_better(nests, fitness, rng.integers(size, size=len(eggs)), eggs, hatched)


def levy_steps(shape: tuple[int, ...], rng: np.random.Generator) -> Array:
    """Mantegna's draws: mostly short, with a tail that falls as the power `INDEX` of the length."""
    above = math.gamma(1 + INDEX) * math.sin(math.pi * INDEX / 2)
    below = math.gamma((1 + INDEX) / 2) * INDEX * 2 ** ((INDEX - 1) / 2)
    return rng.normal(0, (above / below) ** (1 / INDEX), shape) / np.abs(rng.normal(size=shape)) ** (1 / INDEX)
