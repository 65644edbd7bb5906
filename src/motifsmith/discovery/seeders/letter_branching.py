"""Words of the input, improved a letter at a time, or as matrices by the sites that they attract."""

from functools import partial
from typing import Annotated, Literal

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import UsageError
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.seeders import branching
from motifsmith.discovery.seeders.lmers import Length, Letters, Lmers, Mismatches, seeds_from, shapes
from motifsmith.discovery.stage_settings import About

WORDS = 100
TASK_STARTS = 512


def seed(
    problem: Problem,
    rng: np.random.Generator,
    *,
    by: Annotated[Literal["auto", "letters", "matrix"], About("auto is letters, or matrix for proteins")] = "auto",
    length: Length = None,
    mismatches: Mismatches = None,
    branches: Annotated[int, About("first changes that are followed from each word", 1, 90)] = 1,
    starts: Annotated[int | None, About("words to start from; more when sites differ more", 1)] = None,
    letters: Letters = 15_000,
) -> Population:
    if by == "letters" and not problem.alphabet.nucleic:
        raise UsageError("--option by=letters works on DNA and RNA only")
    if by == "matrix" or not problem.alphabet.nucleic:
        return branching.seed(problem, rng)
    words: list[Array] = []
    for size, errors in shapes(problem, length, mismatches):
        lmers = Lmers.of(problem, size, letters)
        origins = rng.permutation(lmers.windows[:: lmers.strands])[: starts or 100 * 3**errors]
        tasks = np.array_split(origins, len(origins) // TASK_STARTS + 1)
        parts = list(problem.corpus.executor.map(partial(lmers.improved, mismatches=errors, branches=branches), tasks))
        ends, scores = map(np.concatenate, zip(*parts, strict=True))
        words += list(lmers.best(ends, scores, WORDS))
    return seeds_from(problem, words, settle=True)
