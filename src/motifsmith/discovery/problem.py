"""What every stage works on: the sequences, the scorer, and operations on whole populations."""

import operator
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial, reduce
from itertools import pairwise
from typing import Self, TypeVar

import numpy as np

from motifsmith.core.alphabet import Alphabet
from motifsmith.core.arrays import Array
from motifsmith.discovery.corpus import Corpus
from motifsmith.discovery.local_background import LocalBackground
from motifsmith.discovery.population import Population
from motifsmith.discovery.scorer import NO_SITE_FLOOR, Scorer, Statistics
from motifsmith.discovery.settings import Settings
from motifsmith.discovery.shard import Shard
from motifsmith.kernels.likeness import assign_niches

T = TypeVar("T")

SMALL_UNITS, SMALL_LETTERS = 250, 80_000  # up to here, word counts are too sparse to rely on
TASK_LETTERS = 2**21  # members times letters in one task
TASK_MEMBERS = 128
SAME_NICHE = 0.85
SEED_CERTAINTY = 0.6
USUAL_SHARE = 0.3  # in a large set, most motifs are in a minority of the sequences


@dataclass(frozen=True, eq=False)
class Problem:
    """`negatives` are the control, or without one a shuffle of the input."""

    settings: Settings
    background: LocalBackground
    scorer: Scorer
    corpus: Corpus
    negatives: Corpus
    has_control: bool

    @property
    def alphabet(self) -> Alphabet:
        return self.background.markov.alphabet

    @property
    def frequencies(self) -> Array:
        return self.scorer.frequencies

    @property
    def small(self) -> bool:
        return self.corpus.unit_count <= SMALL_UNITS and self.corpus.letter_count <= SMALL_LETTERS

    @property
    def palindromes(self) -> bool:
        """Whether a motif may be held to be a palindrome."""
        return bool(np.isfinite(self.scorer.width_priors[1]).any())

    @property
    def control(self) -> Corpus | None:
        return self.negatives if self.has_control else None

    def transformed(self, function: Callable[[Shard], Shard]) -> Self:
        """With the same change to every shard of the input and of the negatives."""
        return replace(self, corpus=self.corpus.transformed(function), negatives=self.negatives.transformed(function))

    def sample(self, letters: int) -> Self:
        return replace(self, corpus=self.corpus.head(letters), negatives=self.negatives.head(letters))

    def population(
        self, matrices: Sequence[Array] | Array, *, mirrored: bool = False, shares: Array | None = None
    ) -> Population:
        """New members from (width, size) probabilities, cut or padded to an allowed width.

        `shares` guess in what share of the sequences each occurs.
        """
        count, settings, prior = len(matrices), self.settings, self.scorer.sites
        site_counts = np.tile(np.maximum(prior.mean, NO_SITE_FLOOR), (count, 1))
        if prior.learned and (shares is not None or not self.small):
            share = np.full(count, USUAL_SHARE) if shares is None else shares
            site_counts = share[:, None] * (0.2 * share[:, None]) ** np.arange(-1, prior.most)
            site_counts[:, 0] = 1 - share
        mirrored = mirrored or settings.shape == "palindrome"
        blank = Population(
            probabilities=np.ones((count, 1, self.alphabet.size)),
            widths=np.ones(count, np.int64),
            mirrored=np.full(count, mirrored),
            site_counts=site_counts / site_counts.sum(axis=1, keepdims=True),
            profiles=np.zeros(count, np.int64),
            fitness=np.full(count, -np.inf),
            returns=np.zeros(count),
        )
        return self.reshaped(blank, list(matrices))

    def reshaped(self, population: Population, matrices: Sequence[Array]) -> Population:
        """The same members with new matrices, made legal: an allowed width, no zeros, palindromes symmetric."""
        changed = population.with_matrices([self._fit_width(matrix) for matrix in matrices])
        probabilities = np.maximum(changed.probabilities, 1e-4)
        probabilities /= probabilities.sum(axis=2, keepdims=True)
        rows = np.flatnonzero(changed.mirrored)
        opposite = np.maximum(changed.widths[rows, None] - 1 - np.arange(probabilities.shape[1]), 0)
        probabilities[rows] = (probabilities[rows] + probabilities[rows[:, None], opposite, ::-1]) / 2
        return changed.replace(probabilities=probabilities)

    def _fit_width(self, matrix: Array) -> Array:
        if (excess := len(matrix) - self.settings.max_width) > 0:
            return matrix[excess // 2 :][: self.settings.max_width]
        if (lack := self.settings.min_width - len(matrix)) > 0:
            flat = np.tile(self.frequencies, (lack, 1))
            return np.vstack([flat[: lack // 2], matrix, flat[lack // 2 :]])
        return matrix

    def soften(self, words: Array, certainty: float = SEED_CERTAINTY) -> Array:
        """Probabilities for an array of codes; an unknown letter becomes a column of background."""
        columns = certainty * np.eye(self.alphabet.size) + (1 - certainty) * self.frequencies
        return np.vstack([columns, self.frequencies])[words]

    def in_parts(
        self, function: Callable[[Population, Shard], T], population: Population, corpus: Corpus | None = None
    ) -> list[list[T]]:
        """Call `function` in parallel on parts of the population: for each part, a result for each shard."""
        corpus = corpus or self.corpus
        size = min(max(TASK_LETTERS // int(corpus.letters.max()), 1), TASK_MEMBERS)
        count = -(-len(population) // size)
        if len(corpus.shards) == 1 and len(population) >= 16:
            count += count % 2
        edges = np.linspace(0, len(population), count + 1).astype(int)
        parts = [population[start:stop] for start, stop in pairwise(edges)]
        return corpus.map_each([partial(function, part) for part in parts])

    def step(
        self,
        population: Population,
        *,
        resize: bool = True,
        expect: Callable[[Population, Shard], Statistics] | None = None,
    ) -> Population:
        """One step of EM for every member. With `resize`, ends move to where the evidence is."""
        if not len(population):
            return population
        expect, maximise = expect or self.scorer.expect, partial(self.scorer.maximise, resize=resize)
        if len(self.corpus.shards) == 1:  # nothing to add up, so each task does both halves
            parts = self.in_parts(partial(_both_halves, expect, maximise), population)
            return Population.concatenate([results[0] for results in parts])
        return maximise(population, self.count(expect, population, self.corpus))

    def count(
        self, expect: Callable[[Population, Shard], Statistics], population: Population, corpus: Corpus
    ) -> Statistics:
        """The statistics of every member, summed over a corpus."""
        parts = self.in_parts(expect, population, corpus)
        return Statistics.concatenate([reduce(operator.add, results) for results in parts])

    def leaders(self, population: Population, most: int, likeness: float = SAME_NICHE) -> Array:
        """For members in order of merit, the index of each one's niche leader; -1 past the `most`-th leader."""
        centred = (population.probabilities - 1 / self.alphabet.size) * population.inside[:, :, None]
        flat = np.array(centred.reshape(len(centred), centred.shape[1] * centred.shape[2]), np.float32, order="C")
        leaders = np.full(len(population), -1, np.int64)
        assign_niches(flat, population.widths, self.alphabet.size, self.scorer.both_strands, likeness, most, leaders)
        return leaders

    def distinct(self, population: Population, most: int, likeness: float = SAME_NICHE) -> Population:
        """The fittest member of each of up to `most` niches, best first."""
        population = population.best()
        leaders = self.leaders(population, most, likeness)
        seen = leaders >= 0
        returns = np.bincount(leaders[seen], population.returns[seen], len(population))
        return population.replace(returns=returns)[leaders == np.arange(len(population))]


def _both_halves(
    expect: Callable[[Population, Shard], Statistics],
    maximise: Callable[[Population, Statistics], Population],
    population: Population,
    shard: Shard,
) -> Population:
    return maximise(population, expect(population, shard))
