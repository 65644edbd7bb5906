"""Substrings of any length that are much commoner than in the control, mined shard by shard and then combined."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.matches import from_counts
from motifsmith.discovery.merging import merge
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.seeders.words import poisson_z
from motifsmith.discovery.stage_settings import About

COMBINED, SEEDS = 300, 24


@dataclass
class _Miner:
    """One shard's occurrences of the substrings that are still frequent: where each ends, and which it is."""

    letters: Array
    ends: Array
    names: Array

    def count(self, size: int, substrings: int) -> Array:
        """Add a letter to each occurrence, and count the longer substrings."""
        following = self.letters[self.ends]
        known = following < size
        self.ends, self.names = self.ends[known] + 1, (self.names * size + following)[known]
        return np.bincount(self.names, minlength=substrings * size)

    def keep(self, renamed: Array) -> None:
        names = renamed[self.names]
        self.ends, self.names = self.ends[names >= 0], names[names >= 0]


def seed(
    problem: Problem,
    rng: np.random.Generator,
    *,
    support: Annotated[int | None, About("the fewest occurrences; 3, or 1 in 400 sequences", 2)] = None,
    growth: Annotated[float, About("how many times commoner than in the control", 1, 1000)] = 1.5,
) -> Population:
    emerging = mine(problem, support or max(3, problem.corpus.unit_count // 400), growth)
    best = sorted(emerging, key=lambda found: -found[1])[:COMBINED]
    tables = [np.eye(problem.alphabet.size)[word] * z for word, z in best]
    return from_counts(problem, merge(problem, tables, SEEDS))


def mine(problem: Problem, support: int, growth: float) -> list[tuple[Array, float]]:
    """The best emerging substrings of each length, with their z-scores.

    Only a frequent substring can begin a longer frequent one, so each length extends the survivors of the last.
    """
    size, both_strands = problem.alphabet.size, problem.scorer.both_strands
    sets = []
    for corpus in (problem.corpus, problem.negatives):
        texts = [shard.open_letters for shard in corpus.shards]
        texts += [np.where(text < size, 3 - text, text)[::-1] for text in texts if both_strands]
        sets.append([_Miner(text, np.arange(len(text)), np.zeros(len(text), np.int64)) for text in texts])
    words, found = np.zeros((1, 0), np.int64), []
    while len(words) and words.shape[1] < problem.settings.max_width:
        ours, theirs = (sum(miner.count(size, len(words)) for miner in miners) + np.zeros(1) for miners in sets)
        if not words.size:
            letters, scale = ours.sum(), ours.sum() / max(theirs.sum(), 1)
        frequent = np.flatnonzero(ours >= support)
        renamed = np.full(len(ours), -1)
        renamed[frequent] = np.arange(len(frequent))
        for miner in sets[0] + sets[1]:
            miner.keep(renamed)
        words = np.column_stack([words[frequent // size], frequent % size])
        # A palindrome is met once on each strand, but is one occurrence.
        once = np.where(both_strands & (words == 3 - words[:, ::-1]).all(axis=1), 0.5, 1)
        by_letters = letters * problem.frequencies[words].prod(axis=1)
        observed, expected = ours[frequent] * once, (theirs[frequent] + 0.5) * scale * once
        expected = np.maximum(expected, by_letters * once)
        emerging = np.flatnonzero((observed >= growth * expected) & (observed >= support))
        z = poisson_z(observed[emerging], expected[emerging])
        found += [(words[emerging[index]], float(z[index])) for index in np.argsort(-z, kind="stable")[:COMBINED]]
    return found
