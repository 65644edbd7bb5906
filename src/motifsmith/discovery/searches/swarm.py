"""Particles fly towards their own best motif and the swarm's."""

from typing import Annotated

import numpy as np

from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import Generations
from motifsmith.discovery.searches.space import Size, Space, keep_better
from motifsmith.discovery.stage_settings import About

PULL = 1.5


def rule(
    problem: Problem,
    elite: Population,
    rng: np.random.Generator,
    *,
    size: Size = 32,
    inertia: Annotated[float, About("the share of its velocity that a particle keeps", 0, 1)] = 0.7,
    gravity: Annotated[float, About("pull of all particles by their fitness, as in GSA-PSO", 0, 4)] = 0.0,
) -> Generations:
    space = Space.around(problem, elite)
    points = space.first(elite, size, rng)
    velocity, own_best, own_fitness = np.zeros_like(points), points.copy(), np.full(size, -np.inf)
    while True:
        scored, _ = yield space.decode(points)
        keep_better(own_best, own_fitness, np.arange(size), points, scored.fitness)
        masses = scored.fitness.argsort().argsort() ** 2.0
        targets = own_best, own_best[own_fitness.argmax()], np.average(points, axis=0, weights=masses)
        velocity *= inertia
        for target, pull in zip(targets, (PULL, PULL, gravity), strict=True):
            velocity += pull * rng.random(points.shape) * (target - points)
        points = np.clip(points + velocity, 0, 1)
