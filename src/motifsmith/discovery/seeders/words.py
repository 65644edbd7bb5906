"""Seeds from over-represented words and spaced dyads, after YMF and oligo and dyad analysis."""

from functools import cache, partial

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
LONG_PATTERNS = tuple((4, gap, 4) for gap in (0, 1, 2, 4, 6))
SHORT_PATTERNS = tuple((3, gap, 3) for gap in range(17))
PROTEIN_PATTERNS = tuple(pattern for gap in range(4) for pattern in ((2, gap, 1), (1, gap + 1, 2)))
# Short words have their own quota: in real DNA they score high without belonging to any motif.
LONG_SEEDS, SHORT_SEEDS = 28, 6
CANDIDATES_PER_SEED = 25
UNLIKE = 0.7
LEAST_COUNT = 3
CERTAINTY = 0.7


def seed(problem: Problem, rng: np.random.Generator) -> Population:
    if not problem.alphabet.nucleic:
        return _best_words(problem, PROTEIN_PATTERNS, LONG_SEEDS)
    short = _best_words(problem, SHORT_PATTERNS, LONG_SEEDS if problem.small else SHORT_SEEDS)
    return Population.concatenate([_best_words(problem, LONG_PATTERNS, LONG_SEEDS), short])


def _best_words(problem: Problem, usual: tuple[Pattern, ...], count: int) -> Population:
    patterns = [pattern for pattern in usual if sum(pattern) <= problem.settings.max_width] or [(2, 0, 2)]
    tables = _count(problem.corpus, patterns)
    controls = _count(problem.control, patterns) if problem.control else [None] * len(patterns)
    scored = [_z_scores(problem, *row) for row in zip(patterns, tables, controls, strict=True)]
    pattern_of = np.repeat(np.arange(len(patterns)), [len(numbers) for numbers, _, _ in scored])
    numbers, z, excess = map(np.concatenate, zip(*scored, strict=True))
    best = np.argpartition(-z, min(count * CANDIDATES_PER_SEED, len(z)) - 1)[: count * CANDIDATES_PER_SEED]
    best.sort()
    words = [_spell(patterns[pattern_of[index]], int(numbers[index]), problem.alphabet.size) for index in best]
    # A word stands for a few times its own sites. EM is slow to learn that a motif is rare.
    shares = None if problem.small else np.clip(3 * excess[best] / problem.corpus.unit_count, 1e-4, 0.5)
    columns = problem.soften(np.arange(problem.alphabet.size + 1), CERTAINTY)
    population = problem.population([columns[word] for word in words], shares=shares)
    return problem.distinct(population.replace(fitness=z[best]), count, UNLIKE)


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
    return corpus.total(partial(_count_shard, patterns))


def _z_scores(problem: Problem, pattern: Pattern, observed: Array, control: Array | None) -> tuple[Array, ...]:
    """The words that occur more than expected, their z-scores, and their excess counts."""
    left, gap, right = pattern
    total, length = max(int(observed.sum()), 1), left + right
    if gap:
        expected = np.outer(observed.sum(axis=1), observed.sum(axis=0) / total).ravel()
    else:
        expected = problem.background.markov.word_probabilities(length) * total
    counts, others = observed.ravel(), None if control is None else control.ravel()
    first: Array | bool = True
    if problem.scorer.both_strands and (left == right or not gap):
        # A word and its reverse complement are one word; a palindrome is counted once.
        partner, first, twice = _strand_pairs(length)
        counts, expected = counts + twice * counts[partner], expected + twice * expected[partner]
        others = None if others is None else others + twice * others[partner]
    if others is not None and control is not None:
        expected = np.maximum(expected, others * total / max(int(control.sum()), 1))
    numbers = np.flatnonzero(first & (counts > expected) & (counts >= min(LEAST_COUNT, counts.max())))
    return numbers, poisson_z(counts[numbers], expected[numbers] + 1e-3), counts[numbers] - expected[numbers]


@cache
def _strand_pairs(length: int) -> tuple[Array, Array, Array]:
    numbers = np.arange(4**length)
    partner = reverse_complements(numbers, length)
    return partner, numbers <= partner, numbers != partner


def poisson_z(observed: Array, expected: Array) -> Array:
    """Like (observed - expected) / sqrt(expected), but right in the tail when little is expected.

    >>> poisson_z(np.array([110., 3]), np.array([100, .1])).round(2).tolist()
    [0.98, 3.82]
    """
    return np.sqrt(2 * np.maximum(observed * np.log(observed / expected) - observed + expected, 0))
