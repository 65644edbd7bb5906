"""How often a random word reaches a score: exactly for matrices, and by estimate for any other model.

Scores here are whole numbers. A tail is an array whose entry i is the chance of at least the top score less i.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Self

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.background import Background
from motifsmith.kernels.distributions import loss_chances
from motifsmith.stats.markov import reverse_complements

RAREST_LETTER = 1e-6
IMPOSSIBLE = 2**30  # the loss of a letter that no site holds
# Words in each generation of the estimate: until the threshold is well behind, and beyond.
MANY_WORDS, FEW_WORDS = 2**14, 2**11
MUTATIONS = 8
DEEPEST_ESTIMATE = 1e-12


@dataclass(frozen=True, eq=False)
class RandomWords:
    """A Markov chain, and the chance of each context before a word. No letter is impossible."""

    frequencies: Array
    transitions: Array
    start: Array

    @classmethod
    def from_background(cls, background: Background, order: int, both_strands: bool) -> Self:
        """With `both_strands`, a word is as likely as its reverse complement, so one tail serves both."""
        frequencies = np.maximum(background.strand_frequencies(both_strands), RAREST_LETTER)
        words = np.maximum(background.word_probabilities(order + 1), RAREST_LETTER ** (order + 1))
        if both_strands:
            words = words + reverse_complements(words, order + 1)
        words = (words / words.sum()).reshape(-1, len(frequencies))
        return cls(frequencies / frequencies.sum(), words / words.sum(axis=1, keepdims=True), words.sum(axis=1))


def exact_tail(losses: Array, words: RandomWords, pvalue: float, longest: int) -> Array:
    """The tail of a matrix while it is at most `pvalue`, and up to `longest` entries.

    `losses` is (width, size) int64, against each column's best letter.

    >>> coin = RandomWords(np.array([.5, .5]), np.array([[.5, .5]]), np.ones(1))
    >>> exact_tail(np.array([[0, 1], [2, 0]]), coin, 0.8, 4).tolist()
    [0.25, 0.5, 0.75]
    """
    limit = longest if pvalue >= 1 else min(1024, longest)
    while True:
        tail = loss_chances(losses, words.transitions, words.start, limit).cumsum()
        if limit == longest or tail[-1] > pvalue:
            return tail[: tail.searchsorted(pvalue * (1 + 1e-9), "right")]
        limit = min(2 * limit, longest)


def estimated_tail(
    score: Callable[[Array, float], Array], length: int, frequencies: Array, pvalue: float
) -> tuple[int, Array]:
    """The top score that was seen and the whole tail below it, by multilevel splitting.

    Random words are scored, the best quarter are copied, and the copies mutate for as long as they stay
    above the rest. Each generation so samples a tail a quarter as likely as the last.

    Args:
        score: gives the whole-number score of each row of (words, length) codes. It may give minus infinity
            for a row that is not above its second argument.
    """
    rng = np.random.default_rng(0)
    words = rng.choice(len(frequencies), (MANY_WORDS, length), p=frequencies).astype(np.uint8)
    scores, mass = score(words, -np.inf), 1.0
    values, weights = [], []
    while True:
        level = np.quantile(scores, 0.75, method="lower")
        above = (scores > level) & (mass > min(DEEPEST_ESTIMATE, pvalue / 16))
        values.append(scores[~above])
        weights.append(np.full(len(values[-1]), mass / len(scores)))
        if not above.any():
            break
        mass *= float(above.mean())
        parents = np.resize(rng.permutation(np.flatnonzero(above)), MANY_WORDS if mass > pvalue / 4 else FEW_WORDS)
        words, scores, rows = words[parents], scores[parents], np.arange(len(parents))
        for _ in range(MUTATIONS):
            mutants = words.copy()
            for _ in range(1 + length // 12):
                letters = rng.choice(len(frequencies), len(rows), p=frequencies)
                mutants[rows, rng.integers(length, size=len(rows))] = letters
            mutant_scores = score(mutants, float(level))
            stay = mutant_scores > level
            words[stay], scores[stay] = mutants[stay], mutant_scores[stay]
    seen, chances = np.concatenate(values), np.concatenate(weights)
    possible = np.isfinite(seen)
    if not possible.any():  # every site is rarer than the sample can show
        return 0, np.array([3 / MANY_WORDS])
    top = int(seen.max())
    tail = np.bincount((top - seen[possible]).astype(np.int64), chances[possible]).cumsum()
    return top, np.minimum(tail, 1)
