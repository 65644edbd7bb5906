"""Ants spell words along trails of pheromone on each column and letter, and the best reinforce theirs."""

from typing import Annotated

import numpy as np

from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.searches.loop import Generations
from motifsmith.discovery.searches.space import SPARE_COLUMNS, Size
from motifsmith.discovery.stage_settings import About

FAINTEST = 0.02  # no trail vanishes
DEPOSITS = np.array([4, 2, 1]) / 7  # of a colony's best ants
CERTAINTY = 0.7


def rule(
    problem: Problem,
    elite: Population,
    rng: np.random.Generator,
    *,
    size: Size = 32,
    colonies: Annotated[int, About("colonies, each begun at one of the best starts", 1, 16)] = 3,
    evaporation: Annotated[float, About("the share of pheromone lost in a generation", 0.01, 1)] = 0.25,
) -> Generations:
    founders, letters = elite[:colonies], problem.alphabet.size
    ants = max(size // len(founders), len(DEPOSITS))
    # One more symbol leaves its column to the background, which is how a motif grows and shrinks.
    trails = np.zeros((len(founders), founders.widths.max() + 2 * SPARE_COLUMNS, letters + 1))
    trails[:, :, letters] = 1
    for colony, width in enumerate(founders.widths):
        trails[colony, SPARE_COLUMNS : SPARE_COLUMNS + width] = np.c_[founders.matrix(colony) ** 2, np.zeros(width)]
    trails /= trails.sum(axis=2, keepdims=True)
    visibility = np.append(problem.frequencies * letters, 1) ** 0.5
    while True:
        attraction = np.log(np.maximum(trails, FAINTEST * 4 / letters) * visibility)[:, None]
        paths = (attraction + rng.gumbel(size=(len(trails), ants, *trails.shape[1:]))).argmax(axis=3)
        words = [np.trim_zeros(path - letters) + letters for path in np.concatenate(paths)]
        scored, _ = yield problem.population([problem.soften(word, CERTAINTY) for word in words])
        best = np.argsort(-scored.fitness.reshape(len(trails), ants), kind="stable")[:, : len(DEPOSITS)]
        walked = np.eye(letters + 1)[np.take_along_axis(paths, best[:, :, None], axis=1)]
        trails = (1 - evaporation) * trails + evaporation * np.einsum("a,kacl->kcl", DEPOSITS, walked)
