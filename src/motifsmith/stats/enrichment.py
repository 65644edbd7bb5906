"""Tests of whether the input holds more sites than a control."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.stats.markov import log_gamma


def _log_choose(n: Array, k: Array) -> Array:
    return log_gamma(n + 1) - log_gamma(k + 1) - log_gamma(n - k + 1)


def log_tail_bound(hits: Array, control_hits: Array, total: Array | float, control_total: Array | float) -> Array:
    """An upper bound on the log p-value of Fisher's one-sided test, tight where it is small.

    The terms of the tail fall at least geometrically, so the first two bound its sum. Counts need not
    be whole.

    >>> float(np.exp(log_tail_bound(np.array([8.]), np.array([1.]), 10, 10))[0].round(5))  # exact: 0.00274
    0.00274
    """
    misses, control_misses = np.maximum(total - hits, 0), np.maximum(control_total - control_hits, 0)
    first = (
        _log_choose(hits + misses, hits)
        + _log_choose(control_hits + control_misses, control_hits)
        - _log_choose(hits + misses + control_hits + control_misses, hits + control_hits)
    )
    ratio = misses * control_hits / ((hits + 1) * (control_misses + 1))
    return np.where(ratio < 1, np.minimum(first - np.log1p(-np.minimum(ratio, 1 - 1e-12)), 0), 0.0)
