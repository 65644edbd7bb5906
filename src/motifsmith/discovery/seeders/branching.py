"""Seeds from the input's own words, improved by the letters of the sites that they attract."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.shard import Shard

NUCLEIC_WIDTHS, PALINDROME_WIDTHS, PROTEIN_WIDTHS = (8, 12, 18), (14, 15, 20, 21), (8, 14)
MOST_STARTS = 3000
EFFORT = 3e7  # starts times letters
SEEDS = 64
CERTAINTY = 0.6


def seed(problem: Problem, rng: np.random.Generator) -> Population:
    letters = np.concatenate(problem.corpus.map(_open_letters))
    starts = int(min(MOST_STARTS, max(EFFORT / problem.corpus.letter_count, SEEDS)))
    shapes = [(width, False) for width in (NUCLEIC_WIDTHS if problem.alphabet.nucleic else PROTEIN_WIDTHS)]
    shapes += [(width, True) for width in PALINDROME_WIDTHS if problem.palindromes]
    parts = []
    for width, mirrored in shapes:
        width = min(max(width, problem.settings.min_width), problem.settings.max_width)
        windows = np.lib.stride_tricks.sliding_window_view(letters, width)
        known = np.flatnonzero((windows < problem.alphabet.size).all(axis=1))
        count = starts // (4 * len(PALINDROME_WIDTHS) if mirrored else 4)
        if mirrored:
            symmetry = (windows[known] == 3 - windows[known, ::-1]).sum(axis=1) + rng.random(len(known))
            chosen = known[np.argsort(-symmetry)[:count]]
        else:
            chosen = rng.choice(known, min(count, len(known)), replace=False)
        certainty = CERTAINTY if problem.alphabet.nucleic else CERTAINTY / 2
        parts.append(problem.population(problem.soften(windows[chosen], certainty), mirrored=mirrored))
    population = problem.step(Population.concatenate(parts), resize=False)
    while len(population) > 2 * SEEDS:
        population = problem.step(population.fairest(max(len(population) // 2, 2 * SEEDS)))
    return problem.distinct(population, len(population)).fairest(SEEDS)


def _open_letters(shard: Shard) -> Array:
    return shard.open_letters
