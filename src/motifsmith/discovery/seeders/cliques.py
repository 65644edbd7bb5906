"""Prune the graph of similar words until only the edges that may lie in a large clique are left.

The sites of an (l, d) word form a clique: any two are within 2d mismatches, and any three have a consensus.
"""

from collections.abc import Iterator
from typing import Annotated

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.seeders.lmers import Length, Letters, Lmers, Mismatches, Quorum, seeds_from, shapes
from motifsmith.discovery.stage_settings import About
from motifsmith.kernels.lmers import winnow

ROOM, WORDS = 500, 100
CALL_COST = 30_000  # in comparisons


def seed(
    problem: Problem,
    rng: np.random.Generator,
    *,
    length: Length = None,
    mismatches: Mismatches = None,
    quorum: Quorum = None,
    letters: Letters = 15_000,
    effort: Annotated[int | None, About("millions of comparisons for a length; 10 times 3**d", 1, 100_000)] = None,
) -> Population:
    words: list[Array] = []
    for size, errors in shapes(problem, length, mismatches):
        lmers = Lmers.of(problem, size, letters)
        budget = (effort or 10 * 3 ** min(errors, 6)) * 10**6
        votes = [votes for _, votes in survivors(lmers, errors, lmers.quorums(errors, quorum), budget)]
        if votes:
            majorities = np.unique(lmers.pack(np.concatenate(votes).argmax(axis=2)[:, ::-1]))
            best = lmers.best(*lmers.improved(majorities, errors, branches=0), WORDS // 4)
            # A few stray vertices can tip a column of the majority.
            changed = np.eye(size, dtype=bool)[:, None]
            variants = np.where(changed, np.arange(4)[:, None], best[:, None, None]).reshape(-1, size)
            words += list(lmers.best(*lmers.improved(lmers.pack(variants), errors, branches=0), WORDS))
    return seeds_from(problem, words)


def survivors(lmers: Lmers, mismatches: int, quorums: list[int], budget: int) -> Iterator[tuple[Array, Array]]:
    """The `anchors` and `votes` of `winnow`, for each pair that can be the first two sequences of a clique.

    High quorums prune fastest, so they come first. Each leaves half of the budget to the lower ones.
    """
    windows, offsets = lmers.windows, lmers.offsets
    for rank, needed in enumerate(quorums, 1):
        if budget <= 0:
            return
        reserve = budget // 2 if rank < len(quorums) else 0
        for second, first in zip(*np.tril_indices(max(lmers.sequences - needed + 2, 0), -1), strict=True):
            # A clique has a twin on the other strand, so one strand of its first sequence is enough.
            ends = windows[offsets[first] : offsets[first + 1] : lmers.strands].copy()
            graph = ends, windows[offsets[second] : offsets[second + 1]], windows, offsets[second + 1 :]
            anchors, votes = np.empty((ROOM, 2), np.uint64), np.zeros((ROOM, lmers.length, 4), np.int32)
            count, work = winnow(*graph, mismatches, needed - 2, budget, anchors, votes)
            yield anchors[:count].copy(), votes[:count].copy()
            if (budget := budget - work - CALL_COST) < reserve:
                break
