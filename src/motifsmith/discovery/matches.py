"""Where words occur, with wildcards or mismatches, found by the vector scorer.

A member stands for the word that allows its likeliest letters in each column.
"""

from functools import partial

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.text import MARGIN, Text
from motifsmith.discovery.contrast import best_hits
from motifsmith.discovery.corpus import Corpus
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.scorer import FLANK, Scorer
from motifsmith.discovery.shard import Posterior, Shard, Weighed
from motifsmith.models.matrix import find_matrix_hits

PSEUDOCOUNT = 1.0


def as_words(population: Population) -> Population:
    """The members as their consensus words: 1 for the likeliest letter and 0 for the others."""
    probabilities = population.probabilities
    return population.replace(probabilities=np.eye(probabilities.shape[2])[probabilities.argmax(axis=2)])


def _nearest(scorer: Scorer, words: Population, shard: Shard) -> tuple[Weighed, Array, Array]:
    """The matches in open letters, the nearest in each unit, and its word. `fitness` is the most mismatches."""
    text = Text.from_codes(shard.open_letters[MARGIN:-MARGIN], shard.text.alphabet)
    penalties = (words.probabilities > 0) - 1.0
    hits = find_matrix_hits(text, penalties, words.widths, 1 + scorer.both_strands, -words.fitness - 0.5)
    placed = shard.weigh(hits, np.zeros_like(words.profiles))
    weighed = Weighed(hits, placed.unit, np.zeros_like(placed.context), placed.bins)
    return weighed, *best_hits(weighed)


def _count_holders(scorer: Scorer, levels: int, words: Population, shard: Shard) -> Array:
    weighed, best, word = _nearest(scorer, words, shard)
    cell = word * levels - weighed.hits.score[best].astype(int)
    return np.bincount(cell, shard.pieces.weight[weighed.unit[best]], len(words) * levels).reshape(-1, levels)


def holders(problem: Problem, corpus: Corpus, words: Population, mismatches: Array) -> Array:
    """(words, most mismatches + 1) sequences that hold each word with up to so many of its `mismatches`.

    A word allows the letters whose probability is above 0.
    """
    count = partial(_count_holders, problem.scorer, int(mismatches.max()) + 1)
    parts = problem.in_parts(count, words.replace(fitness=mismatches), corpus)
    return np.concatenate([np.sum(results, axis=0) for results in parts]).cumsum(axis=1)


def _tally_nearest(scorer: Scorer, words: Population, shard: Shard) -> Array:
    weighed, best, _ = _nearest(scorer, words, shard)
    chosen, nothing = np.zeros(len(weighed.hits)), np.zeros(words.site_counts.shape)
    chosen[best] = 1
    return scorer.tally(words, shard, weighed, Posterior(chosen, nothing, nothing[:, 0])).counts[:, :, :-1]


def letter_counts(problem: Problem, corpus: Corpus, words: Population, mismatches: Array) -> list[Array]:
    """For each word, the letters of its nearest match in each sequence, with `FLANK` columns on each side."""
    parts = problem.in_parts(partial(_tally_nearest, problem.scorer), words.replace(fitness=mismatches), corpus)
    tables = (table for results in parts for table in np.sum(results, axis=0))
    return [table[: width + 2 * FLANK] for table, width in zip(tables, words.widths, strict=True)]


def from_counts(problem: Problem, tables: list[Array]) -> Population:
    """Members from (width, size) counts."""
    smoothed = (table + PSEUDOCOUNT * problem.frequencies for table in tables)
    return problem.population([table / table.sum(axis=1, keepdims=True) for table in smoothed])


def from_matches(problem: Problem, words: Population, mismatches: Array) -> Population:
    """For each word, the matrix of its nearest matches."""
    tables = letter_counts(problem, problem.corpus, words, mismatches)
    return from_counts(problem, [table[FLANK:-FLANK] for table in tables])


def total_weight(corpus: Corpus) -> float:
    return sum(corpus.map(_weight))


def _weight(shard: Shard) -> float:
    return float(shard.pieces.weight.sum())


def binomial_surprise(successes: Array, trials: Array | float, chance: Array) -> Array:
    """Minus the log of Chernoff's bound on a binomial upper tail. It is exact when every trial succeeds.

    >>> np.exp(-binomial_surprise(np.array([4.0, 1.0]), 4.0, np.array(0.5))).round(4).tolist()
    [0.0625, 1.0]
    """
    share, chance = np.clip(successes / np.maximum(trials, 1e-9), 1e-12, 1 - 1e-12), np.clip(chance, 1e-300, 1 - 1e-9)
    divergence = share * np.log(share / chance) + (1 - share) * np.log((1 - share) / (1 - chance))
    return trials * divergence * (share > chance)


def match_chances(matching: Array, levels: int) -> Array:
    """(words, levels) chance of a window with at most 0, 1, ... mismatches, given each column's chance to match.

    >>> match_chances(np.full((1, 2), 0.25), 2).tolist()
    [[0.0625, 0.4375]]
    """
    chances = np.eye(1, levels).repeat(len(matching), axis=0)
    for column in matching.T[:, :, None]:
        chances = chances * column + np.pad(chances[:, :-1], ((0, 0), (1, 0))) * (1 - column)
    return chances.cumsum(axis=1)


def quorum_surprise(problem: Problem, population: Population) -> Array:
    """(members, mismatches) surprise at the number of sequences that hold each consensus within so many.

    The chance of a match comes from the letter frequencies, or from the negatives where they give more.
    """
    words, corpus, negatives = as_words(population), problem.corpus, problem.negatives
    matching = np.where(words.inside, words.probabilities @ problem.frequencies, 1.0)
    length = corpus.letter_count / corpus.unit_count
    windows = np.maximum(length - words.widths[:, None] + 1, 1) * (1 + problem.scorer.both_strands)
    expected = windows * match_chances(matching, int(words.widths.max()))
    mismatches = (expected[:, 1:] < 1).sum(axis=1)  # with more, most sequences match by chance
    observed = holders(problem, corpus, words, mismatches)
    control = holders(problem, negatives, words, mismatches) / total_weight(negatives)
    chance = np.maximum(-np.expm1(-expected[:, : observed.shape[1]]), control)
    return binomial_surprise(observed, total_weight(corpus), chance)
