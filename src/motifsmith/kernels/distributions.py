"""The distribution of a matrix's score, by dynamic programming over whole numbers."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import kernel

U = np.uint64


@kernel
def loss_chances(losses: Array, transitions: Array, start: Array, limit: int) -> Array:
    """The chance that a random word loses exactly 0, 1, ... `limit` - 1 against the best word.

    Losses only grow, so the upper tail of the scores needs nothing beyond `limit`.

    Args:
        losses: (width, size) int64, of each letter against the best of its column.
        transitions: (contexts, size) float64, of a Markov chain.
        start: (contexts,) float64, the chance of each context before the word.
    """
    contexts, size = transitions.shape
    chances, following = np.zeros((contexts, limit)), np.zeros((contexts, limit))
    for context in range(contexts):
        chances[context, 0] = start[context]
    for column in range(len(losses)):
        following.fill(0.0)
        for context in range(contexts):
            for letter in range(size):
                loss, chance = min(losses[column, letter], limit), transitions[context, letter]
                source, target = chances[context], following[(context * size + letter) % contexts, loss:]
                for lost in range(len(target)):
                    target[U(lost)] += chance * source[U(lost)]
        chances, following = following, chances
    for context in range(1, contexts):
        for lost in range(limit):
            chances[0, lost] += chances[context, lost]
    return chances[0]
