"""Words that Fisher's test finds in more sequences than in the control, generalised by a beam search over wildcards."""

from functools import partial
from typing import Annotated

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.corpus import Corpus
from motifsmith.discovery.matches import from_matches, holders, total_weight
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.shard import Shard
from motifsmith.discovery.stage_settings import About
from motifsmith.kernels.placement import START
from motifsmith.kernels.words import word_numbers
from motifsmith.stats.enrichment import log_tail_bound
from motifsmith.stats.markov import reverse_complements

SHORTEST = 5
SEEDS = 24

# A bit set of A=1, C=2, G=4 and T=8 for each column.
Expression = tuple[int, ...]
_FLIPPED = [int(f"{bits:04b}"[::-1], 2) for bits in range(16)]


def seed(
    problem: Problem,
    rng: np.random.Generator,
    *,
    longest: Annotated[int, About("letters in the longest word", 4, 10)] = 8,
    beam: Annotated[int, About("expressions carried from one wildcard to the next", 1, 10_000)] = 100,
) -> Population:
    tested = search(problem, longest, beam)
    best = sorted(tested, key=tested.__getitem__)[: 2 * beam]
    if not best:
        return problem.population([])
    seeds = from_matches(problem, _as_words(problem, best), np.zeros(len(best)))
    return problem.distinct(seeds.replace(fitness=-np.array([tested[each] for each in best])), SEEDS)


def search(problem: Problem, longest: int, beam: int) -> dict[Expression, float]:
    """The log p-value of each expression that was counted exactly."""
    longest, both_strands = min(longest, problem.settings.max_width), problem.scorer.both_strands
    corpora = problem.corpus, problem.negatives
    totals = np.array([total_weight(corpus) for corpus in corpora])
    shares, estimates = {}, {}
    for length in range(min(max(SHORTEST, problem.settings.min_width), longest), longest + 1):
        counts = np.array([_count_words(corpus, length, both_strands) for corpus in corpora])
        shares[length] = np.log1p(-np.minimum(counts / totals[:, None], 1 - 1e-9))
        numbers = np.flatnonzero(counts[0] / totals[0] > counts[1] / totals[1])
        log_p = log_tail_bound(counts[0, numbers], counts[1, numbers], *totals)
        for index in np.argsort(log_p, kind="stable")[: 2 * beam]:
            word = tuple(1 << int(letter) for letter in np.unravel_index(numbers[index], (4,) * length))
            estimates[_canonical(word, both_strands)] = float(log_p[index])
    tested: dict[Expression, float] = {}
    while fresh := sorted(estimates.keys() - tested.keys(), key=lambda each: (estimates[each], each))[:beam]:
        words, before = _as_words(problem, fresh), min(tested.values(), default=0.0)
        ours, theirs = (holders(problem, corpus, words, np.zeros(len(words)))[:, 0] for corpus in corpora)
        tested |= dict(zip(fresh, log_tail_bound(ours, theirs, *totals).tolist(), strict=True))
        if min(tested.values()) >= before:
            break
        wider = [_widen(each, shares[len(each)]) for each in fresh]
        counts = -np.expm1(np.concatenate([lacking for _, lacking in wider], axis=1)) * totals[:, None]
        names, log_p = [each for group, _ in wider for each in group], log_tail_bound(counts[0], counts[1], *totals)
        estimates = {
            _canonical(names[at], both_strands): log_p[at] for at in np.argsort(log_p, kind="stable")[: 3 * beam]
        }
    return tested


def _widen(expression: Expression, log_lacking: Array) -> tuple[list[Expression], Array]:
    """The expressions that allow one more letter, and the log share of each set's sequences that lack them.

    The shares are estimates: they take an expression's words to occur independently.
    """
    numbers: Array = np.zeros(1, np.int64)
    for bits in expression:
        numbers = (4 * numbers[:, None] + [letter for letter in range(4) if bits >> letter & 1]).ravel()
    moves = [
        (column, letter) for column, bits in enumerate(expression) for letter in range(4) if not bits >> letter & 1
    ]
    columns, letters = np.array(moves, np.int64).reshape(-1, 2).T
    shifts = 2 * (len(expression) - 1 - columns)
    added = log_lacking[:, numbers[:, None] & ~(3 << shifts) | letters << shifts].sum(axis=1)
    repeats = np.array([bits.bit_count() for bits in expression])[columns]
    wider = [(*expression[:at], expression[at] | 1 << letter, *expression[at + 1 :]) for at, letter in moves]
    return wider, log_lacking[:, numbers].sum(axis=1, keepdims=True) + added / repeats


def _canonical(expression: Expression, both_strands: bool) -> Expression:
    return min(expression, tuple(_FLIPPED[bits] for bits in expression[::-1])) if both_strands else expression


def _as_words(problem: Problem, expressions: list[Expression]) -> Population:
    allowed = [np.array(expression)[:, None] >> np.arange(4) & 1 for expression in expressions]
    return problem.population([table + 0.0 for table in allowed]).with_matrices(allowed)


def _count_words(corpus: Corpus, length: int, both_strands: bool) -> Array:
    """How many sequences hold each word."""
    # On both strands, a word and its reverse complement are counted under the lesser of their numbers.
    numbers = np.arange(4**length)
    lesser = np.minimum(numbers, reverse_complements(numbers, length)) if both_strands else numbers
    return np.sum(corpus.map(partial(_count_shard, length, np.append(lesser, 4**length))), axis=0)[lesser]


def _count_shard(length: int, lesser: Array, shard: Shard) -> Array:
    bounds = shard.units[:, START]
    words = lesser[word_numbers(shard.open_letters, 4, length)[bounds[0] : bounds[-1]]]
    pairs = np.sort(np.repeat(np.arange(len(bounds) - 1), np.diff(bounds)) * len(lesser) + words)
    units, words = np.divmod(pairs[np.diff(pairs, prepend=-1) > 0], len(lesser))
    return np.bincount(words, shard.pieces.weight[units], len(lesser))
