"""Align a motif to every motif of a library, without gaps, at the best offset and strand."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import sub
from typing import NamedTuple

import numpy as np

from motifsmith.core.arrays import Array, offsets_of
from motifsmith.core.errors import DataError
from motifsmith.kernels.alignment import (
    BLOCK,
    FRACTION_BITS,
    LEVELS,
    MOST_POINTS,
    OVERLAP_BITS,
    best_alignments,
    chance_tails,
    measure_columns,
    tally_levels,
)

WIDEST = 2**OVERLAP_BITS - 1
POINT_RANGE = 100  # Tomtom's: the points of all pairs of columns are rounded to about this many values
SAMPLE = 16_000  # chance is judged from about this many target columns, where there are twice as many or more
ONE = 2**FRACTION_BITS


@dataclass(frozen=True)
class Distance:
    """A distance between columns, as one constant from each side plus a dot product.

    `query` and `target` map (letters, columns) probabilities to the constant and the rows of features.
    `largest` bounds the distance, given the smallest probability. With `root`, the sum is its square.
    """

    query: Callable[[Array], tuple[Array | float, Array]]
    target: Callable[[Array], tuple[Array | float, Array]]
    largest: Callable[[float], float]
    root: bool = False


def _standardise(columns: Array) -> Array:
    centred = columns - 1 / len(columns)
    return centred / np.maximum(np.sqrt((centred**2).sum(axis=0)), 1e-5)


def _half_negentropy(columns: Array) -> Array:
    return (columns * np.log10(columns)).sum(axis=0) / 2


DISTANCES = {
    "euclidean": Distance(
        lambda p: ((p**2).sum(axis=0), -2 * p), lambda p: ((p**2).sum(axis=0), p), lambda _: math.sqrt(2), root=True
    ),
    "correlation": Distance(lambda p: (1.0, -_standardise(p)), lambda p: (0.0, _standardise(p)), lambda _: 2.0),
    "kullback-leibler": Distance(
        lambda p: (_half_negentropy(p), np.vstack([p, np.log10(p)]) / -2),
        lambda p: (_half_negentropy(p), np.vstack([np.log10(p), p])),
        lambda smallest: -math.log10(smallest),
    ),
}
# The chance that letters drawn from two columns differ.
MISMATCH = Distance(lambda p: (1.0, -p), lambda p: (0.0, p), lambda _: 1.0)


class Alignments(NamedTuple):
    """For each target: query column i pairs with column i + `offset` of the target, reversed if `reverse`."""

    points: Array
    overlap: Array
    offset: Array
    reverse: Array


class Library:
    """Matrices laid out for the alignment kernels. Threads may share one."""

    def __init__(self, columns: Array, edges: Array, distance: Distance, both_strands: bool) -> None:
        """Matrix m is `columns[edges[m] : edges[m + 1]]`."""
        widths = np.diff(edges)
        _check_width(widths.max())
        self._distance, self._strands = distance, 1 + both_strands
        by_width = np.argsort(widths, kind="stable")
        self._rank = np.argsort(by_width)
        self._groups = np.column_stack(np.unique(widths, return_counts=True))
        self._widths, (self._widest, self._largest_group) = widths, self._groups.max(axis=0).tolist()
        self._smallest = float(columns.min())
        starts = np.split(edges[by_width], self._groups[:-1, 1].cumsum())
        index = [
            (own + np.arange(width)[:, None]).ravel() for width, own in zip(self._groups[:, 0], starts, strict=True)
        ]
        laid_out = np.ascontiguousarray(columns.take(np.concatenate(index), axis=0).T, np.float32)
        self._features = _stack(*distance.target(laid_out))

    def align_by_significance(self, query: Array) -> tuple[Alignments, Array]:
        """Tomtom's alignments and p-values. A pair of columns earns points for being closer than the median pair."""
        width, distance = len(query), self._distance
        per_unit = (LEVELS - 1) / distance.largest(min(self._smallest, float(query.min())))
        levels = self._measure(query, per_unit)
        tallies, landmarks = np.zeros((width, LEVELS), np.int32), np.empty((width, 3), np.int64)
        tally_levels(levels, (levels.shape[1] // SAMPLE) | 1, tallies, landmarks)
        lowest, median, highest = landmarks.T.tolist()  # for so few numbers, lists are faster than arrays
        best, worst = max(map(sub, median, lowest)) / per_unit, math.floor(min(map(sub, median, highest)) / per_unit)
        slope = round(math.floor(POINT_RANGE / max(best - worst, 1)) / per_unit * ONE)
        intercepts = np.array([level * slope + ONE // 2 for level in median], np.int32)
        alignments = self._align(levels, intercepts, slope)

        most = sum((gap * slope + ONE // 2) >> FRACTION_BITS for gap in map(sub, median, lowest))
        tails = np.zeros((2, self._widest + 1, most + 1))
        scratch = np.zeros((width, MOST_POINTS)), np.ones((2, (width + 2) * MOST_POINTS))
        chance_tails(tallies, landmarks, intercepts, slope, *scratch, tails)
        tails[1, :, 0] = 1
        chance = tails[1].take(self._widths * (most + 1) + np.maximum(alignments.points, 0))
        return alignments, chance * (2 - chance) if self._strands == 2 else chance

    def align_by_product(self, query: Array) -> tuple[Alignments, Array]:
        """The largest dot product of the centred matrices, for a library built with MISMATCH."""
        per_unit = LEVELS // 20 * 20  # so that chance agreement is a whole level for 4 and for 20 letters
        intercepts = np.full(len(query), (per_unit - per_unit // query.shape[1]) * ONE, np.int32)
        alignments = self._align(self._measure(query, per_unit), intercepts, ONE)
        return alignments, alignments.points / per_unit

    def _measure(self, query: Array, per_unit: float) -> Array:
        _check_width(len(query))
        columns = np.hstack([query, query[:, ::-1]][: self._strands]).reshape(-1, query.shape[1])
        own, root = np.ascontiguousarray(_stack(*self._distance.query(columns.T)).T), self._distance.root
        levels = np.empty((len(columns), self._features.shape[1]), np.uint16)
        measure_columns(own, self._features, root, float(per_unit), np.empty(2 * BLOCK, np.float32), levels)
        return levels.reshape(len(query), -1)

    def _align(self, levels: Array, intercepts: Array, slope: int) -> Alignments:
        sums = np.empty((self._widest + len(levels)) * self._largest_group, np.int32)
        found = np.full((2, len(self._rank)), -(2**31), np.int32)
        best_alignments(levels, intercepts, slope, self._groups, self._strands, sums, *found)
        keys, places = found.take(self._rank, axis=1, mode="clip")
        return Alignments(keys >> OVERLAP_BITS, keys & WIDEST, places >> 1, places & 1 == 1)


def _stack(constant: Array | float, features: Array) -> Array:
    stacked = np.empty((1 + len(features), features.shape[1]), np.float32)
    stacked[0], stacked[1:] = constant, features
    return stacked


def _check_width(width: int) -> None:
    if width > WIDEST:
        raise DataError(f"cannot align a motif of {width} columns; the limit is {WIDEST}")


@dataclass(frozen=True, eq=False)
class Centred:
    """Matrices less the even column, end to end. The cosine between two of them is their similarity."""

    columns: Array
    edges: Array
    norms: Array

    @classmethod
    def of(cls, matrices: Sequence[Array]) -> "Centred":
        columns, edges = np.concatenate(matrices), offsets_of(np.array(list(map(len, matrices))))
        columns = columns - 1 / columns.shape[1]
        norms = np.sqrt(np.add.reduceat(np.einsum("ij,ij->i", columns, columns), edges[:-1]))
        return cls(columns, edges, np.maximum(norms, 0.02))  # a flat matrix resembles nothing

    @cached_property
    def both_strands(self) -> Array:
        return np.concatenate([self.columns, self.columns.ravel()[::-1].reshape(self.columns.shape)])

    def similarity(self, own: Array, others: "Centred", theirs: Array, alignments: Alignments) -> Array:
        """The cosine for each pair of indices, as aligned. Columns that overhang count against it."""
        _, overlap, offset, reverse = alignments
        # The reverse complement of all the columns holds each matrix's own, counted from the far end.
        starts = np.where(reverse, 2 * len(others.columns) - others.edges[theirs + 1], others.edges[theirs])
        edges = offsets_of(overlap)
        steps = np.arange(edges[-1])
        mine = self.columns.take(steps + (self.edges[own] + np.maximum(-offset, 0) - edges[:-1]).repeat(overlap), 0)
        paired = others.both_strands.take(steps + (starts + np.maximum(offset, 0) - edges[:-1]).repeat(overlap), 0)
        products = np.add.reduceat((mine * paired).ravel(), edges[:-1] * mine.shape[1])
        return products / (self.norms[own] * others.norms[theirs])
