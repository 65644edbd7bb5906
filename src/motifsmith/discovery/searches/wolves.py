"""A pack closes in on the three best motifs so far."""

from typing import Annotated

import numpy as np

from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import Generations
from motifsmith.discovery.searches.space import Size, Space
from motifsmith.discovery.stage_settings import About

WIDEST, CLOSEST = 1.0, 0.3  # a pack that has closed in spreads out again
RANKS = np.array([0.9, 0.07, 0.03])  # leaders may be unrelated motifs, which an even mean would blur


def rule(
    problem: Problem,
    elite: Population,
    rng: np.random.Generator,
    *,
    size: Size = 32,
    closing: Annotated[float, About("how much the circle shrinks in a generation", 0, 1)] = 0.05,
) -> Generations:
    space = Space.around(problem, elite)
    pack = space.first(elite, size, rng)
    leaders, fitness, reach = pack[:0], np.zeros(0), WIDEST
    while True:
        scored, _ = yield space.decode(pack)
        leaders, fitness = np.concatenate([leaders, pack]), np.concatenate([fitness, scored.fitness])
        best = np.argsort(-fitness, kind="stable")[: len(RANKS)]
        leaders, fitness = leaders[best], fitness[best]
        stride, emphasis = rng.random((2, len(RANKS), *pack.shape))
        distance = np.abs(2 * emphasis * leaders[:, None] - pack)
        pack = np.clip(np.tensordot(RANKS, leaders[:, None] - reach * (2 * stride - 1) * distance, 1), 0, 1)
        reach = reach * (1 - closing) if reach > CLOSEST else WIDEST
