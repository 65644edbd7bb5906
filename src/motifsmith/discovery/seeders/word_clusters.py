"""A matrix for each enriched word from the counts of its one-letter variants, extended over flanks and clustered."""

from functools import partial
from typing import Annotated

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.corpus import Corpus
from motifsmith.discovery.matches import from_counts, letter_counts
from motifsmith.discovery.merging import merge
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import FLANK
from motifsmith.discovery.seeders.words import poisson_z
from motifsmith.discovery.shard import Shard
from motifsmith.discovery.stage_settings import About
from motifsmith.kernels.words import count_pairs, word_numbers
from motifsmith.stats.markov import reverse_complements

GAPS = (0, 1, 2, 4, 6, 10)
REACH = 2  # columns added on each side
SEEDS = 24


def seed(
    problem: Problem,
    rng: np.random.Generator,
    *,
    words: Annotated[int, About("enriched words that are given a matrix", 1, 5000)] = 200,
    half: Annotated[int | None, About("letters on each side of a word's gap; 4, or 3 in a small input", 2, 5)] = None,
) -> Population:
    half = min(half or (3 if problem.corpus.letter_count < 20_000 else 4), problem.settings.max_width // 2)
    gaps = [gap for gap in GAPS if 2 * half + gap <= problem.settings.max_width]
    ours, theirs = (_count(problem, corpus, half, gaps) for corpus in (problem.corpus, problem.negatives))
    # Half an occurrence keeps a word that the control happens to lack from seeming infinitely enriched.
    expected = (theirs + 0.5) * (ours.sum(axis=1) / (theirs + 0.5).sum(axis=1))[:, None]
    numbers = np.arange(ours.shape[1])
    first = numbers <= reverse_complements(numbers, 2 * half) if problem.scorer.both_strands else True
    z = np.where(first & (ours > expected), poisson_z(np.maximum(ours, 1), expected + 1e-9), 0)
    best = np.argsort(-z, axis=None, kind="stable")[: min(words, np.count_nonzero(z))]
    if not len(best):
        return problem.population([])
    rows, numbers = np.unravel_index(best, z.shape)
    letters = np.column_stack(np.unravel_index(numbers, (4,) * (2 * half)))
    patterns = [
        np.insert(np.eye(4)[word], [half] * gaps[row], 1, axis=0) for word, row in zip(letters, rows, strict=True)
    ]
    tables = _surroundings(problem, patterns)
    for table, row, number in zip(tables, rows, numbers, strict=True):
        columns = REACH + np.r_[:half, half + gaps[row] : 2 * half + gaps[row]]
        table[columns] = substitution_matrix(ours[row] - expected[row], int(number), 2 * half)
    return from_counts(problem, merge(problem, tables, SEEDS))


def substitution_matrix(excess: Array, number: int, length: int) -> Array:
    """(length, 4) excess count of the word with each letter in each place.

    >>> substitution_matrix(np.arange(16.0) - 2, 6, 2).tolist()  # CG
    [[0.0, 4.0, 8.0, 12.0], [2.0, 3.0, 4.0, 5.0]]
    """
    shifts = 2 * np.arange(length)[::-1, None]
    return np.maximum(excess[number & ~(3 << shifts) | np.arange(4) << shifts], 0)


def _surroundings(problem: Problem, patterns: list[Array]) -> list[Array]:
    """The letters in and around each pattern's occurrences, less those that chance explains."""
    words, exact = problem.population(patterns).with_matrices(patterns), np.zeros(len(patterns))
    ours, theirs = (letter_counts(problem, corpus, words, exact) for corpus in (problem.corpus, problem.negatives))
    scale, near = problem.corpus.letter_count / problem.negatives.letter_count, slice(FLANK - REACH, REACH - FLANK)
    return [np.maximum(own - scale * other, 0)[near] for own, other in zip(ours, theirs, strict=True)]


def _count(problem: Problem, corpus: Corpus, half: int, gaps: list[int]) -> Array:
    """(gaps, words) occurrences."""
    counts = np.sum(corpus.map(partial(_count_shard, half, gaps)), axis=0).reshape(len(gaps), -1)
    if problem.scorer.both_strands:
        numbers = np.arange(counts.shape[1])
        partner = reverse_complements(numbers, 2 * half)
        counts = counts + counts[:, partner] * (partner != numbers)
    return counts


def _count_shard(half: int, gaps: list[int], shard: Shard) -> Array:
    halves = word_numbers(shard.open_letters, 4, half)
    counts = np.zeros((len(gaps), 4**half + 1, 4**half + 1), np.int32)
    for gap, table in zip(gaps, counts, strict=True):
        count_pairs(halves, halves[half + gap :], table)
    return counts[:, :-1, :-1]
