"""Seeds from over-represented words and spaced dyads, after YMF and oligo and dyad analysis."""

from functools import partial

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.corpus import Corpus
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.shard import Shard
from motifsmith.kernels.words import count_pairs, word_numbers
from motifsmith.stats.markov import reverse_complements

# Letters on the left, the gap, letters on the right.
Pattern = tuple[int, int, int]
NUCLEIC_PATTERNS = (
    (2, 0, 3),
    (4, 0, 4),
    (4, 1, 4),
    (4, 2, 4),
    (4, 4, 4),
    *((3, gap, 3) for gap in range(17)),
)
PROTEIN_PATTERNS = tuple(pattern for gap in range(4) for pattern in ((2, gap, 1), (1, gap + 1, 2)))
CANDIDATES = 800
SEEDS = 32
UNLIKE = 0.7
LEAST_COUNT = 3


def seed(problem: Problem, rng: np.random.Generator) -> Population:
    size, settings = problem.alphabet.size, problem.settings
    usual = NUCLEIC_PATTERNS if problem.alphabet.nucleic else PROTEIN_PATTERNS
    patterns = [pattern for pattern in usual if sum(pattern) <= settings.max_width] or [(2, 0, 2)]
    tables = _count(problem.corpus, patterns)
    controls = _count(problem.control, patterns) if problem.control else [None] * len(patterns)
    words, scores = [], []
    for pattern, observed, control in zip(patterns, tables, controls, strict=True):
        numbers, z = _z_scores(problem, pattern, observed, control)
        best = np.argsort(-z, kind="stable")[: CANDIDATES // 4]
        words += [(pattern, number) for number in numbers[best].tolist()]
        scores.append(z[best])
    order = np.argsort(-np.concatenate(scores), kind="stable")[:CANDIDATES]
    spelled = [_spell(*words[index], size) for index in order]
    population = problem.population([problem.soften(np.array(word), 0.7) for word in spelled])
    return problem.distinct(population.replace(fitness=np.concatenate(scores)[order]), SEEDS, UNLIKE)


def _spell(pattern: Pattern, number: int, size: int) -> list[int]:
    left, gap, right = pattern
    letters = [number // size**power % size for power in reversed(range(left + right))]
    return letters[:left] + [size] * gap + letters[left:]


def _count_shard(patterns: list[Pattern], shard: Shard) -> list[Array]:
    letters, size = shard.open_letters, shard.text.alphabet.size
    halves = {length: word_numbers(letters, size, length) for length in {n for p in patterns for n in p[::2]}}
    tables = []
    for left, gap, right in patterns:
        counts = np.zeros((size**left + 1, size**right + 1), np.int32)
        count_pairs(halves[left], halves[right][left + gap :], counts)
        tables.append(counts[:-1, :-1])
    return tables


def _count(corpus: Corpus, patterns: list[Pattern]) -> list[Array]:
    """For each pattern, counts by left half and right half."""
    return [sum(tables) for tables in zip(*corpus.map(partial(_count_shard, patterns)), strict=True)]


def _z_scores(
    problem: Problem, pattern: Pattern, observed: Array, control: Array | None
) -> tuple[Array, Array]:
    """The words that occur more than expected, and the signed root of each one's Poisson deviance."""
    left, gap, right = pattern
    total, length = max(int(observed.sum()), 1), left + right
    if gap:
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0) / total).ravel()
    else:
        expected = problem.background.markov.word_probabilities(length) * total
    counts, others = observed.ravel(), None if control is None else control.ravel()
    first = True
    if problem.scorer.both_strands and (left == right or not gap):
        # A word and its reverse complement are one word; a palindrome is counted once.
        numbers = np.arange(len(counts))
        partner = reverse_complements(numbers, length)
        first, twice = numbers <= partner, numbers != partner
        counts, expected = counts + twice * counts[partner], expected + twice * expected[partner]
        others = None if others is None else others + twice * others[partner]
    if others is not None and control is not None:
        expected = np.maximum(expected, others * total / max(int(control.sum()), 1))
    numbers = np.flatnonzero(first & (counts > expected) & (counts >= min(LEAST_COUNT, counts.max())))
    return numbers, poisson_z(counts[numbers], expected[numbers] + 1e-3)


def poisson_z(observed: Array, expected: Array) -> Array:
    """Like (observed - expected) / sqrt(expected), but right in the tail when little is expected.

    >>> poisson_z(np.array([110., 3]), np.array([100, .1])).round(2).tolist()
    [0.98, 3.82]
    """
    return np.sqrt(2 * np.maximum(observed * np.log(observed / expected) - observed + expected, 0))
