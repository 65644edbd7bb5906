"""Words that a quorum of the sequences hold with a few mismatches, found by a walk down the tree of all words."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.seeders.lmers import Length, Letters, Lmers, Mismatches, Quorum, seeds_from, shapes
from motifsmith.kernels.lmers import walk_index

LENGTHS = (6, 8, 10)  # each further letter and mismatch costs about ten times more
ROOM, WORDS = 4000, 200


def seed(
    problem: Problem,
    rng: np.random.Generator,
    *,
    length: Length = None,
    mismatches: Mismatches = None,
    quorum: Quorum = None,
    letters: Letters = 40_000,
) -> Population:
    # A wide --width is reached by padding a short word, not by a walk that would take hours.
    pairs = shapes(problem, length, mismatches, LENGTHS)
    words: list[Array] = []
    for size, errors in pairs if length else sorted({min(pair, (12, mismatches or 3)) for pair in pairs}):
        lmers = Lmers.of(problem, size, letters)
        # Without a quorum from the user, the walk raises a low one as its room fills.
        found, support = walk(lmers, errors, lmers.quorums(errors, quorum)[-1] * (3 if quorum is None else 4) // 4)
        words += list(lmers.best(found, support, WORDS))
    return seeds_from(problem, words)


def walk(lmers: Lmers, mismatches: int, needed: int) -> tuple[Array, Array]:
    """The packed words that enough sequences hold, or the commonest if there are too many, and their support."""
    found = np.empty((ROOM, 2), np.int64)
    count = walk_index(lmers.windows, lmers.owners, lmers.length, mismatches, max(needed, 1), found)
    return found[:count, 0].astype(np.uint64), found[:count, 1]
