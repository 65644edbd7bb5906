"""Motifs as points in a unit cube, for the searches that move through continuous space."""

from dataclasses import dataclass
from typing import Annotated, Self, TypeAlias

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.stage_settings import About
from motifsmith.discovery.starts import RANDOM_WIDTHS, random_starts

Size: TypeAlias = Annotated[int, About("members of the population", 4, 10_000)]

SPARE_COLUMNS = 4
LEAST_WEIGHT = 0.02


@dataclass(frozen=True)
class Space:
    """A point is (columns + 1, size): letter weights in a frame, then a row that begins with the motif's two ends."""

    problem: Problem
    columns: int

    @classmethod
    def around(cls, problem: Problem, elite: Population) -> Self:
        return cls(problem, max(int(elite.widths.max()), *RANDOM_WIDTHS) + SPARE_COLUMNS)

    def encode(self, population: Population) -> Array:
        points = np.tile(self.problem.frequencies, (len(population), self.columns + 1, 1))
        for member, width in enumerate(population.widths.tolist()):
            start = (self.columns - width) // 2
            points[member, start : start + width] = population.matrix(member)
            points[member, -1, :2] = start / self.columns, (start + width) / self.columns
        return points

    def decode(self, points: Array) -> Population:
        weights = np.clip(points[:, :-1], LEAST_WEIGHT, 1)
        ends = np.sort(np.clip(points[:, -1, :2], 0, 1) * self.columns).round().astype(int)
        frames = weights / weights.sum(axis=2, keepdims=True)
        return self.problem.population([frame[start:stop] for frame, (start, stop) in zip(frames, ends, strict=True)])

    def random(self, count: int, rng: np.random.Generator) -> Array:
        return self.encode(random_starts(self.problem, rng, count))

    def first(self, elite: Population, count: int, rng: np.random.Generator) -> Array:
        """The elite, filled up with random points."""
        return np.concatenate([self.encode(elite), self.random(count, rng)])[:count]


def keep_better(points: Array, fitness: Array, places: Array, trials: Array, trial_fitness: Array) -> Array:
    """Put each trial in its place if it is fitter than what is there. Returns the places that changed."""
    order = np.argsort(trial_fitness, kind="stable")  # of several for one place, the best is written last
    order = order[trial_fitness[order] > fitness[places[order]]]
    points[places[order]], fitness[places[order]] = trials[order], trial_fitness[order]
    return places[order]
