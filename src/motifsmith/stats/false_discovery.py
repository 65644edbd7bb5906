"""Benjamini and Hochberg's false discovery rate."""

import numpy as np

from motifsmith.core.arrays import Array


def log10_qvalues(log10_pvalues: Array, tests: int, ranks: Array) -> Array:
    """Q-values for rising p-values, where `ranks` of all the `tests` have a p-value at most that.

    Leaving out the largest p-values can only raise a q-value.

    >>> (10 ** log10_qvalues(np.log10([.01, .03, .04, .9]), 4, np.arange(1, 5))).round(3).tolist()
    [0.04, 0.053, 0.053, 0.9]
    """
    rates = log10_pvalues + np.log10(max(tests, 1) / np.maximum(ranks, 1))
    return np.minimum(np.minimum.accumulate(rates[::-1])[::-1], 0)
