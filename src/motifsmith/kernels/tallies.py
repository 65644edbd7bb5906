"""Sum over weighted hits: the letters at and around them, and the letters they cover."""

import numpy as np

from motifsmith.core.arrays import Array
from motifsmith.kernels.jit import kernel
from motifsmith.kernels.placement import RESIDUAL_UNIT

U = np.uint64
NEGLIGIBLE = 2e-3


@kernel
def tally_columns(
    offsets: Array,
    position: Array,
    length: Array,
    reverse: Array,
    weight: Array,
    bins: Array,
    letters: Array,
    residual: Array,
    flank: int,
    counts: Array,
    corrections: Array,
    positions: Array,
) -> None:
    """Add the hits' letters, with `flank` more on each side, to the last three arguments (float64).

    Args:
        counts: (motifs, columns, size + 1), unknown letters last.
        corrections: (motifs, columns) sum of those letters' background corrections, in nats.
        positions: (motifs, POSITION_BINS + 1).
    """
    size = counts.shape[2] - 1
    for motif in range(len(offsets) - 1):
        table, sums = counts[motif], corrections[motif]
        for signed in range(offsets[motif], offsets[motif + 1]):
            hit = U(signed)
            amount = weight[hit]
            if amount < NEGLIGIBLE:
                continue
            positions[motif, U(bins[hit])] += amount
            span, scaled = length[hit] + 2 * flank, amount * RESIDUAL_UNIT
            # A flank ends at its first unknown letter: what lies beyond may be another sequence.
            first, last = position[hit], position[hit] + length[hit] - 1
            for _ in range(flank):
                first -= letters[U(first - 1)] < size
                last += letters[U(last + 1)] < size
            at, step, flip = position[hit] - flank, 1, U(0)
            if reverse[hit]:
                at, step, flip = at + span - 1, -1, U(3)
            for column in range(span):
                if first <= at <= last:
                    letter = U(letters[U(at)])
                    table[U(column), letter ^ flip if letter < size else letter] += amount
                    sums[U(column)] += scaled * np.int32(residual[U(at + 1)] - residual[U(at)])
                else:
                    table[U(column), U(size)] += amount
                at += step


@kernel
def add_coverage(position: Array, length: Array, weight: Array, coverage: Array) -> None:
    """Add each hit's weight to the float64 `coverage` of every letter under it."""
    for hit in range(len(position)):
        for letter in range(position[hit], position[hit] + length[hit]):
            coverage[U(letter)] += weight[hit]


@kernel
def pool_overlaps(position: Array, length: Array, posterior: Array, order: Array, pooled: Array) -> None:
    """Let each hit, in `order`, collect the posterior of the hits that overlap it by half.

    Shifted and reversed readings of one site share its probability. `pooled` starts as float64 zeros,
    and ends above zero only for hits that overlap no earlier one.
    """
    status = np.empty(len(position), np.uint8)  # 1: overlaps a winner; 2: also gave it its posterior
    status[:] = 0
    for hit in order:
        if status[hit]:
            continue
        start, stop = position[hit], position[hit] + length[hit]
        other = hit
        while other > 0 and position[other - 1] > start - 256:
            other -= 1
        while other < len(position) and position[other] < stop:
            shared = min(stop, position[other] + length[other]) - max(start, position[other])
            if 2 * shared >= length[hit] and status[other] < 2:
                pooled[hit] += posterior[other]
                status[other] = 2
            elif shared > 0:
                status[other] = max(status[other], 1)
            other += 1
