"""Starting motifs that no seeder finds: the user's own, and random ones."""

from collections.abc import Iterable
from typing import TypeAlias

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.errors import DataError
from motifsmith.core.motif import Motif
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.shard import Shard
from motifsmith.kernels.placement import START
from motifsmith.models.matrix import Matrix

# A word, a motif, or (width, size) counts or probabilities.
Start: TypeAlias = str | Motif | Array

RANDOM_STARTS = 192
RANDOM_WIDTHS = (8, 10, 12, 16, 20)
WORD_CERTAINTY, MATRIX_CERTAINTY = 0.7, 0.95  # the rest is background, so that no letter is ruled out


def given_starts(starts: Iterable[Start], problem: Problem, rng: np.random.Generator) -> Population:
    return as_population(problem, starts)


def as_population(problem: Problem, motifs: Population | Iterable[Start]) -> Population:
    """Members from words, motifs or matrices, as a user's stage may return them."""
    if isinstance(motifs, Population):
        return motifs
    return problem.population([_matrix(problem, motif) for motif in motifs])


def _matrix(problem: Problem, motif: Start) -> Array:
    alphabet, certainty = problem.alphabet, MATRIX_CERTAINTY
    if isinstance(motif, str):
        motif, certainty = Matrix.from_word(motif, alphabet).probabilities, WORD_CERTAINTY
    counts = np.asarray(motif.probabilities if isinstance(motif, Motif) else motif, float)
    if counts.shape[1:] != (alphabet.size,) or not (len(counts) and np.isfinite(counts).all() and counts.min() >= 0):
        name = f"motif {motif.id}" if isinstance(motif, Motif) else f"a matrix of shape {counts.shape}"
        raise DataError(f"cannot start from {name}: {alphabet.name} needs rows of {alphabet.size} counts")
    return certainty * Matrix.from_counts(counts, alphabet).probabilities + (1 - certainty) * problem.frequencies


def excerpt(problem: Problem, letters: int) -> tuple[Shard, Array]:
    """A shard, and the bounds in its text of about this many letters of whole units, for stages that need few."""
    shard = problem.corpus.shards[0]
    bounds = shard.units[:, START]
    bounds = bounds[: max(int(np.searchsorted(bounds, bounds[0] + letters, "right")), 3)]
    return shard, bounds.copy()


def random_starts(problem: Problem, rng: np.random.Generator, count: int = RANDOM_STARTS) -> Population:
    """Windows of the input at random places and of random widths, which is where a site sampler starts."""
    letters, size = problem.corpus.shards[0].open_letters, problem.alphabet.size
    widths = np.clip(rng.choice(RANDOM_WIDTHS, count), problem.settings.min_width, problem.settings.max_width)
    known = np.flatnonzero(letters < size)
    if not len(known):
        return problem.population(np.tile(problem.frequencies, (count, 1, 1)))
    # Of a few tries, the window with the fewest unknown letters.
    tries = letters[rng.choice(known, (count, 4, 1)) + np.arange(widths.max(initial=0))]
    windows = tries[np.arange(count), (tries == size).sum(axis=2).argmin(axis=1)]
    matrices = problem.soften(windows) if problem.alphabet.nucleic else problem.soften(windows, 0.3)
    return problem.population([matrix[:width] for matrix, width in zip(matrices, widths, strict=True)])
