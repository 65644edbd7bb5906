"""A genetic algorithm over matrices, after GAME and GAEM: crossover, mutation, shift, grow and trim."""

from typing import Annotated

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import Generations
from motifsmith.discovery.stage_settings import About

SMALL_BROOD, LARGE_BROOD = 48, 16


def rule(
    problem: Problem,
    elite: Population,
    rng: np.random.Generator,
    *,
    size: Annotated[int | None, About("children in a generation; fewer on large inputs", 1, 10_000)] = None,
) -> Generations:
    brood = size or (SMALL_BROOD if problem.small else LARGE_BROOD)
    while True:
        # Tournaments of two; the elite come best first.
        mothers, fathers = rng.integers(len(elite), size=(2, 2, brood)).min(axis=0)
        children = [
            _breed(problem, elite.matrix(mother), elite.matrix(father), rng)
            for mother, father in zip(mothers, fathers, strict=True)
        ]
        _, elite = yield problem.reshaped(elite[mothers], children)


def _breed(problem: Problem, mother: Array, father: Array, rng: np.random.Generator) -> Array:
    width, size = mother.shape
    reach = int(rng.integers(1, max(width // 2, 2) + 1))
    blank = np.tile(problem.frequencies, (reach, 1))
    left = rng.random() < 0.5
    match rng.choice(["crossover", "mutation", "shift", "grow", "trim"]):
        case "crossover":
            if problem.scorer.both_strands and rng.random() < 0.5:
                father = father[::-1, ::-1]
            return np.vstack([mother[: rng.integers(1, width) + 1], father[rng.integers(len(father)) :]])
        case "mutation":
            child = mother.copy()
            columns = rng.integers(width, size=1 + width // 6)
            child[columns] = problem.soften(rng.integers(size + 1, size=len(columns)))
            return child
        case "shift":
            return np.vstack([blank, mother[:-reach]] if left else [mother[reach:], blank])
        case "grow":
            return np.vstack([blank, mother] if left else [mother, blank])
        case _:
            return mother[reach:] if left else mother[:-reach]
