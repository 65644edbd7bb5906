"""Exact tails of counts, and the positions that sites would have by chance."""

import math

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import helper, kernel

NEGLIGIBLE = 1e-12


@helper
def _log_choose(n: float, k: float) -> float:
    return math.lgamma(n + 1) - math.lgamma(k + 1) - math.lgamma(n - k + 1)


@kernel
def log_binomial_tails(counts: Array, trials: Array, means: Array) -> Array:
    """The log chance of at least each count, or 0 unless it exceeds its mean by 1. All are flat float64."""
    tails = np.zeros(len(counts))
    for index in range(len(counts)):
        k, n = counts[index], trials[index]
        if k < means[index] + 1:
            continue
        p = max(means[index] / n, 1e-300)
        first = _log_choose(n, k) + k * math.log(p) + (n - k) * math.log1p(-p)
        term = total = 1.0
        while term > NEGLIGIBLE:
            term *= (n - k) / (k + 1) * p / (1 - p)
            total, k = total + term, k + 1
        tails[index] = first + math.log(total)
    return tails


@kernel
def log_hypergeometric_tails(counts: Array, draws: Array, marked: Array, others: Array) -> Array:
    """The log chance that the draws hold at least this many marked items, or 0 unless that exceeds the mean."""
    tails = np.zeros(len(counts))
    for index in range(len(counts)):
        k, n, a, b = counts[index], draws[index], marked[index], others[index]
        if k * (a + b) <= n * a:
            continue
        first = _log_choose(a, k) + _log_choose(b, n - k) - _log_choose(a + b, n)
        term = total = 1.0
        while term > NEGLIGIBLE:
            term *= (a - k) * (n - k) / ((k + 1) * (b - n + k + 1))
            total, k = total + term, k + 1
        tails[index] = first + math.log(total)
    return tails


@kernel
def spread_sites(
    first_runs: Array,
    starts: Array,
    lengths: Array,
    owners: Array,
    widths: Array,
    shifts: Array,
    levels: Array,
    steps: Array,
) -> None:
    """Spread each site evenly over the windows of its sequence that hold no unknown letter.

    Args:
        first_runs: sequence i has the runs of known letters from `first_runs[i]` to `first_runs[i + 1]`.
        starts, lengths: of each run, within its sequence.
        owners, widths, shifts, levels: of each site; a window that starts at s has the place s + shift.
        steps: (levels, places + 1) float64. Its running sums along a row become the sites expected at each place.
    """
    places = steps.shape[1] - 1
    for site in range(len(owners)):
        first, last, width = first_runs[owners[site]], first_runs[owners[site] + 1], widths[site]
        windows = 0
        for run in range(first, last):
            windows += max(lengths[run] - width + 1, 0)
        for run in range(first, last):
            low = starts[run] + shifts[site]
            high = low + max(lengths[run] - width + 1, 0)
            steps[levels[site], min(max(low, 0), places)] += 1 / windows
            steps[levels[site], min(max(high, 0), places)] -= 1 / windows
