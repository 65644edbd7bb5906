"""The likelihood of alignment columns on a tree, by Felsenstein's pruning, under several models at once."""

import math

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import kernel

TINY = 1e-100


@kernel
def prune_columns(columns: Array, parents: Array, transitions: Array, frequencies: Array) -> Array:
    """Log-likelihoods: (columns, models). The models are the inner axis, so that the loops vectorise.

    Args:
        columns: (n, leaves) uint8. A subtree with only unknown letters is skipped, which sums over them.
        parents: (branches,) int64, as in `Tree`.
        transitions: (branches, 4, 4, models) the probability of a child's letter, given its parent's.
    """
    count, leaves = columns.shape
    root, models = len(parents), transitions.shape[3]
    result = np.zeros((count, models))
    below, seen = np.empty((root + 1, 4, models)), np.empty(root + 1, np.bool_)
    for index in range(count):
        seen[:] = False
        for node in range(root):
            if not (columns[index, node] < 4 if node < leaves else seen[node]):
                continue
            above, step, own = below[parents[node]], transitions[node], below[node]
            if not seen[parents[node]]:
                above[:] = 1.0
                seen[parents[node]] = True
            for letter in range(4):
                row = step[letter]
                if node < leaves:
                    for model in range(models):
                        above[letter, model] *= row[columns[index, node], model]
                else:
                    for model in range(models):
                        low = row[0, model] * own[0, model] + row[1, model] * own[1, model]
                        above[letter, model] *= low + row[2, model] * own[2, model] + row[3, model] * own[3, model]
            for model in range(models):
                if above[0, model] + above[1, model] + above[2, model] + above[3, model] < TINY:
                    for letter in range(4):
                        above[letter, model] /= TINY
                    result[index, model] += math.log(TINY)
        if seen[root]:
            for model in range(models):
                total = 0.0
                for letter in range(4):
                    total += frequencies[letter] * below[root, letter, model]
                result[index, model] += math.log(total)
    return result
