"""Score every window of a text when each column looks at the letters before it."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import kernel

BLOCK = 4096  # windows whose sums stay in the fastest cache


@kernel
def sum_columns(words: Array, tables: Array) -> Array:
    """For each window, the float32 sum over its columns c of `tables[c, words[start + c]]`.

    Args:
        words: int32 number of the word that ends at each position.
        tables: (width, words) float32.
    """
    scores = np.zeros(len(words) - len(tables) + 1, np.float32)
    for start in range(0, len(scores), BLOCK):
        sums = scores[start : start + BLOCK]
        for column in range(len(tables)):
            table, shifted = tables[column], words[start + column :]
            for window in range(len(sums)):
                sums[window] += table[np.uint32(shifted[window])]
    return scores
