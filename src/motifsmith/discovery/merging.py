"""Combine overlapping pieces of a motif."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.problem import Problem

AGREEMENT = 0.75  # cosine over the shared columns
LEAST_SHARED = 0.6  # of a piece's information


def merge(problem: Problem, tables: list[Array], most: int) -> list[Array]:
    """Greedy clusters of (width, size) count tables that come best first, as the sum of each cluster.

    Each leader takes the pieces that agree with it at some offset and strand, and they add columns to it.
    """
    frequencies, span = problem.frequencies, max(map(len, tables), default=1)
    counts = np.array([np.pad(table, ((0, span - len(table)), (0, 0))) for table in tables])
    strands = np.stack([counts, counts[:, ::-1, ::-1]] if problem.scorer.both_strands and tables else [counts])
    waiting, merged = np.arange(len(tables)), list[Array]()
    while len(waiting) and len(merged) < most:
        pieces = strands[:, waiting]
        totals = pieces.sum(axis=3, keepdims=True)
        excess, present = (pieces - totals * frequencies) / (totals + 1), totals[..., 0] > 0
        # The leader as each piece would see it from every offset.
        leader = np.pad(excess[0, 0], ((span, span), (0, 0)))[np.arange(2 * span + 1)[:, None] + np.arange(span)]
        energy, leader_energy = (excess**2).sum(axis=3), (leader**2).sum(axis=2)
        products = np.tensordot(excess, leader, ([2, 3], [1, 2]))
        shared = energy @ (leader_energy > 0).T
        cosine = products / np.sqrt(shared * (present @ leader_energy.T) + 1e-12)
        fits = np.where((cosine >= AGREEMENT) & (shared >= LEAST_SHARED * energy.sum(axis=2)[..., None]), products, 0)
        fits[0, 0, span] = np.inf
        taken = np.flatnonzero(fits.max(axis=(0, 2)) > 0)
        total = np.zeros((3 * span, len(frequencies)))
        for piece in taken:
            strand, offset = divmod(int(fits[:, piece].argmax()), fits.shape[2])
            total[offset : offset + span] += pieces[strand, piece]
        depth = total.sum(axis=1, keepdims=True)
        covered = np.flatnonzero(depth >= 0.2 * depth.max())
        # A column that few pieces cover is mostly background.
        merged.append((total + 0.5 * (depth.max() - depth) * frequencies)[covered[0] : covered[-1] + 1])
        waiting = np.delete(waiting, taken)
    return merged
