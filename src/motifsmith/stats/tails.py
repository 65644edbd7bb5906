"""Exact one-sided tests of counts. A count that is no excess has the p-value 1."""

from collections.abc import Callable

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.counts import log_binomial_tails, log_hypergeometric_tails


def log_fisher_tail(counts: Array, draws: Array, marked: Array, others: Array) -> Array:
    """The log p-value of Fisher's test: `counts` of the `draws` are among the `marked`, not the `others`.

    >>> float(np.exp(log_fisher_tail(*np.array([[8], [9], [10], [10]])))[0].round(6))
    0.002739
    """
    return _elementwise(log_hypergeometric_tails, counts, draws, marked, others)


def log_binomial_tail(counts: Array, trials: Array, means: Array) -> Array:
    """The log p-value of the binomial test.

    It bounds that of any independent trials with the same mean, however unequal their chances (Hoeffding 1956).

    >>> float(np.exp(log_binomial_tail(*np.array([[9], [10], [5]])))[0].round(6))  # 11 / 1024
    0.010742
    """
    return _elementwise(log_binomial_tails, counts, trials, means)


def _elementwise(kernel: Callable[..., Array], first: Array, *others: Array) -> Array:
    columns = np.empty((1 + len(others), *first.shape))
    for row, values in enumerate((first, *others)):
        columns[row] = values
    return kernel(*columns.reshape(len(columns), -1)).reshape(first.shape)
