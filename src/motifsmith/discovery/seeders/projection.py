"""Hash every window by a few of its positions; a crowded bucket holds sites that agree there."""

from typing import Annotated, Literal

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.core.model import column_information
from motifsmith.discovery.matches import from_matches
from motifsmith.discovery.population import Population
from motifsmith.discovery.problem import Problem
from motifsmith.discovery.seeders.lmers import Length, Letters, Lmers, Mismatches, seeds_from, shapes
from motifsmith.discovery.stage_settings import About

WORDS = 100


def seed(
    problem: Problem,
    rng: np.random.Generator,
    *,
    positions: Annotated[Literal["random", "low-dispersion", "entropy"], About("how positions are chosen")] = "random",
    length: Length = None,
    mismatches: Mismatches = None,
    trials: Annotated[int | None, About("projections for each length; more when sites differ more", 1)] = None,
    buckets: Annotated[int, About("the fullest buckets taken from each projection", 1)] = 30,
    letters: Letters = 20_000,
) -> Population:
    words: list[Array] = []
    for size, errors in shapes(problem, length, mismatches):
        lmers = Lmers.of(problem, size, letters)
        # About one window to a bucket by chance, and room beside the positions for every mismatch.
        count = int(np.clip(round(np.log(len(lmers.windows) + 1) / np.log(4)), 2, min(size - errors - 1, 10)))
        weights, used = np.ones(size), np.zeros((size, size))
        found, scores = np.zeros(0, np.uint64), np.zeros(0)
        for trial in range((trials or min(3 * 3**errors, 1000)) if len(lmers.windows) else 0):
            chosen = spread_positions(used, count, rng) if positions == "low-dispersion" else draw(weights, count, rng)
            # A bucket's few windows leave some letters wrong.
            mended, held = lmers.improved(bucket_words(lmers, chosen, buckets, rng), errors, 1)
            found, scores = np.r_[found, mended], np.r_[scores, held]
            if positions == "entropy" and trial % 4 == 1:
                weights = entropy_weights(problem, lmers.unpack(found[[scores.argmax()]])[0], errors + 1)
        words += list(lmers.best(found, scores, WORDS))
    return seeds_from(problem, words, settle=True)


def bucket_words(lmers: Lmers, positions: Array, count: int, rng: np.random.Generator) -> Array:
    """The majority word of each of the fullest buckets."""
    keys = np.zeros(len(lmers.windows), np.int64)
    for position in positions.tolist():
        keys = keys << 2 | lmers.windows.view(np.int64) >> 2 * (lmers.length - 1 - position) & 3
    sizes = np.bincount(keys)
    count = min(count, int(np.count_nonzero(sizes)))
    rank = np.full(len(sizes), -1)
    rank[np.argpartition(-sizes - 0.5 * rng.random(len(sizes)), count - 1)[:count]] = np.arange(count)
    members = np.flatnonzero(rank[keys] >= 0)
    cells = (rank[keys[members], None] * lmers.length + np.arange(lmers.length)) * 4
    votes = np.bincount((cells + lmers.unpack(lmers.windows[members])).ravel(), minlength=count * lmers.length * 4)
    return lmers.pack((votes + rng.random(len(votes))).reshape(count, -1, 4).argmax(axis=2))


def draw(weights: Array, count: int, rng: np.random.Generator) -> Array:
    return rng.choice(len(weights), count, replace=False, p=weights / weights.sum())


def spread_positions(used: Array, count: int, rng: np.random.Generator) -> Array:
    """Positions that have seldom been chosen together. `used` counts each pair's projections, and is updated."""
    chosen: list[int] = []
    for _ in range(count):
        crowding = used[chosen].sum(axis=0) + used.diagonal() + 0.5 * rng.random(len(used))
        crowding[chosen] = np.inf
        chosen.append(int(crowding.argmin()))
    used[np.ix_(chosen, chosen)] += 1
    return np.array(chosen)


def entropy_weights(problem: Problem, word: Array, mismatches: int) -> Array:
    """A weight for each position that grows with the relative entropy of a word's matches there."""
    words = problem.population([np.eye(4)[word]]).with_matrices([np.eye(4)[word]])
    information = column_information(
        from_matches(problem, words, np.array([mismatches])).matrix(0), problem.frequencies
    )
    start = (len(information) - len(word)) // 2  # a word narrower than --width was padded
    return information[start : start + len(word)] + 0.05
