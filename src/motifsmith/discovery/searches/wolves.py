"""A pack closes in on the three best motifs so far."""

from typing import Annotated

import numpy as np

from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import Generations
from motifsmith.discovery.searches.space import Size, Space
from motifsmith.discovery.stage_settings import About

LEADERS = 3


def rule(
    problem: Problem,
    elite: Population,
    rng: np.random.Generator,
    *,
    size: Size = 32,
    closing: Annotated[float, About("how much the circle shrinks in a generation", 0, 1)] = 0.03,
) -> Generations:
    space = Space.around(problem, elite)
    pack = space.first(elite, size, rng)
    leaders, fitness, reach = pack[:0], np.zeros(0), 2.0
    while True:
        scored, _ = yield space.decode(pack)
        leaders, fitness = np.concatenate([leaders, pack]), np.concatenate([fitness, scored.fitness])
        best = np.argsort(-fitness, kind="stable")[:LEADERS]
        leaders, fitness = leaders[best], fitness[best]
        stride, emphasis = rng.random((2, LEADERS, *pack.shape))
        distance = np.abs(2 * emphasis * leaders[:, None] - pack)
        pack = np.clip((leaders[:, None] - reach * (2 * stride - 1) * distance).mean(axis=0), 0, 1)
        reach *= 1 - closing
