"""How many answers random sequences would give.

Letters are independent, with the frequencies of the input. Words differ in how often they match, so they fall into
classes by how many of their letters are from the commoner half of the alphabet: A and T, say, in an AT-rich genome.
"""

import math
from functools import lru_cache

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.sequences import Sequences
from motifsmith.exact.query import Query
from motifsmith.exact.windows import window_counts

PARTICLES, ROUGH_PARTICLES = 4000, 400
_TINY = 1e-300


class Chance:
    """The model for one query.

    Attributes:
        windows, control_windows: how many places each sequence has for a site, on one strand.
        log_words: the log of the number of words in each class.
        rates: the probability that a place holds a site of a word of each class.
    """

    def __init__(self, sequences: Sequences, control: Sequences, query: Query) -> None:
        self.query, self.size = query, sequences.alphabet.size
        counts = np.bincount(sequences.codes, minlength=self.size + 1)[: self.size] + 1.0
        counts = counts + counts[::-1] if query.both_strands else counts
        self.frequencies = counts / counts.sum()
        shortest = query.length - query.distance * query.edits
        self.windows, self.control_windows = window_counts(sequences, shortest), window_counts(control, shortest)
        self.log_words, self.rates = self._classes(query.length, PARTICLES)

    def _classes(self, length: int, particles: int) -> tuple[Array, Array]:
        distance, strands = self.query.distance, 1 + self.query.both_strands
        log_words = np.array([length * math.log(self.size)])
        if self.query.edits:
            rates = np.array([edited_site_rate(length, distance, self.size, particles)])
        else:
            rare, common = np.sort(self.frequencies).reshape(2, -1).mean(axis=1)
            log_words = log_words + log_binomial(length, np.array([0.5]), length)[0]
            # The chance of each number of mismatches, a class to a row, built up a column at a time.
            mismatches = np.tile(np.arange(distance + 1) == 0, (length + 1, 1)).astype(float)
            for column in range(length):
                match = np.where(column < np.arange(length + 1), common, rare)[:, None]
                mismatches[:, 1:] = mismatches[:, 1:] * match + mismatches[:, :-1] * (1 - match)
                mismatches[:, :1] *= match
            rates = mismatches.sum(axis=1)
        return log_words, -np.expm1(strands * np.log1p(-np.minimum(rates, 1 - 1e-12)))

    def log10_expected(self, most: int, *, controlled: bool = True) -> Array:
        """For each count from 0 to `most`, the log10 of the number of words expected to have at least so many sites."""
        log_words = self.log_words - math.log(1 + self.query.both_strands)
        if controlled:
            log_words = log_words + self.control_windows.sum() * np.log1p(-self.rates)
        return self._log_with_sites(log_words, self.rates, most) / math.log(10)

    def expected(self, *, controlled: bool = True) -> float:
        """The number of answers."""
        return 10 ** float(self.log10_expected(self._needed, controlled=controlled)[-1])

    def rare_count(self, expected: float) -> int:
        """The fewest sites that at most `expected` words would have."""
        most = 256
        while (counts := self.log10_expected(most))[-1] > math.log10(expected):
            most *= 4
        return int(np.count_nonzero(counts > math.log10(expected)))

    def prefixes(self, length: int) -> float:
        """The number of shorter words expected to have enough sites."""
        if length <= self.query.distance:
            return float(self.size) ** length
        return math.exp(self._log_with_sites(*self._classes(length, ROUGH_PARTICLES), self._needed)[-1])

    @property
    def _needed(self) -> int:
        return min(self.query.needed, int(self.windows.sum()) + 1)  # any more is as impossible

    @property
    def rate(self) -> float:
        """The mean over all words."""
        return float(np.exp(self.log_words - np.logaddexp.reduce(self.log_words)) @ self.rates)

    def _log_with_sites(self, log_words: Array, rates: Array, most: int) -> Array:
        if self.query.every_site:
            trials, chances = int(self.windows.sum()), rates
        else:  # a binomial with the mean chance has a tail no lighter than that of unequal sequences
            sizes, repeats = np.unique(self.windows[self.windows > 0], return_counts=True)
            trials = int(repeats.sum())
            chances = -np.expm1(np.log1p(-rates)[:, None] * sizes) @ repeats / max(trials, 1)
        mean = trials * chances.max()
        last = min(trials, int(max(most, mean) + 10 * math.sqrt(mean) + 30))  # later terms add nothing
        exactly = np.full(max(last, most) + 1, -np.inf)
        exactly[: last + 1] = np.logaddexp.reduce(log_words[:, None] + log_binomial(trials, chances, last))
        return np.logaddexp.accumulate(exactly[::-1])[::-1][: most + 1]


def log_binomial(trials: int, chances: Array, most: int) -> Array:
    """(chances, most + 1): the log probability of each number of successes up to `most`, which is at most `trials`.

    >>> np.exp(log_binomial(2, np.array([0.5]), 2)).round(2).tolist()
    [[0.25, 0.5, 0.25]]
    """
    successes, chances = np.arange(most + 1), np.clip(chances, _TINY, 1 - 1e-15)[:, None]
    ways = np.concatenate(([0], np.cumsum(np.log((trials - successes[:-1]) / successes[1:]))))
    return ways + successes * np.log(chances) + (trials - successes) * np.log1p(-chances)


@lru_cache(maxsize=1024)
def edited_site_rate(length: int, distance: int, size: int, particles: int) -> float:
    """The probability that an edited site of a random word starts at a place in uniform text, and not just before.

    There is no formula, and the event may be far too rare to wait for. So a population of texts grows a letter at a
    time; those that can no longer become a site are replaced by copies of the others, and the shares that survived
    each step are multiplied.
    """
    rng, columns = np.random.default_rng(0), np.arange(length + 1, dtype=np.int16)[:, None]
    words = rng.integers(size, size=(length, particles), dtype=np.uint8)

    def extend(costs: Array) -> Array:
        grown = costs + 1
        paired = costs[..., :-1, :] + (words != rng.integers(size, size=particles, dtype=np.uint8))
        grown[..., 1:, :] = np.minimum(grown[..., 1:, :], paired)
        return np.minimum.accumulate(grown - columns, axis=-2) + columns

    # Alignment costs of the text that starts here, and of the one that starts a letter before.
    empty = np.tile(columns, particles)
    costs = np.stack([empty, extend(empty)])
    matched, rate = costs[:, -1] <= distance, 1.0
    for _ in range(length + distance):
        costs = extend(costs)
        matched |= costs[:, -1] <= distance
        hopeful = np.flatnonzero(matched[0] | (costs[0].min(axis=0) <= distance))
        rate *= len(hopeful) / particles
        chosen = hopeful[np.arange(particles) * len(hopeful) // particles]
        words, costs, matched = words[:, chosen], costs[..., chosen], matched[:, chosen]
    share = rate * matched[0].mean()
    # Where nearly every place starts a site, first starts are rare but sites are not.
    return float(share if share > 0.5 else rate * max((matched[0] & ~matched[1]).mean(), 1 / particles))
