"""RefSelect: start a search from the sequences that give the fewest candidates."""

from math import comb

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.stacking import pair_candidates


def common_neighbours(length: int, distance: int, size: int) -> Array:
    """How many words are within `distance` of both of two words, for each distance between those two.

    >>> common_neighbours(3, 1, 4).tolist()
    [10.0, 4.0, 2.0, 0.0]
    """
    counts = np.zeros(length + 1)
    for apart in range(min(2 * distance, length) + 1):
        # Where the two agree, a change costs both. Elsewhere a word sides with one of them, or with neither.
        within = np.cumsum([comb(length - apart, changed) * (size - 1.0) ** changed for changed in range(distance + 1)])
        for neither in range(apart + 1):
            for first in range(apart - neither + 1):
                spare = distance - neither - max(first, apart - neither - first)
                if spare >= 0:
                    ways = comb(apart, neither) * comb(apart - neither, first) * (size - 2.0) ** neither
                    counts[apart] += ways * within[spare]
    return counts


def reference_order(planes: Array, offsets: Array, neighbours: Array) -> list[int]:
    """Groups of windows: the pair with the fewest common neighbours, then each that adds the fewest."""
    candidates = pair_candidates(planes, offsets, neighbours)
    np.fill_diagonal(candidates, np.inf)
    pair = np.unravel_index(candidates.argmin(), candidates.shape)
    order = [int(min(pair, key=lambda group: np.delete(candidates[group], group).sum()))]
    while len(order) < len(candidates):
        order.append(int(candidates[order].sum(axis=0).argmin()))
    return order
